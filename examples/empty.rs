//! An eframe app that does nothing, as a baseline for the game's start-up time, memory and frame time.
//! If it is given any argument, it keeps drawing and prints each frame's time.

struct EmptyApp {
    is_timed: bool,
}

impl eframe::App for EmptyApp {
    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if self.is_timed {
            eprintln!("A frame of Nothing took {:.3} ms", frame.info().cpu_usage.unwrap_or(0.0) * 1000.0);
            ui.ctx().request_repaint_after_secs(0.003);
        }
        egui::CentralPanel::default().show(ui, |ui| ui.label("Nothing"));
    }
}

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size([1280.0, 720.0]);
    let options = eframe::NativeOptions { viewport, centered: true, ..Default::default() };
    let app = EmptyApp { is_timed: std::env::args().len() > 1 };
    eframe::run_native("Empty", options, Box::new(|_| Ok(Box::new(app))))
}
