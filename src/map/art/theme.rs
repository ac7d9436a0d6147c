//! The colours of generated art. All are dusky, so that worms stand out.

pub type Rgb = [u8; 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Theme {
    #[default]
    Meadow,
    City,
    Desert,
    Snow,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scenery {
    Trees,
    Roofs,
    Rocks,
    Firs,
}

pub struct Colours {
    pub road: Rgb,
    pub verge: Rgb,
    pub barrier: Rgb,
    /// Beyond the barrier.
    pub land: Rgb,
    pub kerb: Rgb,
    pub scenery: Scenery,
    /// Its shaded and its lit side.
    pub scenery_tones: [Rgb; 2],
}

impl Colours {
    /// The top of a solid tile.
    pub fn block(&self) -> Rgb {
        std::array::from_fn(|nth| ((u16::from(self.land[nth]) * 2 + u16::from(self.barrier[nth])) / 3) as u8)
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
                scenery_tones: [[26, 76, 58], [52, 118, 74]],
            },
            Theme::City => &Colours {
                road: [38, 41, 60],
                verge: [72, 66, 104],
                barrier: [92, 214, 255],
                land: [15, 15, 32],
                kerb: [236, 84, 176],
                scenery: Scenery::Roofs,
                scenery_tones: [[28, 27, 58], [46, 43, 90]],
            },
            Theme::Desert => &Colours {
                road: [54, 46, 56],
                verge: [150, 108, 72],
                barrier: [240, 206, 160],
                land: [78, 42, 42],
                kerb: [44, 150, 160],
                scenery: Scenery::Rocks,
                scenery_tones: [[100, 54, 48], [138, 78, 58]],
            },
            Theme::Snow => &Colours {
                road: [40, 50, 74],
                verge: [140, 164, 200],
                barrier: [236, 246, 255],
                land: [58, 80, 124],
                kerb: [240, 120, 60],
                scenery: Scenery::Firs,
                scenery_tones: [[24, 54, 76], [130, 166, 198]],
            },
        }
    }
}

impl TryFrom<String> for Theme {
    type Error = &'static str;

    fn try_from(typed: String) -> Result<Theme, &'static str> {
        let mut all = [Theme::Meadow, Theme::City, Theme::Desert, Theme::Snow].into_iter();
        all.find(|theme| format!("{theme:?}").eq_ignore_ascii_case(typed.trim()))
            .ok_or("expected \"meadow\", \"city\", \"desert\" or \"snow\"")
    }
}
