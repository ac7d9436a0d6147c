//! The names of the game's sounds. The views ask for them, and the window makes and plays them.

/// One of the game's sounds. Several serve more than one kind of event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SoundCue {
    /// A number of the countdown.
    Count,
    Go,
    Crash,
    OwnCrash,
    PowerUp,
    /// Something bad for us: a power-up of someone else's, or a warning in a race.
    Curse,
    /// A power-up for all, or a rocket.
    Sweep,
    /// The walls are about to close in.
    Alarm,
    RoundWon,
    RoundOver,
    /// The end of a game.
    Fanfare,
    /// Someone asks to join, or a race's last lap begins.
    Chime,
    /// A line of chat, or a player who joins.
    Message,
    Shot,
    /// Our own shot has hit.
    Hit,
    Bump,
    Scrape,
    /// Oil is dropped.
    Splat,
    Skid,
    /// The stinger fires.
    Sting,
    /// A blast, or buckshot.
    Boom,
    /// The laser fires.
    Zap,
    /// A crate breaks.
    Crunch,
}
