//! The steps of drawing one frame of a round, which are the same in every mode.

use super::camera_targets::{self, CameraTargets};
use super::chase_panes::ChasePanes;
use super::countdown_sound::CountdownSound;
use crate::engine::{History, Simulation, WormId};
use crate::net::transport::ClientThread;
use crate::render::frame::{FrameContext, FrameState, Pane, Viewport};
use crate::render::hud::start_labels;
use crate::render::modes::{self, ModeView};
use crate::ui::widgets;
use std::time::{Duration, Instant};

/// A camera has come to rest this long after its settings changed.
const CAMERA_SETTLES_IN: Duration = Duration::from_millis(1500);

/// Draws the field of one round after another, and keeps what that needs from frame to frame.
#[derive(Default)]
pub struct FieldView {
    /// The worms that the camera follows.
    pub following: CameraTargets,
    mode_view: Option<Box<dyn ModeView>>,
    /// The number of snapshots or seeks when `mode_view` was made. Another one replaces the view, since
    /// what it knew of the round no longer holds.
    generation: u64,
    chase_panes: ChasePanes,
    camera_settings: Option<CameraSettings>,
    camera_changed_at: Option<Instant>,
    countdown_sound: CountdownSound,
}

/// The choices that make a camera move when they change, even in a paused round.
#[derive(PartialEq)]
struct CameraSettings {
    targets: Vec<WormId>,
    is_chase: bool,
    zoom_percent: u8,
}

impl FieldView {
    /// Draws the client's round, and returns what it drew and where. None if there is no round to draw.
    ///
    /// This is the only place where a frame takes the client's lock. It copies what it needs, and draws afterwards.
    pub fn show(&mut self, frame: &FrameContext, client_thread: &ClientThread) -> Option<(FrameState, Viewport)> {
        let state = client_thread.with_client(|client| {
            let state = FrameState::predict(client, frame.now, frame.settings.trail_patterns)?;
            let active_round = client.active_round()?;
            let snapshots = client.stats().snapshots;
            if self.is_outdated(snapshots) {
                self.following = CameraTargets::default();
            }
            self.read_history(frame, &state, snapshots, active_round.round().history(), active_round.events_missed);
            Some(state)
        })?;
        self.countdown_sound.play_if_due(frame, &state);
        let viewport = self.paint(frame, &state)?;
        Some((state, viewport))
    }

    fn is_outdated(&self, generation: u64) -> bool {
        self.mode_view.is_some() && self.generation != generation
    }

    /// Lets the mode's view copy what is new in `history`. A new `generation` starts the view afresh.
    pub(super) fn read_history(
        &mut self,
        frame: &FrameContext,
        state: &FrameState,
        generation: u64,
        history: History,
        missed_events: usize,
    ) {
        if self.is_outdated(generation) {
            self.mode_view = None;
            self.chase_panes = ChasePanes::default();
        }
        self.generation = generation;
        let view = self.mode_view.get_or_insert_with(|| modes::new_view(state.mode()));
        view.read_history(frame, state, history, missed_events);
    }

    /// Paints the frame, after [`FieldView::read_history`]. The viewport is the first pane's, and its
    /// rectangle covers all panes.
    pub(super) fn paint(&mut self, frame: &FrameContext, state: &FrameState) -> Option<Viewport> {
        let targets = self.following.update(frame.now, state);
        let is_chase = frame.uses_chase_camera(state);
        let zoom_percent = frame.settings.chase_zoom_percent.0;
        self.record_camera_settings(frame.now, CameraSettings { targets: targets.clone(), is_chase, zoom_percent });

        let view = self.mode_view.as_mut()?;
        let panes = if is_chase {
            let scene = view.build_scene_3d(frame, state, &targets)?;
            self.chase_panes.paint(frame, state, &targets, scene)
        } else {
            let viewport = view.paint_from_above(frame, state, &camera_targets::for_shared_view(&targets, state))?;
            vec![Pane { viewport, worms: targets }]
        };
        view.paint_overlay(frame, state, &panes);
        if frame.shows_panels() {
            view.paint_panels(frame, state, &panes);
            for pane in &panes {
                start_labels::paint(frame, state, pane);
            }
        }

        let is_camera_moving = self.camera_changed_at.is_some_and(|changed| frame.now - changed < CAMERA_SETTLES_IN);
        if !state.is_paused || is_camera_moving || view.is_animating(frame) {
            widgets::keep_animating(frame.ui.ctx());
        }
        let mut viewport = panes[0].viewport;
        if panes.len() > 1 {
            viewport.rect = frame.area;
        }
        Some(viewport)
    }

    fn record_camera_settings(&mut self, now: Instant, settings: CameraSettings) {
        if self.camera_settings.as_ref() != Some(&settings) {
            self.camera_settings = Some(settings);
            self.camera_changed_at = Some(now);
        }
    }
}
