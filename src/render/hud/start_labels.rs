//! Each worm's name and direction, during a countdown or a pause. Our own worms stand out, and show their keys.

use crate::engine::{Mode, WormId, driving};
use crate::net::client::Head;
use crate::render::frame::{FrameContext, FrameState, Pane, Viewport};
use crate::storage::{Binding, Control};
use crate::ui::{theme, widgets};
use egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2};

const KEY_CAP_HEIGHT: f32 = 24.0;
/// The space between key caps, and between them and the name, in points.
const GAP: f32 = 4.0;
/// The other players' names are smaller when more worms than this are labelled.
const CROWD: usize = 16;

/// Paints the arrows and labels of the worms in `pane`, if this is a time for them.
pub fn paint(frame: &FrameContext, state: &FrameState, pane: &Pane) {
    if !state.shows_start_labels() {
        return;
    }
    let viewport = pane.viewport;
    let mut painter = frame.ui.painter_at(viewport.rect);
    painter.set_opacity(if state.is_paused { 1.0 } else { (1.0 + state.countdown_s * 2.0).min(1.0) });
    let heads = labelled_heads(state, pane);

    let mut rings = Vec::new();
    let mut occupied = Vec::new();
    for head in &heads {
        let marker = HeadMarker::new(viewport, state, head);
        let arrow = marker.paint_arrow(&painter, viewport.scale);
        if marker.is_own {
            let pulses = frame.is_animated() && state.countdown_s > 0.0;
            marker.paint_ring(&painter, pulses.then_some(state.countdown_s.fract()));
        }
        rings.push(marker.ring_bounds());
        occupied.extend([marker.ring_bounds(), arrow]);
    }
    for (head, ring) in heads.iter().zip(rings) {
        let label = StartLabel::lay_out(frame, state, &painter, head.id, heads.len() > CROWD);
        let rect = freest_rect_beside(ring, label.size(), viewport.rect, &occupied);
        label.paint(&painter, rect);
        occupied.push(rect);
    }
}

/// The heads that get a label. Our own come first, so that their labels choose their places first.
fn labelled_heads<'a>(state: &'a FrameState, pane: &Pane) -> Vec<&'a Head> {
    let labels_everyone = match state.mode() {
        Mode::Survival => true,
        // Worms may start close together, as on a starting grid, where the others' labels would bury our own.
        Mode::Circuit | Mode::Arena => state.own.is_empty(),
    };
    let viewport = pane.viewport;
    let is_in_view = |head: &Head| viewport.project(head.at).is_some_and(|(centre, _)| viewport.rect.contains(centre));
    let mut heads: Vec<&Head> = (state.scene.heads.iter())
        .filter(|head| head.body.alive && is_in_view(head))
        .filter(|head| labels_everyone || pane.worms.contains(&head.id))
        .collect();
    heads.sort_by_key(|head| !state.is_own(head.id));
    heads
}

/// A head on the screen, which gets an arrow, and a ring if it is our own.
struct HeadMarker {
    centre: Pos2,
    radius: f32,
    forward: Vec2,
    colour: Color32,
    is_own: bool,
}

impl HeadMarker {
    fn new(viewport: Viewport, state: &FrameState, head: &Head) -> HeadMarker {
        let radius_px = match state.scene.picture.survival() {
            Some(survival) => survival.worms[head.id.index()].radius,
            None => driving::RADIUS,
        };
        let scale = viewport.project(head.at).map_or(0.0, |(_, scale)| scale);
        HeadMarker {
            centre: viewport.to_screen(head.at),
            radius: radius_px.to_f32() * scale,
            forward: viewport.direction_to_screen(head.at, Vec2::angled(head.heading_rad)),
            colour: state.colour(head.id),
            is_own: state.is_own(head.id),
        }
    }

    fn ring_radius(&self) -> f32 {
        self.radius + if self.is_own { 17.0 } else { 4.0 }
    }

    /// The square round the head that labels keep clear of.
    fn ring_bounds(&self) -> Rect {
        Rect::from_center_size(self.centre, Vec2::splat(2.0 * self.ring_radius()))
    }

    /// Paints the arrow that shows the worm's heading, and returns its bounds.
    fn paint_arrow(&self, painter: &Painter, scale: f32) -> Rect {
        let forward = self.forward;
        let length = if self.is_own { 46.0 } else { 30.0 * scale.clamp(0.7, 1.0) };
        let tail = self.centre + forward * (self.radius + 6.0);
        let tip = self.centre + forward * (self.radius + length);
        painter.line_segment([tail, tip - forward * 6.0], Stroke::new(2.5, self.colour));
        let barb = |aside: f32| tip - forward * 10.0 + forward.rot90() * aside;
        painter.add(Shape::convex_polygon(vec![tip, barb(6.0), barb(-6.0)], self.colour, Stroke::NONE));
        Rect::from_two_pos(tail, tip).expand(3.0)
    }

    /// Paints the ring, and a second one that closes in on it as `pulse` falls from 1 to 0.
    fn paint_ring(&self, painter: &Painter, pulse: Option<f32>) {
        let radius = self.ring_radius();
        painter.circle(self.centre, radius, self.colour.gamma_multiply(0.16), Stroke::new(2.0, self.colour));
        if let Some(pulse) = pulse {
            let stroke = Stroke::new(2.0, self.colour.gamma_multiply(1.0 - pulse));
            painter.circle_stroke(self.centre, radius + 60.0 * pulse * pulse, stroke);
        }
    }
}

/// A worm's name, with a row of its player's keys underneath if the worm is our own.
struct StartLabel {
    name: String,
    font: FontId,
    colour: Color32,
    name_size: Vec2,
    keys: Vec<LabelKey>,
}

struct LabelKey {
    text: String,
    size: Vec2,
    /// The key cap's colour while the key is down.
    lit: Option<Color32>,
}

impl StartLabel {
    fn lay_out(
        frame: &FrameContext,
        state: &FrameState,
        painter: &Painter,
        worm: WormId,
        is_crowded: bool,
    ) -> StartLabel {
        let profile = state.profile(worm);
        let is_only_own = state.is_own(worm) && state.own.len() == 1;
        let name = if is_only_own { format!("{} (you)", profile.name) } else { profile.name.to_string() };
        let font = if is_only_own {
            theme::heavy(16.0)
        } else if state.is_own(worm) {
            theme::heavy(15.0)
        } else {
            theme::bold(if is_crowded { 10.5 } else { 13.0 })
        };
        let name_size = painter.layout_no_wrap(name.clone(), font.clone(), Color32::PLACEHOLDER).size();
        let keys = bindings(frame, state, worm).into_iter().map(|binding| {
            let text = binding.label(&frame.settings.key_labels);
            let size = widgets::key_cap_size(painter, &text, KEY_CAP_HEIGHT);
            LabelKey { text, size, lit: frame.keys_down.contains(&binding).then_some(state.colour(worm)) }
        });
        StartLabel { name, font, colour: theme::ink(profile.colour), name_size, keys: keys.collect() }
    }

    fn keys_width(&self) -> f32 {
        self.keys.iter().map(|key| key.size.x + GAP).sum::<f32>() - GAP
    }

    fn size(&self) -> Vec2 {
        let keys_height = if self.keys.is_empty() { 0.0 } else { KEY_CAP_HEIGHT + GAP };
        vec2(self.name_size.x.max(self.keys_width()), self.name_size.y + keys_height)
    }

    fn paint(&self, painter: &Painter, rect: Rect) {
        let name_centre = rect.center_top() + vec2(0.0, self.name_size.y / 2.0);
        widgets::floating_text(painter, name_centre, &self.name, self.font.clone(), self.colour, 1.0);
        let mut left = rect.center().x - self.keys_width() / 2.0;
        for key in &self.keys {
            let cap = Rect::from_min_size(pos2(left, rect.max.y - key.size.y), key.size);
            widgets::paint_key_cap(painter, cap, &key.text, key.lit);
            left += key.size.x + GAP;
        }
    }
}

/// The keys that `worm`'s player needs under these rules, if that player is at this computer.
fn bindings(frame: &FrameContext, state: &FrameState, worm: WormId) -> Vec<Binding> {
    let players = frame.settings.players();
    let Some(player) = state.slot_of(worm).and_then(|slot| players.get(slot)) else {
        return Vec::new();
    };
    let needed = Control::needed_by(state.rules());
    needed.iter().map(|&control| player.keys.get(control)).filter(|&binding| binding != Binding::None).collect()
}

/// The place next to `head`, inside `field`, where a label of `size` covers least of what is `occupied`.
fn freest_rect_beside(head: Rect, size: Vec2, field: Rect, occupied: &[Rect]) -> Rect {
    /// The directions from the head to try, the preferred ones first.
    const DIRECTIONS: [Vec2; 8] = [
        Vec2::DOWN,
        Vec2::UP,
        Vec2::RIGHT,
        Vec2::LEFT,
        vec2(0.7, 1.0),
        vec2(-0.7, 1.0),
        vec2(0.7, -1.0),
        vec2(-0.7, -1.0),
    ];
    let allowed_centres = field.shrink2((size / 2.0 + Vec2::splat(4.0)).min(field.size() / 2.0));
    let distance = (head.size() + size) / 2.0 + Vec2::splat(2.0);
    let candidate =
        |direction: Vec2| Rect::from_center_size(allowed_centres.clamp(head.center() + direction * distance), size);
    let covered_area = |label: &Rect| {
        let overlaps = occupied.iter().map(|other| other.intersect(*label)).filter(Rect::is_positive);
        overlaps.map(|overlap| overlap.area()).sum::<f32>() as u32
    };
    DIRECTIONS.into_iter().map(candidate).min_by_key(covered_area).unwrap_or(head)
}
