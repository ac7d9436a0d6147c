//! A thread for slow work, such as disk writes, that must neither hold up its owner nor be cut off.

use crossbeam_channel::{Receiver, Sender};
use std::thread::{self, JoinHandle};

/// A thread with a queue of jobs. Dropping the worker closes the queue, and waits for the thread to finish.
pub struct Worker<Job> {
    /// Declared before the thread so that it drops first, which tells the thread to finish.
    jobs: Sender<Job>,
    _thread: JoinOnDrop,
}

impl<Job: Send + 'static> Worker<Job> {
    /// Starts a thread that runs `work`, which should return once its queue is closed and empty.
    pub fn start(work: impl FnOnce(Receiver<Job>) + Send + 'static) -> Self {
        let (jobs, queue) = crossbeam_channel::unbounded();
        let handle = thread::spawn(move || work(queue));
        Worker { jobs, _thread: JoinOnDrop { handle: Some(handle) } }
    }

    /// Queues a job without waiting. The job is dropped if the thread has ended.
    pub fn send(&self, job: Job) {
        _ = self.jobs.send(job);
    }
}

/// Waits for a thread when it is dropped.
struct JoinOnDrop {
    handle: Option<JoinHandle<()>>,
}

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        if let Some(handle) = self.handle.take() {
            _ = handle.join();
        }
    }
}
