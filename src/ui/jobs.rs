//! Runs slow work off the window's thread, and wakes the window when there is a result.

use crossbeam_channel::{Receiver, Sender};
use egui::Context;

type Job<Output> = Box<dyn FnOnce() -> Output + Send>;

/// Runs jobs in order on one thread, which starts with the first job. Dropping it cancels those that
/// have not begun, and does not wait for the one that has.
pub struct Jobs<Output> {
    thread: Option<JobThread<Output>>,
}

/// The channels to and from the thread that runs the jobs.
struct JobThread<Output> {
    jobs: Sender<Job<Output>>,
    results: Receiver<Output>,
}

impl<Output> Default for Jobs<Output> {
    fn default() -> Jobs<Output> {
        Jobs { thread: None }
    }
}

impl<Output: Send + 'static> Jobs<Output> {
    /// Queues `job`. `context` is repainted once it has finished.
    pub fn start(&mut self, context: &Context, job: impl FnOnce() -> Output + Send + 'static) {
        let thread = self.thread.get_or_insert_with(|| start_thread(context.clone()));
        // This fails only after an earlier job has panicked, which the crash report covers.
        _ = thread.jobs.send(Box::new(job));
    }

    /// The results that have come since the last call, oldest first.
    pub fn take_finished(&self) -> Vec<Output> {
        self.thread.as_ref().map_or_else(Vec::new, |thread| thread.results.try_iter().collect())
    }
}

fn start_thread<Output: Send + 'static>(context: Context) -> JobThread<Output> {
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
    JobThread { jobs, results }
}
