//! The player's preferences, under the names that they have in settings.toml.

use super::key_bindings::{Binding, Control, KeyMap, ListedKeys};
use crate::engine::rules::Rules;
use crate::net::address::{Address, DEFAULT_PORT};
use crate::net::colour::Colour;
use crate::net::protocol::{LOCAL_PLAYERS_MAX, PlayerGroup, Profile};
use crate::nickname::nickname;
use crate::text::Name;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::collections::BTreeMap;
use std::num::NonZeroU16;
use std::ops::RangeInclusive;

/// All that the player has chosen. docs/settings.md describes each key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    #[serde(deserialize_with = "read_format")]
    format: u32,
    /// The first player's nickname, colour and keys lie at the file's top level. See [`Settings::players`].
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
    /// The latest comes first.
    pub recent_addresses: Vec<Address>,
    /// The maps that the player last chose as gamemaster, in the order that they are played.
    pub maps: Vec<Name>,
    #[serde(deserialize_with = "read_first_keys")]
    keys: KeyMap,
    /// The players at this computer besides the first.
    #[serde(deserialize_with = "read_more_players")]
    more_players: Vec<LocalPlayer>,
    /// What is printed on a bound key, where that is not as on a US keyboard.
    pub key_labels: BTreeMap<String, Name>,
    /// The rules that the player last set as gamemaster.
    pub rules: Rules,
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
            maps: Vec::new(),
            keys: KeyMap::default(),
            more_players: Vec::new(),
            key_labels: BTreeMap::new(),
            rules: Rules::default(),
        }
    }
}

impl Settings {
    pub const FORMAT: u32 = 1;
    pub const RECENT_ADDRESSES_MAX: usize = 6;

    /// The players at this computer, of whom there is at least one. A player's index is their slot.
    pub fn players(&self) -> Vec<LocalPlayer> {
        let first = LocalPlayer { nickname: self.nickname.clone(), colour: self.colour, keys: self.keys };
        std::iter::once(first).chain(self.more_players.iter().cloned()).collect()
    }

    /// An empty list changes nothing.
    pub fn set_players(&mut self, players: Vec<LocalPlayer>) {
        let mut players = players.into_iter().take(LOCAL_PLAYERS_MAX);
        let Some(first) = players.next() else { return };
        self.nickname = first.nickname;
        self.colour = first.colour;
        self.keys = first.keys;
        self.more_players = players.collect();
    }

    /// Does nothing if there is no player in that slot.
    pub fn replace_player(&mut self, slot: usize, player: LocalPlayer) {
        let mut players = self.players();
        if let Some(old) = players.get_mut(slot) {
            *old = player;
        }
        self.set_players(players);
    }

    /// Does nothing if there is no player in that slot, or no other player.
    pub fn remove_player(&mut self, slot: usize) {
        let mut players = self.players();
        if slot < players.len() {
            players.remove(slot);
        }
        self.set_players(players);
    }

    /// The players as a server is told of them.
    pub fn player_group(&self, is_first_player_only: bool) -> PlayerGroup {
        let count = if is_first_player_only { 1 } else { LOCAL_PLAYERS_MAX };
        let profiles = self
            .players()
            .into_iter()
            .take(count)
            .map(|player| Profile { name: player.nickname, colour: player.colour });
        profiles.collect::<Vec<_>>().try_into().expect("there are 1 to 8")
    }

    pub fn remember_address(&mut self, address: &Address) {
        self.recent_addresses.retain(|recent| recent != address);
        self.recent_addresses.insert(0, address.clone());
        self.recent_addresses.truncate(Settings::RECENT_ADDRESSES_MAX);
    }

    pub(super) fn more_players(&self) -> &[LocalPlayer] {
        &self.more_players
    }

    /// If the recent addresses have changed since `before`, puts those that are new `on_disk` after the latest.
    pub(super) fn add_recent_addresses_from(&mut self, on_disk: &Settings, before: &Settings) {
        if self.recent_addresses == before.recent_addresses {
            return;
        }
        let is_new =
            |address: &&Address| !before.recent_addresses.contains(address) && !self.recent_addresses.contains(address);
        let new: Vec<Address> = on_disk.recent_addresses.iter().filter(is_new).cloned().collect();
        let after_latest = self.recent_addresses.len().min(1);
        self.recent_addresses.splice(after_latest..after_latest, new);
        self.recent_addresses.truncate(Settings::RECENT_ADDRESSES_MAX);
    }
}

/// One of the players at this computer.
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
    nickname: Option<Name>,
    #[serde(default = "first_colour", deserialize_with = "read_colour")]
    colour: Colour,
    #[serde(default)]
    keys: ListedKeys,
}

/// A whole percentage from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "i64")]
pub struct Percent<const MIN: u8, const MAX: u8>(pub u8);

impl<const MIN: u8, const MAX: u8> Percent<MIN, MAX> {
    pub fn range(self) -> RangeInclusive<u8> {
        MIN..=MAX
    }

    /// 1.0 for 100%.
    pub fn share(self) -> f32 {
        f32::from(self.0) / 100.0
    }

    /// Moves the value by that many percent, but not out of its range.
    pub fn change_by(&mut self, percent: f32) {
        self.0 = ((f32::from(self.0) + percent).round() as u8).clamp(MIN, MAX);
    }
}

impl<const MIN: u8, const MAX: u8> TryFrom<i64> for Percent<MIN, MAX> {
    type Error = String;

    fn try_from(value: i64) -> Result<Self, String> {
        match u8::try_from(value) {
            Ok(value) if (MIN..=MAX).contains(&value) => Ok(Percent(value)),
            _ => Err(format!("expected a whole number from {MIN} to {MAX}")),
        }
    }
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

/// The first player keeps the arrows for those of the four driving keys that are left out.
fn read_first_keys<'de, D: Deserializer<'de>>(deserializer: D) -> Result<KeyMap, D::Error> {
    let mut arrows = KeyMap::default();
    arrows.set(Control::Fire, Binding::None);
    arrows.set(Control::Oil, Binding::None);
    Ok(ListedKeys::deserialize(deserializer)?.with_defaults(arrows))
}

fn read_more_players<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<LocalPlayer>, D::Error> {
    let stored = Vec::<StoredPlayer>::deserialize(deserializer)?;
    if stored.len() >= LOCAL_PLAYERS_MAX {
        return Err(de::Error::custom("one computer takes at most 8 players"));
    }
    let mut players = Vec::new();
    for (number, StoredPlayer { nickname, colour, keys }) in (2..).zip(stored) {
        let nickname = nickname.unwrap_or_else(|| Name::new(&format!("Player {number}")).expect("it is short enough"));
        players.push(LocalPlayer { nickname, colour, keys: keys.with_defaults(KeyMap::EMPTY) });
    }
    Ok(players)
}
