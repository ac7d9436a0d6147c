//! How a network thread waits for its sockets, and how other threads wake it.

use crossbeam_channel::{Receiver, Sender};
use mio::{Events, Interest, Poll, Token};
use std::io;
use std::sync::Arc;
use std::time::Duration;

const WAKER_TOKEN: Token = Token(0);
/// All sockets share one token, because a thread that wakes tries them all.
const SOCKET_TOKEN: Token = Token(1);

/// Lets one thread wait until a socket is readable or a [`Waker`] is used.
pub struct Poller {
    poll: Poll,
    events: Events,
    waker: Waker,
}

impl Poller {
    pub fn new() -> io::Result<Poller> {
        let poll = Poll::new()?;
        let waker = Waker(Arc::new(mio::Waker::new(poll.registry(), WAKER_TOKEN)?));
        Ok(Poller { poll, events: Events::with_capacity(8), waker })
    }

    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    pub fn register(&self, socket: &mut impl mio::event::Source) -> io::Result<()> {
        self.poll.registry().register(socket, SOCKET_TOKEN, Interest::READABLE)
    }

    /// Blocks until a socket is readable, a waker is used, or the time is up.
    pub fn wait(&mut self, timeout: Option<Duration>) {
        // The only error is an interrupting signal, and then the caller goes round again.
        _ = self.poll.poll(&mut self.events, timeout);
    }
}

/// Wakes the thread that is in [`Poller::wait`].
#[derive(Clone)]
pub struct Waker(Arc<mio::Waker>);

impl Waker {
    pub fn wake(&self) {
        if let Err(error) = self.0.wake() {
            log::warn!("Could not wake a network thread: {error}");
        }
    }
}

/// The sending end of a channel, which wakes the receiving thread with each item.
pub struct WakingSender<T> {
    sender: Sender<T>,
    waker: Waker,
}

impl<T> WakingSender<T> {
    /// Makes a channel to the thread that `waker` wakes.
    pub fn channel(waker: Waker) -> (WakingSender<T>, Receiver<T>) {
        let (sender, receiver) = crossbeam_channel::unbounded();
        (WakingSender { sender, waker }, receiver)
    }

    /// Sends `item`, or drops it if the other thread has ended.
    pub fn send(&self, item: T) {
        if self.sender.send(item).is_ok() {
            self.waker.wake();
        }
    }
}

impl<T> Clone for WakingSender<T> {
    fn clone(&self) -> WakingSender<T> {
        WakingSender { sender: self.sender.clone(), waker: self.waker.clone() }
    }
}
