//! The list of Survival's power-ups. It is here because the rules hold a frequency for each.

use strum::{EnumCount, VariantArray};

/// Something that a worm picks up in Survival. The rules send their frequencies in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, VariantArray)]
pub enum PowerUp {
    Sprint,
    Stroll,
    Slim,
    Ghost,
    Blast,
    Rush,
    Glue,
    Bloat,
    Mirror,
    Corners,
    Wrap,
    Erase,
    Swap,
}

/// The worms that a power-up acts on, as the worm that takes it sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    You,
    Others,
    All,
}

/// The fixed facts about a power-up.
pub struct PowerUpInfo {
    /// The key of the rule that sets its frequency.
    pub key: &'static str,
    pub target: Target,
    /// How long it lasts, or 0 if it acts once.
    pub seconds: u32,
}

impl PowerUp {
    pub const ALL: [PowerUp; PowerUp::COUNT] = *PowerUp::VARIANTS.first_chunk().unwrap();

    pub fn info(self) -> PowerUpInfo {
        match self {
            PowerUp::Sprint => PowerUpInfo { key: "you_faster", target: Target::You, seconds: 4 },
            PowerUp::Stroll => PowerUpInfo { key: "you_slower", target: Target::You, seconds: 6 },
            PowerUp::Slim => PowerUpInfo { key: "you_thinner", target: Target::You, seconds: 10 },
            PowerUp::Ghost => PowerUpInfo { key: "you_ghost", target: Target::You, seconds: 5 },
            PowerUp::Blast => PowerUpInfo { key: "you_blast", target: Target::You, seconds: 12 },
            PowerUp::Rush => PowerUpInfo { key: "others_faster", target: Target::Others, seconds: 4 },
            PowerUp::Glue => PowerUpInfo { key: "others_slower", target: Target::Others, seconds: 5 },
            PowerUp::Bloat => PowerUpInfo { key: "others_fatter", target: Target::Others, seconds: 7 },
            PowerUp::Mirror => PowerUpInfo { key: "others_reversed", target: Target::Others, seconds: 5 },
            PowerUp::Corners => PowerUpInfo { key: "others_right_angles", target: Target::Others, seconds: 6 },
            PowerUp::Wrap => PowerUpInfo { key: "all_wrap", target: Target::All, seconds: 10 },
            PowerUp::Erase => PowerUpInfo { key: "all_erase", target: Target::All, seconds: 0 },
            PowerUp::Swap => PowerUpInfo { key: "all_swap_colours", target: Target::All, seconds: 6 },
        }
    }
}
