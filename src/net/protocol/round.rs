//! A round as it travels: who is in it, and all that has been played.

use super::{Driver, MemberId, PlayerId, Profile, Ticks};
use crate::engine::rules::Unplayable;
use crate::engine::{Goal, Round, Setup, Side, Simulation, WORMS_MAX, WormId};
use crate::map::{Map, MapInfo};
use crate::net::colour::Colour;
use crate::net::time::Pace;
use serde::{Deserialize, Serialize};

/// The player who drives a worm. The entrant stays in the round even if the player leaves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    pub player: PlayerId,
    pub driver: Driver,
    pub profile: Profile,
    pub score_before: u32,
}

/// A round as its start and the keys since, from which a client plays up to the present.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Snapshot {
    pub header: RoundHeader,
    pub pace: Pace,
    pub history: Ticks,
}

/// All that is needed to set a round up, apart from the content of its map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoundHeader {
    /// The id tells this round's datagrams from those of the rounds before.
    pub id: u8,
    /// The round's number in its game, counted from 1.
    pub number: u32,
    pub goal: Goal,
    pub map: Option<MapInfo>,
    pub setup: Setup,
    /// There is one entrant for each worm.
    pub entrants: Vec<Entrant>,
    /// How many of the entrants, at the end of the list, dropped in.
    pub drop_ins: u8,
}

impl RoundHeader {
    pub fn worms(&self) -> impl Iterator<Item = (WormId, &Entrant)> {
        WormId::first(self.entrants.len()).zip(&self.entrants)
    }

    /// The worms, except those whose player's number has passed to someone who dropped in since.
    pub fn latest_worms(&self) -> impl Iterator<Item = (WormId, &Entrant)> {
        self.worms().filter(|(worm, entrant)| {
            self.entrants[worm.index() + 1..].iter().all(|later| later.player != entrant.player)
        })
    }

    /// The profile of the side's first worm.
    pub fn first_of(&self, side: Side) -> Option<&Profile> {
        self.setup.sides.iter().position(|&other| other == side).map(|index| &self.entrants[index].profile)
    }

    /// The name of a team, or without teams that of the side's player.
    pub fn name_of(&self, side: Side) -> String {
        let player = self.first_of(side).filter(|_| self.setup.rules.teams == 0);
        player.map_or_else(|| format!("Team {}", Colour::team_name(side)), |profile| profile.name.to_string())
    }

    pub fn is_of_same_round(&self, other: &RoundHeader) -> bool {
        self.id == other.id && self.setup.seed == other.setup.seed
    }

    /// Adds an entrant who drops in, and returns their worm. Returns `None` if the round takes no more.
    pub fn admit(&mut self, entrant: Entrant, side: Side) -> Option<WormId> {
        if !self.setup.rules.mode.info().takes_drop_ins || self.entrants.len() >= WORMS_MAX {
            return None;
        }
        let worm = WormId(self.entrants.len() as u8);
        self.entrants.push(entrant);
        self.setup.sides.push(side);
        self.drop_ins = self.drop_ins.saturating_add(1);
        Some(worm)
    }

    /// Makes the round as it is at its start. `map` is the one that the header names.
    pub fn round(&self, map: Option<&Map>) -> Result<Round, Unplayable> {
        let drop_ins = if self.setup.rules.mode.info().takes_drop_ins { self.drop_ins.into() } else { 0 };
        let (starters, late) = self.setup.sides.split_at(self.setup.sides.len().saturating_sub(drop_ins));
        let mut round = Round::new(&Setup { sides: starters.to_vec(), ..self.setup }, map.map(Map::layout))?;
        for &side in late {
            round.admit(side);
        }
        Ok(round)
    }

    /// The worms that `member` drives, with the slots of their players.
    pub fn worms_of(&self, member: MemberId) -> impl Iterator<Item = (u8, WormId)> {
        self.worms().filter_map(move |(worm, entrant)| match entrant.driver {
            Driver::Person { member: driver, slot, .. } if driver == member => Some((slot, worm)),
            _ => None,
        })
    }
}
