//! What a player can set, as it stands in settings.toml.

use crate::engine::rules::Rules;
use crate::net::address::{Address, DEFAULT_PORT};
use crate::net::colour::Colour;
use crate::net::protocol::{LOCAL_PLAYERS_MAX, PlayerGroup, Profile};
use crate::net::transport::Fingerprint;
use crate::nickname::nickname;
use crate::storage::{Binding, Control, KeyMap, ListedKeys};
use crate::text::Name;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::BTreeMap;
use std::num::NonZeroU16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Percent<const MIN: u8, const MAX: u8>(pub u8);

impl<const MIN: u8, const MAX: u8> Percent<MIN, MAX> {
    pub fn range(self) -> std::ops::RangeInclusive<u8> {
        MIN..=MAX
    }

    pub fn share(self) -> f32 {
        f32::from(self.0) / 100.0
    }
}

impl<const MIN: u8, const MAX: u8> TryFrom<i64> for Percent<MIN, MAX> {
    type Error = String;
    fn try_from(value: i64) -> Result<Self, String> {
        let within = u8::try_from(value).ok().filter(|value| (MIN..=MAX).contains(value));
        within.map(Percent).ok_or_else(|| format!("expected a whole number from {MIN} to {MAX}"))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LocalPlayer {
    pub nickname: Name,
    #[serde(serialize_with = "write_colour")]
    pub colour: Colour,
    pub keys: KeyMap,
}

/// A `[[more_players]]` table, in which anything may be left out.
#[derive(Deserialize)]
struct StoredPlayer {
    #[serde(default, deserialize_with = "read_nickname")]
    nickname: Option<Name>,
    #[serde(default = "first_colour", deserialize_with = "read_colour")]
    colour: Colour,
    #[serde(default)]
    keys: ListedKeys,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(deserialize_with = "read_format")]
    format: u32,
    nickname: Name,
    #[serde(serialize_with = "write_colour", deserialize_with = "read_colour")]
    colour: Colour,
    pub always_ready: bool,
    pub port: NonZeroU16,
    pub ask_before_joining: bool,
    pub announce_on_lan: bool,
    pub volume_percent: Percent<0, 100>,
    pub muted: bool,
    pub ui_scale_percent: Percent<75, 150>,
    pub reduced_motion: bool,
    pub trail_patterns: bool,
    pub record_games: bool,
    pub instant_replay: bool,
    pub chase_camera: bool,
    pub chase_zoom_percent: Percent<40, 160>,
    pub recent_addresses: Vec<Address>,
    /// The gamemaster's last, in the order that they are played.
    pub maps: Vec<Name>,
    #[serde(deserialize_with = "read_first_keys")]
    keys: KeyMap,
    /// Those at this computer besides the first.
    #[serde(deserialize_with = "read_more_players")]
    more_players: Vec<LocalPlayer>,
    /// What is printed on a bound key, where that is not as on a US keyboard.
    pub key_labels: BTreeMap<String, Name>,
    /// The gamemaster's last.
    pub rules: Rules,
    pub(super) training_best_s: BTreeMap<String, f64>,
    pub(super) best_lap_s: BTreeMap<String, f64>,
    /// The key that each address showed when it was first met, or last trusted.
    known_servers: BTreeMap<String, Fingerprint>,
    /// The key of each address that the player has looked at, and agreed to send an account's password to.
    login_servers: BTreeMap<String, Fingerprint>,
}

/// How far the key that a server shows is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyTrust {
    /// The address had another key before.
    Changed,
    /// The player has never been shown it.
    Unconfirmed,
    Confirmed,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            format: Settings::FORMAT,
            nickname: nickname(rand::random()),
            colour: first_colour(),
            always_ready: false,
            port: NonZeroU16::new(DEFAULT_PORT).expect("it is not 0"),
            ask_before_joining: true,
            announce_on_lan: true,
            volume_percent: Percent(70),
            muted: false,
            ui_scale_percent: Percent(100),
            reduced_motion: false,
            trail_patterns: false,
            record_games: true,
            instant_replay: true,
            chase_camera: false,
            chase_zoom_percent: Percent(100),
            recent_addresses: Vec::new(),
            keys: KeyMap::default(),
            more_players: Vec::new(),
            key_labels: BTreeMap::new(),
            rules: Rules::default(),
            training_best_s: BTreeMap::new(),
            best_lap_s: BTreeMap::new(),
            maps: Vec::new(),
            known_servers: BTreeMap::new(),
            login_servers: BTreeMap::new(),
        }
    }
}

impl Settings {
    pub const FORMAT: u32 = 1;
    pub const RECENT_ADDRESSES_MAX: usize = 6;

    pub fn to_toml(&self) -> String {
        toml_edit::ser::to_string_pretty(self).expect("settings are plain data")
    }

    /// By slot. Never empty.
    pub fn players(&self) -> Vec<LocalPlayer> {
        let first = LocalPlayer { nickname: self.nickname.clone(), colour: self.colour, keys: self.keys };
        std::iter::once(first).chain(self.more_players.iter().cloned()).collect()
    }

    pub(super) fn more_players(&self) -> &[LocalPlayer] {
        &self.more_players
    }

    /// These settings, with the addresses and the better times that another running copy has saved as
    /// `on_disk` since we read or saved `before`.
    pub(super) fn with_memories_of(&self, on_disk: &Settings, before: &Settings) -> Settings {
        let mut merged = self.clone();
        if self.recent_addresses != before.recent_addresses {
            let is_new = |address: &&Address| {
                !before.recent_addresses.contains(address) && !self.recent_addresses.contains(address)
            };
            let after_latest = self.recent_addresses.len().min(1);
            let theirs = on_disk.recent_addresses.iter().filter(is_new).cloned();
            merged.recent_addresses.splice(after_latest..after_latest, theirs);
            merged.recent_addresses.truncate(Settings::RECENT_ADDRESSES_MAX);
        }
        for (track, lap_s) in &mut merged.best_lap_s {
            *lap_s = on_disk.best_lap_s.get(track).map_or(*lap_s, |theirs| lap_s.min(*theirs));
        }
        for (rules, survived_s) in &mut merged.training_best_s {
            *survived_s = on_disk.training_best_s.get(rules).map_or(*survived_s, |theirs| survived_s.max(*theirs));
        }
        merged
    }

    /// An empty list changes nothing.
    pub fn set_players(&mut self, players: Vec<LocalPlayer>) {
        let mut players = players.into_iter().take(LOCAL_PLAYERS_MAX);
        if let Some(first) = players.next() {
            (self.nickname, self.colour, self.keys, self.more_players) =
                (first.nickname, first.colour, first.keys, players.collect());
        }
    }

    pub fn party(&self, is_solo: bool) -> PlayerGroup {
        let profiles = self
            .players()
            .into_iter()
            .take(if is_solo { 1 } else { LOCAL_PLAYERS_MAX })
            .map(|player| Profile { name: player.nickname, colour: player.colour });
        profiles.collect::<Vec<_>>().try_into().expect("there are 1 to 8")
    }

    pub fn remember(&mut self, address: &Address) {
        self.recent_addresses.retain(|recent| recent != address);
        self.recent_addresses.insert(0, address.clone());
        self.recent_addresses.truncate(Settings::RECENT_ADDRESSES_MAX);
    }

    /// Remembers the key if this is the first that `address` shows.
    pub fn meet_server(&mut self, address: &Address, key: &Fingerprint) -> KeyTrust {
        let address = address.to_string().to_lowercase();
        if self.known_servers.entry(address.clone()).or_insert_with(|| key.clone()) != key {
            KeyTrust::Changed
        } else if self.login_servers.get(&address) == Some(key) {
            KeyTrust::Confirmed
        } else {
            KeyTrust::Unconfirmed
        }
    }

    /// Notes that the player has seen this key, and accepts it.
    pub fn confirm_server(&mut self, address: &Address, key: Fingerprint) {
        let address = address.to_string().to_lowercase();
        self.known_servers.insert(address.clone(), key.clone());
        self.login_servers.insert(address, key);
    }
}

fn read_nickname<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Name>, D::Error> {
    Name::deserialize(deserializer).map(Some)
}

/// The first player keeps the arrows for those of the four driving keys that are left out.
fn read_first_keys<'de, D: Deserializer<'de>>(deserializer: D) -> Result<KeyMap, D::Error> {
    let mut arrows = KeyMap::default();
    arrows.set(Control::Fire, Binding::None);
    arrows.set(Control::Oil, Binding::None);
    Ok(ListedKeys::deserialize(deserializer)?.over(arrows))
}

fn first_colour() -> Colour {
    Colour::PALETTE[0]
}

fn write_colour<S: Serializer>(colour: &Colour, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(colour)
}

fn read_colour<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Colour, D::Error> {
    String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
}

fn read_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        ..=Settings::FORMAT => Ok(Settings::FORMAT),
        _ => Err(de::Error::custom("these settings are from a later version of the game")),
    }
}

fn read_more_players<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<LocalPlayer>, D::Error> {
    let stored = Vec::<StoredPlayer>::deserialize(deserializer)?;
    if stored.len() >= LOCAL_PLAYERS_MAX {
        return Err(de::Error::custom("one computer takes at most 8 players"));
    }
    let complete = |(number, StoredPlayer { nickname, colour, keys })| LocalPlayer {
        nickname: nickname.unwrap_or_else(|| Name::new(&format!("Player {number}")).expect("it is short enough")),
        colour,
        keys: keys.over(KeyMap::EMPTY),
    };
    Ok((2..).zip(stored).map(complete).collect())
}
