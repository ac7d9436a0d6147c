//! The game area. Each mode has a folder that draws its picture and plays its events.

mod arena;
mod canvas;
mod chase;
mod circuit;
mod driving;
mod following;
mod introductions;
mod lens;
mod marks;
mod sight;
pub mod sprites;
mod survival;

pub use canvas::{Brush, Canvas, Pattern};
pub use chase::Renderer;
pub use lens::Lens;
pub use sight::{Look, Sight};
pub use survival::{Subject, TrailTexture};

use super::gallery::Gallery;
use super::input::Controls;
use super::sound::Speaker;
use super::store::Settings;
use crate::engine::{Mode, WormId};
use crate::net::client::Play;
use crate::net::protocol::RoundHeader;
use crate::net::shell::Session;
use chase::{Chase, World};
use egui::{Rect, Ui};
use following::Following;
use std::sync::Arc;
use std::time::Instant;

/// How the screens speak of a mode.
pub struct Wording {
    pub round: &'static str,
    pub training: &'static str,
    /// In the lobby, for someone with no opponent.
    pub alone: &'static str,
    /// In a game's first countdown.
    pub hint: &'static str,
    pub help: &'static str,
}

/// What a mode draws with.
pub struct Frame<'a> {
    pub ui: &'a Ui,
    pub now: Instant,
    pub room: Rect,
    pub settings: &'a Settings,
    pub controls: &'a Controls,
    pub speaker: &'a Speaker,
    pub gallery: &'a Gallery,
    pub renderer: &'a Renderer,
}

/// One picture of the round, and the worms that it follows.
pub struct Pane {
    pub lens: Lens,
    pub worms: Vec<WormId>,
}

impl Frame<'_> {
    fn is_lively(&self) -> bool {
        !self.settings.reduced_motion
    }

    fn chases(&self, sight: &Sight) -> bool {
        self.settings.chase_camera && sight.own.len() <= chase::PANES_MAX
    }
}

/// A mode's picture of one round.
trait View {
    /// Copies out what is new in the confirmed round. The client waits meanwhile.
    fn gather(&mut self, frame: &Frame, sight: &Sight, play: &Play);

    /// From above.
    fn paint(&mut self, frame: &Frame, sight: &Sight, followed: &[WormId]) -> Option<Lens>;

    /// Or else, for the chase camera.
    fn world(&mut self, frame: &Frame, sight: &Sight, followed: &[WormId]) -> Option<World>;

    /// What lies over either, and the sounds.
    fn overlay(&mut self, frame: &Frame, sight: &Sight, panes: &[Pane]);

    /// Whether it would change even if the round stood still.
    fn is_busy(&self, now: Instant) -> bool;
}

fn of(mode: Mode) -> (&'static Wording, fn() -> Box<dyn View>) {
    match mode {
        Mode::Survival => (&survival::WORDING, || Box::<survival::Survival>::default()),
        Mode::Circuit => (&circuit::WORDING, || Box::<circuit::Circuit>::default()),
        Mode::Arena => (&arena::WORDING, || Box::<arena::Arena>::default()),
    }
}

pub fn wording(mode: Mode) -> &'static Wording {
    of(mode).0
}

#[derive(Default)]
pub struct Field {
    /// A snapshot starts it afresh, since what it knew of the round may have been wrong.
    view: Option<(u64, Box<dyn View>)>,
    pub following: Following,
    chase: Chase,
    /// The last number of a countdown that was sounded.
    counted: Option<(Arc<RoundHeader>, i32)>,
}

impl Field {
    /// Returns what it drew, and where.
    pub fn show(&mut self, frame: &Frame, session: &Session) -> Option<(Sight, Lens)> {
        let sight = session.look(|client| {
            let sight = Sight::take(client, frame.now, frame.settings.trail_patterns)?;
            if self.view.take_if(|(snapshots, _)| *snapshots != client.tally().snapshots).is_some() {
                (self.following, self.chase) = Default::default();
            }
            let (_, view) = self.view.get_or_insert_with(|| (client.tally().snapshots, of(sight.mode()).1()));
            view.gather(frame, &sight, client.play()?);
            Some(sight)
        })?;
        self.sound_countdown(&sight, frame.speaker);
        let (_, view) = self.view.as_mut()?;
        let subjects = self.following.each(frame.now, &sight);
        let panes = if frame.chases(&sight) {
            self.chase.show(frame, &sight, &subjects, view.world(frame, &sight, &subjects)?)
        } else {
            let lens = view.paint(frame, &sight, &Following::together(subjects.clone(), &sight))?;
            vec![Pane { lens, worms: subjects }]
        };
        view.overlay(frame, &sight, &panes);
        for &Pane { lens, .. } in panes.iter().filter(|_| sight.shows_names()) {
            introductions::introduce(&frame.ui.painter_at(lens.rect), lens, &sight, frame.settings, frame.controls);
        }
        let mut lens = panes[0].lens;
        lens.rect = if panes.len() > 1 { frame.room } else { lens.rect };
        if !sight.is_paused || view.is_busy(frame.now) {
            super::widgets::keep_animating(frame.ui.ctx());
        }
        Some((sight, lens))
    }

    fn sound_countdown(&mut self, sight: &Sight, speaker: &Speaker) {
        let count = (sight.countdown_s > -0.3).then(|| sight.countdown_s.ceil() as i32);
        let last = self.counted.take().filter(|(round, _)| round.is_of_same_round(&sight.header)).map(|(_, last)| last);
        if let Some(count) = count.filter(|&count| last.is_none_or(|last| count < last)) {
            speaker.play(if count > 0 { super::sound::Cue::Count } else { super::sound::Cue::Go }, 0.0);
        }
        self.counted = count.map(|count| (sight.header.clone(), count.min(last.unwrap_or(count))));
    }
}
