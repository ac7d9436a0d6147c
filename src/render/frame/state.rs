//! All that one frame shows of a round, copied out of the client or out of a recording.

use crate::engine::rules::Rules;
use crate::engine::units::TICKS_PER_SECOND;
use crate::engine::{Mode, Outcome, Simulation, WormId};
use crate::map::Map;
use crate::net::client::{Client, Head, Scene};
use crate::net::protocol::{Profile, RoundHeader};
use crate::render::paint::WormStyle;
use crate::replay::RecordedRound;
use egui::Color32;
use std::sync::Arc;
use std::time::Instant;

/// A round as it stands in one frame. It is a copy, so drawing it holds no lock.
pub struct FrameState {
    pub header: Arc<RoundHeader>,
    pub map: Option<Arc<Map>>,
    pub scene: Scene,
    /// Each worm's style, by its index.
    pub styles: Vec<WormStyle>,
    /// The worms that are steered at this computer. A replay has none.
    pub own: Vec<LocalWorm>,
    pub outcome: Option<Outcome>,
    pub is_paused: bool,
    pub is_fast_forward: bool,
    /// The time until play starts or resumes. It is below zero once play has.
    pub countdown_s: f32,
    /// The game time that the round has run. Once the round is over, this is exactly what the server counted.
    pub played_s: f64,
}

/// A worm that is steered at this computer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LocalWorm {
    /// Which of the local players steers it, counted from 0.
    pub slot: usize,
    pub worm: WormId,
}

impl FrameState {
    /// Predicts the client's round up to `now`, and copies it. None if the client is in no round.
    pub(in crate::render) fn predict(client: &mut Client, now: Instant, with_patterns: bool) -> Option<FrameState> {
        let scene = client.scene(now)?;
        let server_time = client.server_time(now);
        let active_round = client.active_round()?;
        let round = active_round.round();
        let pace = active_round.pace();
        let outcome = round.outcome();
        let played_ticks = if outcome.is_some() { round.tick().into() } else { scene.position };
        let counts_down = pace.percent > 0 && outcome.is_none() && !pace.is_change_of_speed;
        let countdown_s = match server_time {
            // Each difference stops at zero, so at most one of them counts.
            Some(time) if counts_down => (pace.at - time).as_secs_f32() - (time - pace.at).as_secs_f32(),
            _ => f32::NEG_INFINITY,
        };
        Some(FrameState {
            header: active_round.header().clone(),
            map: active_round.map().cloned(),
            scene,
            styles: worm_styles(active_round.header(), with_patterns),
            own: active_round.own_worms().map(|(slot, worm)| LocalWorm { slot, worm }).collect(),
            outcome,
            is_paused: pace.percent == 0,
            is_fast_forward: u32::from(pace.percent) > round.rules().game_speed_percent,
            countdown_s,
            played_s: played_ticks / f64::from(TICKS_PER_SECOND),
        })
    }

    /// The state of a recorded round at one of its scenes.
    pub(in crate::render) fn replayed(
        round: &RecordedRound,
        scene: Scene,
        is_paused: bool,
        with_patterns: bool,
    ) -> FrameState {
        let has_ended = scene.position >= f64::from(round.ticks());
        FrameState {
            header: round.header.clone(),
            map: round.map.clone(),
            styles: worm_styles(&round.header, with_patterns),
            own: Vec::new(),
            outcome: if has_ended { round.outcome() } else { None },
            is_paused,
            is_fast_forward: false,
            countdown_s: f32::NEG_INFINITY,
            played_s: scene.position / f64::from(TICKS_PER_SECOND),
            scene,
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.header.setup.rules
    }

    pub fn mode(&self) -> Mode {
        self.rules().mode
    }

    pub fn profile(&self, worm: WormId) -> &Profile {
        &self.header.entrants[worm.index()].profile
    }

    pub fn head(&self, worm: WormId) -> &Head {
        &self.scene.heads[worm.index()]
    }

    pub fn style(&self, worm: WormId) -> WormStyle {
        self.styles[worm.index()]
    }

    pub fn colour(&self, worm: WormId) -> Color32 {
        self.style(worm).colour
    }

    /// Which of the local players steers `worm`, if any does.
    pub fn slot_of(&self, worm: WormId) -> Option<usize> {
        self.own.iter().find(|own| own.worm == worm).map(|own| own.slot)
    }

    /// Whether `worm` is steered at this computer.
    pub fn is_own(&self, worm: WormId) -> bool {
        self.slot_of(worm).is_some()
    }

    /// The worm's score in the whole game, with this round's points so far.
    pub fn score(&self, worm: WormId) -> u32 {
        self.header.entrants[worm.index()].score_before.saturating_add(self.head(worm).body.points)
    }

    /// Whether the worms carry the labels that they have in a countdown or a pause.
    pub fn shows_start_labels(&self) -> bool {
        self.is_paused || self.countdown_s > -0.5
    }
}

fn worm_styles(header: &RoundHeader, with_patterns: bool) -> Vec<WormStyle> {
    header.entrants.iter().map(|entrant| WormStyle::of(entrant.player, entrant.profile.colour, with_patterns)).collect()
}
