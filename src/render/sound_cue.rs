//! The names of the game's sounds. The views ask for them, and the window makes and plays them.

/// One of the game's sounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SoundCue {
    Count,
    Go,
    Crash,
    OwnCrash,
    PowerUp,
    Curse,
    Sweep,
    Alarm,
    RoundWon,
    RoundOver,
    Fanfare,
    Knock,
    Message,
    Shot,
    Hit,
    Bump,
    Scrape,
    Splat,
    Skid,
    Sting,
    Boom,
    Zap,
    Crunch,
}
