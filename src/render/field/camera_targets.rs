//! Chooses the worms that the camera follows.

use crate::engine::WormId;
use crate::render::frame::FrameState;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// The camera stays on a dead worm this long, to show how it ended.
const LINGER_FOR: Duration = Duration::from_millis(1600);

/// Whom the camera follows: each local player's worm, or another one for those who have none alive.
#[derive(Default)]
pub struct CameraTargets {
    watched: Option<WormId>,
    last_seen_alive: BTreeMap<WormId, Instant>,
}

impl CameraTargets {
    /// The worm that players with no living worm of their own watch. None while there is no such player.
    pub fn watched(&self) -> Option<WormId> {
        self.watched
    }

    /// Makes `worm` the watched one.
    pub fn watch(&mut self, worm: WormId) {
        self.watched = Some(worm);
    }

    /// Moves on to the next living worm, or from the last to the first.
    pub fn watch_next(&mut self, state: &FrameState) {
        let living = || state.scene.heads.iter().filter(|head| head.body.alive).map(|head| head.id);
        self.watched = living().find(|&worm| Some(worm) > self.watched).or_else(|| living().next());
    }

    /// Moves on to the frame at `now`, and returns a worm for each local player, or one for a spectator.
    pub(super) fn update(&mut self, now: Instant, state: &FrameState) -> Vec<WormId> {
        for head in state.scene.heads.iter().filter(|head| head.body.alive) {
            self.last_seen_alive.insert(head.id, now);
        }
        let is_followable = |worm: WormId| {
            let was_lately_alive = self.last_seen_alive.get(&worm).is_some_and(|&seen| now - seen < LINGER_FOR);
            worm.index() < state.scene.heads.len() && was_lately_alive
        };
        let watched = match self.watched {
            Some(worm) if is_followable(worm) || state.outcome.is_some() => worm,
            _ => leader(state),
        };
        if state.own.is_empty() {
            self.watched = Some(watched);
            return vec![watched];
        }
        let targets = state.own.iter().map(|own| if is_followable(own.worm) { own.worm } else { watched }).collect();
        let is_anyone_watching = state.own.iter().any(|own| !is_followable(own.worm));
        self.watched = is_anyone_watching.then_some(watched);
        targets
    }
}

/// The best worm of those that still contend.
fn leader(state: &FrameState) -> WormId {
    let place = |worm: WormId| state.scene.picture.places().map(|places| places[worm.index()]);
    let heads = state.scene.heads.iter();
    let best = heads.min_by_key(|head| (!head.body.contends, place(head.id), Reverse(head.body.points)));
    best.map_or(WormId(0), |head| head.id)
}

/// The worms to keep in a view that all `targets` share: those that still contend, or else all.
pub fn for_shared_view(targets: &[WormId], state: &FrameState) -> Vec<WormId> {
    let contending: Vec<WormId> = targets.iter().copied().filter(|&worm| state.head(worm).body.contends).collect();
    if contending.is_empty() { targets.to_vec() } else { contending }
}
