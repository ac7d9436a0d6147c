//! The sentences for what happens in a room, and the names of players' systems.

use crate::net::protocol::{News, Os};

/// The sentence for a room's news. If the news has a subject, the sentence begins with that player's name.
pub fn news(news: &News) -> String {
    match news {
        News::Joined(player) => format!("{} joined", player.name),
        News::Left(player) => format!("{} left", player.name),
        News::Kicked(player) => format!("{} was kicked out", player.name),
        News::Lost(player) => format!("{} lost the connection", player.name),
        News::Chat(player, line) => format!("{}: {line}", player.name),
        News::NewGamemaster(player) => format!("{} is the gamemaster now", player.name),
        News::Operator(line) => format!("The server says: {line}"),
        News::EndedEarly => "The game was ended early".into(),
    }
}

/// The sentence without its subject's name, for a caller that draws the name in the player's colour.
pub fn news_after_name(item: &News) -> String {
    let name_length = item.subject().map_or(0, |player| player.name.as_str().len());
    news(item).split_off(name_length)
}

pub fn os_name(os: Os) -> &'static str {
    match os {
        Os::Windows => "Windows",
        Os::MacOs => "macOS",
        Os::Linux => "Linux",
        Os::Other => "Other system",
    }
}
