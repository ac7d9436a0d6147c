//! A thread for slow work, such as disk writes, that must neither hold up its owner nor be cut off.

use crossbeam_channel::{Receiver, Sender};
use std::thread::{self, JoinHandle};

/// Dropping it closes the inbox and waits for what is left to do.
pub struct Worker<Job>(Option<(Sender<Job>, JoinHandle<()>)>);

impl<Job: Send + 'static> Worker<Job> {
    pub fn start(work: impl FnOnce(Receiver<Job>) + Send + 'static) -> Self {
        let (jobs, inbox) = crossbeam_channel::unbounded();
        Worker(Some((jobs, thread::spawn(move || work(inbox)))))
    }

    pub fn give(&self, job: Job) {
        if let Some((jobs, _)) = &self.0 {
            _ = jobs.send(job);
        }
    }
}

impl<Job> Drop for Worker<Job> {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.0.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}
