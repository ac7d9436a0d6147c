//! An arena as its author drew it, with one character for each tile. A cell is a tile's column and row.

use super::Weapon;
use crate::engine::core::geometry::Point;
use crate::engine::core::units::Px;

/// The side of a tile.
pub const TILE: Px = Px::new(48);
/// The most tiles along one side, which is as many as fit 4096 px.
const SIDE_MAX: usize = 85;
/// The fewest floor tiles, which hold a full room with some to spare.
const FLOOR_MIN: usize = 80;
const PADS_MAX: usize = 128;

/// What one square of an arena is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Floor,
    Slow,
    /// A crate, which shots can break.
    Weak,
    Solid,
}

/// The kind of pick-up that a pad offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Health,
    Weapon(Weapon),
    AnyWeapon,
}

/// A place where pick-ups appear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pad {
    pub at: Point,
    pub stock: Stock,
}

/// Why an arena cannot be played, in words for its author. Rows and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArenaFlaw {
    #[error("Row {row}, column {column} of the tiles is {found:?}. A tile is one of . ~ + # H W S B R L")]
    Unknown { row: usize, column: usize, found: char },
    #[error("Row {row} has {tiles} tiles, but the first has {first}. Write floor as a dot; spaces do not count.")]
    Ragged { row: usize, tiles: usize, first: usize },
    #[error("An arena has at most 85 x 85 tiles, and 128 pick-ups.")]
    TooLarge,
    #[error("There are {0} tiles of free floor. An arena needs 80.")]
    TooSmall(usize),
    #[error("Row {row}, column {column} is walled off from the rest by solid tiles.")]
    WalledOff { row: usize, column: usize },
}

impl ArenaFlaw {
    /// Where on the map the flaw is, if it is in one place.
    pub fn spot(self) -> Option<Point> {
        if let ArenaFlaw::WalledOff { row, column } = self {
            Some(FloorPlan::middle([column as i32 - 1, row as i32 - 1]))
        } else {
            None
        }
    }
}

/// The tiles and pads of an arena, before any damage.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FloorPlan {
    pub columns: i32,
    pub rows: i32,
    /// The tiles, row by row.
    pub tiles: Vec<Tile>,
    pub pads: Vec<Pad>,
}

impl FloorPlan {
    /// Parses one line of tiles for each row. White space is ignored, and so is letter case.
    pub fn read(text: &str) -> Result<FloorPlan, ArenaFlaw> {
        let mut plan = FloorPlan { columns: 0, rows: 0, tiles: Vec::new(), pads: Vec::new() };
        for (row, line) in (1..).zip(text.lines().filter(|line| !line.trim().is_empty())) {
            let mut column = 0;
            for found in line.chars().filter(|c| !c.is_whitespace()) {
                column += 1;
                let (tile, stock) = parse_tile(found).ok_or(ArenaFlaw::Unknown { row, column, found })?;
                if row.max(column) > SIDE_MAX || (stock.is_some() && plan.pads.len() == PADS_MAX) {
                    return Err(ArenaFlaw::TooLarge);
                }
                plan.tiles.push(tile);
                if let Some(stock) = stock {
                    plan.pads.push(Pad { at: FloorPlan::middle([column as i32 - 1, row as i32 - 1]), stock });
                }
            }
            if row > 1 && column as i32 != plan.columns {
                return Err(ArenaFlaw::Ragged { row, tiles: column, first: plan.columns as usize });
            }
            plan.columns = column as i32;
            plan.rows = row as i32;
        }
        let floor = plan.tiles.iter().filter(|&&tile| tile == Tile::Floor).count();
        if floor < FLOOR_MIN { Err(ArenaFlaw::TooSmall(floor)) } else { Ok(plan) }
    }

    /// Checks that a worm can get everywhere, if need be by shooting its way.
    pub fn check(&self) -> Result<(), ArenaFlaw> {
        let open: Vec<[i32; 2]> = self.cells().filter(|&cell| self.tile(cell) != Tile::Solid).collect();
        let beside = |&[x, y]: &[i32; 2]| {
            [[x + 1, y], [x, y + 1], [x - 1, y], [x, y - 1]].into_iter().filter(|&cell| self.tile(cell) != Tile::Solid)
        };
        let parts = pathfinding::prelude::connected_components(&open, beside);
        if parts.len() <= 1 {
            return Ok(());
        }
        // The flaw names the first tile of the smallest part.
        let firsts = parts.iter().filter_map(|part| Some((part.len(), part.iter().map(|&[x, y]| [y, x]).min()?)));
        match firsts.min() {
            Some((_, [y, x])) => Err(ArenaFlaw::WalledOff { row: y as usize + 1, column: x as usize + 1 }),
            None => Ok(()),
        }
    }

    pub fn size(&self) -> Point {
        Point { x: TILE * self.columns, y: TILE * self.rows }
    }

    /// Every cell, in the order of the tiles.
    pub fn cells(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| [column, row]))
    }

    /// The cells whose tile is [`Tile::Floor`].
    pub(super) fn floor_cells(&self) -> Vec<[i32; 2]> {
        self.cells().filter(|&cell| self.tile(cell) == Tile::Floor).collect()
    }

    /// A cell's index in `tiles`, if it is inside the arena.
    pub(super) fn index(&self, [column, row]: [i32; 2]) -> Option<usize> {
        ((0..self.columns).contains(&column) && (0..self.rows).contains(&row))
            .then(|| (row * self.columns + column) as usize)
    }

    /// The tile in a cell. All around the arena is solid.
    pub fn tile(&self, cell: [i32; 2]) -> Tile {
        self.index(cell).map_or(Tile::Solid, |index| self.tiles[index])
    }

    /// The cell that a point is in.
    pub fn cell(at: Point) -> [i32; 2] {
        [at.x, at.y].map(|length| length.0.div_euclid(TILE.0))
    }

    pub fn middle([column, row]: [i32; 2]) -> Point {
        Point { x: TILE * column + TILE / 2, y: TILE * row + TILE / 2 }
    }
}

/// The tile that a character stands for, with the stock of its pad if it has one.
fn parse_tile(character: char) -> Option<(Tile, Option<Stock>)> {
    Some(match character.to_ascii_uppercase() {
        '.' => (Tile::Floor, None),
        '~' => (Tile::Slow, None),
        '+' => (Tile::Weak, None),
        '#' => (Tile::Solid, None),
        'H' => (Tile::Floor, Some(Stock::Health)),
        'W' => (Tile::Floor, Some(Stock::AnyWeapon)),
        letter => {
            let weapon = Weapon::PICK_UPS.into_iter().find(|weapon| weapon.letter() == letter)?;
            (Tile::Floor, Some(Stock::Weapon(weapon)))
        }
    })
}

/// Writes the text that [`FloorPlan::read`] takes.
impl std::fmt::Display for FloorPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        for cell @ [column, _] in self.cells() {
            let character = match self.pads.iter().find(|pad| FloorPlan::cell(pad.at) == cell).map(|pad| pad.stock) {
                Some(Stock::Health) => 'H',
                Some(Stock::AnyWeapon) => 'W',
                Some(Stock::Weapon(weapon)) => weapon.letter(),
                None => match self.tile(cell) {
                    Tile::Floor => '.',
                    Tile::Slow => '~',
                    Tile::Weak => '+',
                    Tile::Solid => '#',
                },
            };
            write!(f, "{character}")?;
            if column + 1 == self.columns {
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
