//! The themes that a map can choose for its generated art. All their colours are dark, so that worms stand out.

/// A colour as red, green and blue.
pub type Rgb = [u8; 3];

/// The value of `theme` in map.toml.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Theme {
    #[default]
    Meadow,
    City,
    Desert,
    Snow,
}

/// What stands on the land around a track.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scenery {
    Trees,
    Roofs,
    Rocks,
    Firs,
}

/// The colours and the scenery of one theme.
pub struct Colours {
    pub road: Rgb,
    pub verge: Rgb,
    pub barrier: Rgb,
    /// The land beyond the barrier.
    pub land: Rgb,
    pub kerb: Rgb,
    pub scenery: Scenery,
    pub scenery_shaded: Rgb,
    pub scenery_lit: Rgb,
}

impl Colours {
    /// The colour of the top of an arena's solid tile.
    pub fn block(&self) -> Rgb {
        std::array::from_fn(|channel| {
            ((u16::from(self.land[channel]) * 2 + u16::from(self.barrier[channel])) / 3) as u8
        })
    }
}

impl Theme {
    pub fn colours(self) -> &'static Colours {
        match self {
            Theme::Meadow => &Colours {
                road: [44, 48, 64],
                verge: [52, 104, 68],
                barrier: [206, 220, 226],
                land: [20, 52, 46],
                kerb: [214, 72, 72],
                scenery: Scenery::Trees,
                scenery_shaded: [26, 76, 58],
                scenery_lit: [52, 118, 74],
            },
            Theme::City => &Colours {
                road: [38, 41, 60],
                verge: [72, 66, 104],
                barrier: [92, 214, 255],
                land: [15, 15, 32],
                kerb: [236, 84, 176],
                scenery: Scenery::Roofs,
                scenery_shaded: [28, 27, 58],
                scenery_lit: [46, 43, 90],
            },
            Theme::Desert => &Colours {
                road: [54, 46, 56],
                verge: [150, 108, 72],
                barrier: [240, 206, 160],
                land: [78, 42, 42],
                kerb: [44, 150, 160],
                scenery: Scenery::Rocks,
                scenery_shaded: [100, 54, 48],
                scenery_lit: [138, 78, 58],
            },
            Theme::Snow => &Colours {
                road: [40, 50, 74],
                verge: [140, 164, 200],
                barrier: [236, 246, 255],
                land: [58, 80, 124],
                kerb: [240, 120, 60],
                scenery: Scenery::Firs,
                scenery_shaded: [24, 54, 76],
                scenery_lit: [130, 166, 198],
            },
        }
    }
}

impl TryFrom<String> for Theme {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Theme, &'static str> {
        match typed.trim().to_ascii_lowercase().as_str() {
            "meadow" => Ok(Theme::Meadow),
            "city" => Ok(Theme::City),
            "desert" => Ok(Theme::Desert),
            "snow" => Ok(Theme::Snow),
            _ => Err("expected \"meadow\", \"city\", \"desert\" or \"snow\""),
        }
    }
}
