//! All that one frame shows of a round, copied out of the client.

use super::Pattern;
use crate::engine::units::TICKS_PER_SECOND;
use crate::engine::{Mode, Outcome, Simulation, WormId};
use crate::map::Map;
use crate::net::client::{Client, Scene};
use crate::net::colour::Colour;
use crate::net::protocol::{PlayerId, Profile, RoundHeader};
use crate::ui::theme;
use egui::Color32;
use std::sync::Arc;
use std::time::Instant;

pub struct FrameState {
    pub header: Arc<RoundHeader>,
    pub map: Option<Arc<Map>>,
    pub scene: Scene,
    /// One for each worm.
    pub looks: Vec<WormStyle>,
    /// With the slots of their players.
    pub own: Vec<(usize, WormId)>,
    pub outcome: Option<Outcome>,
    pub is_paused: bool,
    pub is_fast_forward: bool,
    /// Until play starts or goes on; below zero once it has.
    pub countdown_s: f32,
    /// In the game's time. Once the round is over, exactly as the server counted it.
    pub played_s: f64,
}

/// How a worm is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct WormStyle {
    pub colour: Color32,
    pub pattern: Pattern,
}

impl WormStyle {
    pub fn of(player: PlayerId, colour: Colour, with_patterns: bool) -> WormStyle {
        WormStyle {
            colour: theme::paint(colour),
            pattern: if with_patterns { Pattern::nth(player.0.into()) } else { Pattern::PLAIN },
        }
    }
}

impl FrameState {
    pub(super) fn take(client: &mut Client, now: Instant, with_patterns: bool) -> Option<FrameState> {
        let (scene, moment) = (client.scene(now)?, client.moment(now));
        let play = client.play()?;
        let (round, pace) = (play.round(), play.pace());
        let seconds = |ticks: f64| ticks / f64::from(TICKS_PER_SECOND);
        let played_s = seconds(if round.outcome().is_some() { round.tick().into() } else { scene.position });
        let is_fast_forward = u32::from(pace.percent) > round.rules().game_speed_percent;
        let counts_down = pace.percent > 0 && round.outcome().is_none() && !pace.is_change_of_speed;
        let until_start_s =
            moment.filter(|_| counts_down).map(|now| (pace.at - now).as_secs_f32() - (now - pace.at).as_secs_f32());
        Some(FrameState {
            header: play.header().clone(),
            looks: play
                .header()
                .entrants
                .iter()
                .map(|entrant| WormStyle::of(entrant.player, entrant.profile.colour, with_patterns))
                .collect(),
            own: play.own_worms().collect(),
            outcome: round.outcome(),
            is_paused: pace.percent == 0,
            is_fast_forward,
            countdown_s: until_start_s.unwrap_or(f32::NEG_INFINITY),
            played_s,
            map: play.map().cloned(),
            scene,
        })
    }

    pub fn mode(&self) -> Mode {
        self.header.setup.rules.mode
    }

    pub fn profile(&self, worm: WormId) -> &Profile {
        &self.header.entrants[worm.index()].profile
    }

    pub fn slot_of(&self, worm: WormId) -> Option<usize> {
        self.own.iter().find(|&&(_, own)| own == worm).map(|&(slot, _)| slot)
    }

    pub fn score(&self, worm: WormId) -> u32 {
        self.header.entrants[worm.index()].score_before.saturating_add(self.scene.heads[worm.index()].body.points)
    }

    pub fn shows_names(&self) -> bool {
        self.is_paused || self.countdown_s > -0.5
    }
}
