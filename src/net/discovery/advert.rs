//! What a server says of itself on the local network.

use crate::engine::Mode;
use crate::net::protocol::{Listing, ServerInfo, VERSION};
use crate::text::Name;
use mdns_sd::TxtProperties;

/// The facts in a server's DNS-SD TXT record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Advert {
    pub name: Name,
    pub mode: Name,
    /// The people in all rooms. Bots are not counted.
    pub players: u16,
    pub rooms: u16,
    /// Whether any room has a game running.
    pub running: bool,
    /// Whether every room has a password.
    pub locked: bool,
    pub version: u32,
}

impl Advert {
    pub fn of(server: &ServerInfo, listing: &Listing) -> Advert {
        let rooms = || listing.rooms.iter();
        Advert {
            name: server.name.clone(),
            mode: mode_value(listing),
            players: rooms().map(|room| u16::from(room.players - room.bots)).sum(),
            rooms: rooms().count() as u16,
            running: rooms().any(|room| room.running),
            locked: !listing.rooms.is_empty() && rooms().all(|room| room.locked),
            version: VERSION,
        }
    }

    pub(super) fn to_txt(&self) -> [(&'static str, String); 7] {
        let Advert { name, mode, players, rooms, running, locked, version } = self;
        let fields: [(_, &dyn ToString); 7] = [
            ("name", name),
            ("mode", mode),
            ("players", players),
            ("rooms", rooms),
            ("running", running),
            ("locked", locked),
            ("version", version),
        ];
        fields.map(|(key, value)| (key, value.to_string()))
    }

    pub(super) fn from_txt(txt: &TxtProperties) -> Option<Advert> {
        let text = |key| txt.get_property_val_str(key);
        Some(Advert {
            name: Name::new(text("name")?).ok()?,
            mode: Name::new(text("mode")?).ok()?,
            players: text("players")?.parse().ok()?,
            rooms: text("rooms")?.parse().ok()?,
            running: text("running")?.parse().ok()?,
            locked: text("locked")?.parse().ok()?,
            version: text("version")?.parse().ok()?,
        })
    }
}

/// The value of the TXT key `mode`. Every release shows it as it is, even if it does not know that mode.
fn mode_value(listing: &Listing) -> Name {
    let first_mode = listing.rooms.first().map(|room| room.mode);
    let only_mode = first_mode.filter(|&mode| listing.rooms.iter().all(|room| room.mode == mode));
    let value = match only_mode {
        Some(Mode::Survival) => "Survival",
        Some(Mode::Circuit) => "Circuit",
        Some(Mode::Arena) => "Arena",
        None => "Several modes",
    };
    Name::new(value).expect("it is a name")
}

#[cfg(test)]
mod tests {
    use super::*;
    use mdns_sd::IntoTxtProperties;

    #[test]
    fn an_advert_survives_its_text_record_and_a_broken_one_is_none() {
        let name = |text| Name::new(text).unwrap();
        let advert = Advert {
            name: name("みみず = 虫"),
            mode: name("Survival"),
            players: 300,
            rooms: 2,
            running: true,
            locked: false,
            version: 9,
        };
        assert_eq!(Advert::from_txt(&advert.to_txt()[..].into_txt_properties()), Some(advert.clone()));
        assert_eq!(Advert::from_txt(&advert.to_txt()[1..].into_txt_properties()), None);
    }
}
