//! How the screens speak of each mode.

use crate::engine::Mode;

/// The words and sentences that differ between modes.
pub struct ModeTexts {
    /// What a round is called.
    pub round: &'static str,
    /// What a score counts, in the singular.
    pub score_noun: &'static str,
    /// What playing alone is called.
    pub training: &'static str,
    /// The lobby tells this to a player with no opponent.
    pub alone: &'static str,
    /// A game's first countdown shows this.
    pub hint: &'static str,
    /// The help window explains the mode with this.
    pub help: &'static str,
}

/// The texts of `mode`.
pub fn mode_texts(mode: Mode) -> &'static ModeTexts {
    match mode {
        Mode::Survival => &SURVIVAL,
        Mode::Circuit => &CIRCUIT,
        Mode::Arena => &ARENA,
    }
}

const SURVIVAL: ModeTexts = ModeTexts {
    round: "Round",
    score_noun: "point",
    training: "Training",
    alone: "Alone, you train: how long can you last?",
    hint: "Touch no wall and no trail",
    help: "Your worm never stops, and leaves a trail. Touch a wall or any trail and you are out. \
           You score a point for each opponent you outlive, and the first to the target score wins.",
};

const CIRCUIT: ModeTexts = ModeTexts {
    round: "Race",
    score_noun: "point",
    training: "Time trial",
    alone: "Alone, you drive a time trial on the first track.",
    hint: "Pass every checkpoint",
    help: "Pass every checkpoint in order, and be the first to finish the laps. Off the road you are slow, and a \
           hard hit on a wall stops you. Each lap fills up your shots and oil. You score a point for finishing, and \
           one for each worm you beat; the best total over the cup's tracks wins.\n\n\
           With no gas key, the gas is automatic, and left and right together brake. With no oil key, firing while \
           you brake drops oil.",
};

const ARENA: ModeTexts = ModeTexts {
    round: "Round",
    score_noun: "kill",
    training: "Practice",
    alone: "Alone, you can look round the first arena.",
    hint: "Hold fire to keep shooting",
    help: "Shoot the other worms, and be the first to the number of kills, or lead when the time is up. Crates \
           break under fire. Drive over a pick-up for health or a weapon. After a death you are back in a moment, out \
           of sight and shielded until you fire.\n\n\
           With no gas key, the gas is automatic, and left and right together brake.",
};
