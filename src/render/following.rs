//! Whom the camera is on.

use super::FrameState;
use crate::engine::WormId;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};

/// Time to see how a worm ended.
const LINGER: Duration = Duration::from_millis(1600);

#[derive(Default)]
pub struct Following {
    /// Whom a player with no worm of their own in the round watches.
    watched: Option<WormId>,
    last_alive: BTreeMap<WormId, Instant>,
}

impl Following {
    pub fn watch(&mut self, worm: WormId) {
        self.watched = Some(worm);
    }

    pub fn watch_next(&mut self, sight: &FrameState) {
        let mut living = sight.scene.heads.iter().filter(|head| head.body.alive).map(|head| head.id);
        self.watched = living.clone().find(|&worm| Some(worm) > self.watched).or(living.next());
    }

    /// One for each player here: their own worm, or else the one that is watched.
    pub fn each(&mut self, now: Instant, sight: &FrameState) -> Vec<WormId> {
        let heads = &sight.scene.heads;
        self.last_alive.extend(heads.iter().filter(|head| head.body.alive).map(|head| (head.id, now)));
        let is_about = |worm: &WormId| {
            worm.index() < heads.len() && self.last_alive.get(worm).is_some_and(|&last| now - last < LINGER)
        };
        let place = |worm: WormId| sight.scene.picture.places().map(|places| places[worm.index()]);
        let best = || {
            heads
                .iter()
                .min_by_key(|head| (!head.body.contends, place(head.id), Reverse(head.body.points)))
                .map(|head| head.id)
        };
        let watched =
            self.watched.filter(|worm| is_about(worm) || sight.outcome.is_some()).or_else(best).unwrap_or(WormId(0));
        let own = sight.own.iter().map(|&(_, worm)| Some(worm).filter(is_about));
        let subjects: Vec<Option<WormId>> = if sight.own.is_empty() { vec![None] } else { own.collect() };
        self.watched = subjects.contains(&None).then_some(watched);
        subjects.into_iter().map(|subject| subject.unwrap_or(watched)).collect()
    }

    /// For one picture that they share: those of `subjects` who still contend, or else all.
    pub fn together(subjects: Vec<WormId>, sight: &FrameState) -> Vec<WormId> {
        let contending: Vec<WormId> =
            subjects.iter().copied().filter(|worm| sight.scene.heads[worm.index()].body.contends).collect();
        if contending.is_empty() { subjects } else { contending }
    }

    pub fn watched(&self) -> Option<WormId> {
        self.watched
    }
}
