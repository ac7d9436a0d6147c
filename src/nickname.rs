//! Names for new players and for bots.

use crate::text::Name;

/// A friendly name, the same for the same `number`.
pub fn nickname(number: u32) -> Name {
    const TRAITS: [&str; 16] = [
        "Zippy", "Sly", "Jolly", "Dizzy", "Plucky", "Bendy", "Nimble", "Sunny", "Cosmic", "Lucky", "Fuzzy", "Bold",
        "Turbo", "Merry", "Twisty", "Snappy",
    ];
    const THINGS: [&str; 16] = [
        "Noodle", "Eel", "Pretzel", "Comet", "Ribbon", "Doodle", "Sprout", "Wriggle", "Spiral", "Lasso", "Slinker",
        "Churro", "Zigzag", "Squiggle", "Twirl", "Inchling",
    ];
    let number = number as usize % 256;
    Name::new(&format!("{} {}", TRAITS[number % 16], THINGS[(number + number / 16) % 16])).expect("it is short enough")
}
