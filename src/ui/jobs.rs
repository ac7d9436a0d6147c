//! Runs slow work off the window's thread, and wakes the window when there is a result.

use crossbeam_channel::{Receiver, Sender};
use egui::Context;

type Job<Output> = Box<dyn FnOnce() -> Output + Send>;

/// Runs jobs in order on one thread, which starts with the first job. Dropping it cancels those that
/// have not begun, and does not wait for the one that has.
pub struct Jobs<Output> {
    /// The way to the thread and the way back, once there is a thread.
    channels: Option<(Sender<Job<Output>>, Receiver<Output>)>,
}

impl<Output> Default for Jobs<Output> {
    fn default() -> Jobs<Output> {
        Jobs { channels: None }
    }
}

impl<Output: Send + 'static> Jobs<Output> {
    pub fn start(&mut self, context: &Context, job: impl FnOnce() -> Output + Send + 'static) {
        let (jobs, _) = self.channels.get_or_insert_with(|| start_thread(context.clone()));
        // This fails only after an earlier job has panicked, which the crash report covers.
        _ = jobs.send(Box::new(job));
    }

    /// The results that have come since the last call, oldest first.
    pub fn take_finished(&self) -> Vec<Output> {
        self.channels.iter().flat_map(|(_, results)| results.try_iter()).collect()
    }
}

fn start_thread<Output: Send + 'static>(context: Context) -> (Sender<Job<Output>>, Receiver<Output>) {
    let (jobs, waiting) = crossbeam_channel::unbounded::<Job<Output>>();
    let (finished, results) = crossbeam_channel::unbounded();
    std::thread::spawn(move || {
        for job in waiting {
            if finished.send(job()).is_err() {
                return;
            }
            context.request_repaint();
        }
    });
    (jobs, results)
}
