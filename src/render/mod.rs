//! The game area. Each mode has a folder that draws its picture and plays its events.

mod arena;
mod canvas;
mod chase;
mod circuit;
mod discs;
mod driving;
pub mod export;
mod following;
pub mod hud;
mod introductions;
mod lens;
mod logo;
pub mod map_textures;
mod marks;
mod menu_background;
mod showing;
mod sight;
mod sound_cue;
pub mod sprites;
mod survival;

pub use canvas::{Brush, Canvas, Pattern};
pub use chase::ChaseRenderer;
pub use discs::Discs;
pub use lens::{CloseUp, Viewport};
pub use logo::logo;
pub use menu_background::MenuBackground;
pub use showing::ReplayView;
pub use sight::{FrameState, WormStyle};
pub use sound_cue::SoundCue;
pub use survival::{Effort, Subject, TrailTexture};

use crate::engine::{History, Mode, Simulation, WormId};
use crate::net::protocol::RoundHeader;
use crate::net::transport::ClientThread;
use crate::render::map_textures::MapTextures;
use crate::replay::Ghost;
use crate::storage::{Binding, Settings};
use chase::{Chase, World};
use egui::{Rect, Ui};
use following::Following;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A camera has come to rest by then.
const GLIDES_FOR: Duration = Duration::from_millis(1500);

/// What a mode draws with.
pub struct FrameContext<'a> {
    pub ui: &'a Ui,
    pub now: Instant,
    pub area: Rect,
    pub settings: &'a Settings,
    pub keys_down: &'a [Binding],
    pub play_sound: &'a dyn Fn(SoundCue, f32),
    pub map_textures: &'a MapTextures,
    pub chase_renderer: &'a ChaseRenderer,
    /// A fixed view from above, with no panels over it.
    pub close_up: Option<CloseUp>,
    /// The whole picture is wanted in this frame, however long that takes.
    pub must_finish: bool,
    pub ghost: Option<&'a Ghost>,
}

/// One picture of the round, and the worms that it follows.
pub struct Pane {
    pub lens: Viewport,
    pub worms: Vec<WormId>,
}

impl FrameContext<'_> {
    fn is_lively(&self) -> bool {
        !self.settings.reduced_motion
    }

    fn chases(&self, sight: &FrameState) -> bool {
        self.close_up.is_none() && self.settings.chase_camera && sight.own.len() <= chase::PANES_MAX
    }
}

/// A mode's picture of one round.
trait View {
    /// Copies out what is new in the past, of whose events the first `missed` are no news. A client
    /// waits meanwhile.
    fn gather(&mut self, frame: &FrameContext, sight: &FrameState, past: History, missed: usize);

    /// From above.
    fn paint(&mut self, frame: &FrameContext, sight: &FrameState, followed: &[WormId]) -> Option<Viewport>;

    /// Or else, for the chase camera.
    fn world(&mut self, frame: &FrameContext, sight: &FrameState, followed: &[WormId]) -> Option<World>;

    /// What lies over either, and the sounds.
    fn overlay(&mut self, frame: &FrameContext, sight: &FrameState, panes: &[Pane]);

    /// Whether it would change even if the round stood still.
    fn is_busy(&self, now: Instant) -> bool;
}

fn new_view(mode: Mode) -> Box<dyn View> {
    match mode {
        Mode::Survival => Box::<survival::Survival>::default(),
        Mode::Circuit => Box::<circuit::Circuit>::default(),
        Mode::Arena => Box::<arena::Arena>::default(),
    }
}

/// Whom the camera is on, whether it chases them, and its zoom.
type Aim = (Vec<WormId>, bool, u8);

#[derive(Default)]
pub struct FieldView {
    /// A snapshot or a seek starts it afresh, since what it knew of the round no longer holds.
    view: Option<(u64, Box<dyn View>)>,
    pub following: Following,
    chase: Chase,
    /// With when it last changed.
    aim: Option<(Aim, Instant)>,
    /// The last number of a countdown that was sounded.
    counted: Option<(Arc<RoundHeader>, i32)>,
}

impl FieldView {
    /// Returns what it drew of the session's round, and where.
    pub fn show(&mut self, frame: &FrameContext, session: &ClientThread) -> Option<(FrameState, Viewport)> {
        let sight = session.look(|client| {
            let sight = FrameState::take(client, frame.now, frame.settings.trail_patterns)?;
            let (play, snapshots) = (client.play()?, client.tally().snapshots);
            if self.view.as_ref().is_some_and(|&(known, _)| known != snapshots) {
                self.following = Following::default();
            }
            self.gather(frame, &sight, snapshots, (play.round().history(), play.events_missed));
            Some(sight)
        })?;
        self.sound_countdown(&sight, frame.play_sound);
        self.draw(frame, &sight).map(|lens| (sight, lens))
    }

    fn gather(&mut self, frame: &FrameContext, sight: &FrameState, cuts: u64, (past, missed): (History, usize)) {
        if self.view.take_if(|(known, _)| *known != cuts).is_some() {
            self.chase = Chase::default();
        }
        let (_, view) = self.view.get_or_insert_with(|| (cuts, new_view(sight.mode())));
        view.gather(frame, sight, past, missed);
    }

    fn draw(&mut self, frame: &FrameContext, sight: &FrameState) -> Option<Viewport> {
        let (_, view) = self.view.as_mut()?;
        let subjects = self.following.each(frame.now, sight);
        let aim = (subjects.clone(), frame.chases(sight), frame.settings.chase_zoom_percent.0);
        self.aim.take_if(|(known, _)| *known != aim);
        let is_gliding = frame.now - self.aim.get_or_insert((aim, frame.now)).1 < GLIDES_FOR;
        let panes = if frame.chases(sight) {
            self.chase.show(frame, sight, &subjects, view.world(frame, sight, &subjects)?)
        } else {
            let lens = view.paint(frame, sight, &Following::together(subjects.clone(), sight))?;
            vec![Pane { lens, worms: subjects }]
        };
        view.overlay(frame, sight, &panes);
        for pane in panes.iter().filter(|_| sight.shows_names() && frame.close_up.is_none()) {
            introductions::introduce(frame, pane, sight);
        }
        let mut lens = panes[0].lens;
        lens.rect = if panes.len() > 1 { frame.area } else { lens.rect };
        if !sight.is_paused || is_gliding || view.is_busy(frame.now) {
            crate::ui::widgets::keep_animating(frame.ui.ctx());
        }
        Some(lens)
    }

    fn sound_countdown(&mut self, sight: &FrameState, play_sound: &dyn Fn(SoundCue, f32)) {
        let count = (sight.countdown_s > -0.3).then(|| sight.countdown_s.ceil() as i32);
        let last = self.counted.take().filter(|(round, _)| round.is_of_same_round(&sight.header)).map(|(_, last)| last);
        if let Some(count) = count.filter(|&count| last.is_none_or(|last| count < last)) {
            play_sound(if count > 0 { crate::render::SoundCue::Count } else { crate::render::SoundCue::Go }, 0.0);
        }
        self.counted = count.map(|count| (sight.header.clone(), count.min(last.unwrap_or(count))));
    }
}
