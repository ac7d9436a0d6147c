//! Players' colours, kept apart from each other and from the dark field.

use crate::engine::Side;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A colour as red, green and blue in sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Colour(pub [u8; 3]);

/// Distances and lightness are in Oklab, where 0.02 is just noticeable.
const DISTANCE_MIN: f32 = 0.11;
const LIGHTNESS_MIN: f32 = 0.52;

const fn rgb(hex: u32) -> Colour {
    let [_, red, green, blue] = hex.to_be_bytes();
    Colour([red, green, blue])
}

impl Colour {
    /// These colours were found by a search for the greatest least distance under all three kinds of colour blindness.
    pub const PALETTE: [Colour; 8] = [
        rgb(0xffe529),
        rgb(0x29a4fc),
        rgb(0xf02d26),
        rgb(0x42e7b7),
        rgb(0xe960b7),
        rgb(0xffa749),
        rgb(0x5d4ef9),
        rgb(0xe8fffb),
    ];
    pub const NAMES: [&str; 8] = ["Yellow", "Blue", "Red", "Mint", "Pink", "Orange", "Violet", "White"];

    pub fn team_name(team: Side) -> &'static str {
        Colour::NAMES[usize::from(team.0) % 4]
    }

    /// The shade of a team's colour that its `nth` worm wears.
    pub fn of_team(team: Side, nth: usize) -> Colour {
        const BLACK: f32 = 0.0;
        const WHITE: f32 = 255.0;
        let (towards, share) = [(BLACK, 0.0), (WHITE, 0.45), (BLACK, 0.25), (WHITE, 0.22)][nth % 4];
        let Colour(base) = Colour::PALETTE[usize::from(team.0) % 4];
        Colour(base.map(|channel| (f32::from(channel) * (1.0 - share) + towards * share) as u8))
    }

    /// This colour if it stands out from `taken`, or else the first of the palette that does, or else the best left.
    pub fn distinct_from(self, taken: &[Colour]) -> Colour {
        let taken: Vec<[f32; 3]> = taken.iter().map(|colour| oklab(colour.linear())).collect();
        let clearance = |colour: Colour| {
            let lab = oklab(colour.linear());
            if lab[0] < LIGHTNESS_MIN {
                0.0
            } else {
                taken.iter().map(|&other| distance(lab, other)).fold(1.0, f32::min)
            }
        };
        let stands_out = std::iter::once(self).chain(Colour::PALETTE).find(|&colour| clearance(colour) >= DISTANCE_MIN);
        stands_out.unwrap_or_else(|| {
            let grid = (0..216).map(|nth| Colour([nth / 36, nth / 6 % 6, nth % 6].map(|step| 40 + step * 43)));
            grid.map(|colour| (clearance(colour), colour))
                .max_by(|(a, _), (b, _)| a.total_cmp(b))
                .map_or(self, |(_, colour)| colour)
        })
    }

    fn linear(self) -> [f32; 3] {
        self.0.map(|channel| (f32::from(channel) / 255.0).powf(2.2))
    }
}

fn transform(matrix: [[f32; 3]; 3], vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
}

fn oklab(linear: [f32; 3]) -> [f32; 3] {
    let cones = transform([[0.4122, 0.5363, 0.0514], [0.2119, 0.6807, 0.1074], [0.0883, 0.2817, 0.63]], linear);
    transform([[0.2105, 0.7936, -0.0041], [1.978, -2.4286, 0.4506], [0.0259, 0.7828, -0.8087]], cones.map(f32::cbrt))
}

fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Colour([red, green, blue]) = self;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")
    }
}

impl FromStr for Colour {
    type Err = String;

    fn from_str(text: &str) -> Result<Colour, String> {
        let text = text.trim();
        let digits = text.trim_start_matches('#');
        let named =
            Colour::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text)).map(|index| Colour::PALETTE[index]);
        let hex = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6).map(rgb);
        named.or(hex).ok_or_else(|| format!("a colour is like \"#29a4fc\", or one of {}", Colour::NAMES.join(", ")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_palette_stays_distinct_for_colour_blind_players() {
        // Protanopia, deuteranopia and tritanopia, from Machado, Oliveira and Fernandes (2009).
        let visions = [
            [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
            [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
            [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
        ];
        for vision in visions {
            let seen = Colour::PALETTE
                .map(|colour| oklab(transform(vision, colour.linear()).map(|channel| channel.clamp(0.0, 1.0))));
            for (index, &a) in seen.iter().enumerate() {
                assert!(seen[..index].iter().all(|&b| distance(a, b) > 0.1), "{}", Colour::NAMES[index]);
            }
        }
    }

    #[test]
    fn a_second_red_or_the_background_is_replaced_and_64_all_differ() {
        let red = rgb(0xff0000);
        let green = rgb(0x00c000);
        assert_eq!(green.distinct_from(&[red]), green);
        assert_eq!(rgb(0xf00505).distinct_from(&[red]), Colour::PALETTE[0]);
        assert_eq!(rgb(0x101020).distinct_from(&[]), Colour::PALETTE[0]);
        let mut taken = Vec::new();
        for _ in 0..64 {
            let next = Colour::PALETTE[0].distinct_from(&taken);
            assert!(taken.iter().all(|other| distance(oklab(other.linear()), oklab(next.linear())) > 0.04));
            taken.push(next);
        }
        assert_eq!(taken[..8], Colour::PALETTE);
    }
}
