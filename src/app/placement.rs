//! The window's first size and place, so that it opens within the usable part of the screen.

use egui::{Pos2, Rect, Vec2, ViewportBuilder, vec2};
use winit::event_loop::ActiveEventLoop;

const PREFERRED_SIZE: Vec2 = vec2(1280.0, 720.0);
/// The interface shrinks to fit a window this small. It fits a 1024 x 768 screen at 200%.
const SIZE_MIN: Vec2 = vec2(440.0, 290.0);
/// Room for the title bar and for task bars or docks on any side, whose sizes winit does not report.
const MARGINS: Vec2 = vec2(128.0, 192.0);

/// The main screen, in the scaled units that windows are measured in.
pub fn main_screen(event_loop: &ActiveEventLoop) -> Option<Rect> {
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next())?;
    let corner = monitor.position().to_logical::<f32>(monitor.scale_factor());
    let size = monitor.size().to_logical::<f32>(monitor.scale_factor());
    let screen = Rect::from_min_size(Pos2::new(corner.x, corner.y), vec2(size.width, size.height));
    screen.is_positive().then_some(screen)
}

/// On a screen too small for its preferred size the window is maximised, since only the system knows
/// exactly how much room there is. X11 takes that request only once the window is shown.
pub fn should_maximise(screen: Rect) -> bool {
    size_on(screen) != PREFERRED_SIZE
}

fn size_on(screen: Rect) -> Vec2 {
    (screen.size() - MARGINS).clamp(SIZE_MIN, PREFERRED_SIZE)
}

/// Centres the window on the screen.
pub fn place(window: ViewportBuilder, screen: Option<Rect>) -> ViewportBuilder {
    let window = window.with_min_inner_size(SIZE_MIN);
    let Some(screen) = screen else { return window.with_inner_size(PREFERRED_SIZE) };
    let size = size_on(screen);
    window.with_inner_size(size).with_position(screen.center() - size / 2.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_opens_clear_of_a_task_bar_at_any_scale() {
        const TITLE_BAR_AND_TASK_BAR: f32 = 32.0 + 48.0;
        let screens = [
            (1366.0, 768.0, 1.0),
            (1366.0, 768.0, 1.5),
            (1920.0, 1080.0, 1.5),
            (1920.0, 1080.0, 2.0),
            (3840.0, 2160.0, 3.0),
        ];
        for (width, height, scale) in screens {
            let screen = Rect::from_min_size(Pos2::ZERO, vec2(width, height) / scale);
            let window = place(ViewportBuilder::default(), Some(screen));
            let restored = Rect::from_min_size(window.position.unwrap(), window.inner_size.unwrap());
            assert!(screen.with_max_y(screen.max.y - TITLE_BAR_AND_TASK_BAR).contains_rect(restored), "{screen}");
            assert!(should_maximise(screen) && window.min_inner_size.unwrap().y <= restored.height());
        }
        let roomy = Rect::from_min_size(Pos2::ZERO, vec2(1920.0, 1080.0));
        assert_eq!(place(ViewportBuilder::default(), Some(roomy)).inner_size, Some(vec2(1280.0, 720.0)));
        assert!(!should_maximise(roomy));
    }
}
