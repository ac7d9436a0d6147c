//! A channel to a thread that sleeps on its socket.

use crossbeam_channel::{Receiver, Sender, unbounded};
use mio::{Events, Poll, Registry, Token, Waker};
use std::io;
use std::sync::Arc;
use std::time::Duration;

/// Wakes a thread that waits in [`Sleeper::sleep`].
#[derive(Clone)]
pub struct Bell(Arc<Waker>);

impl Bell {
    pub fn ring(&self) {
        if let Err(error) = self.0.wake() {
            log::warn!("Could not wake a network thread: {error}");
        }
    }
}

pub struct Sleeper {
    poll: Poll,
    events: Events,
}

impl Sleeper {
    /// Every socket has this token: a thread that wakes tries them all.
    pub const SOCKET: Token = Token(1);

    pub fn new() -> io::Result<(Sleeper, Bell)> {
        let poll = Poll::new()?;
        let bell = Bell(Arc::new(Waker::new(poll.registry(), Token(0))?));
        Ok((Sleeper { poll, events: Events::with_capacity(8) }, bell))
    }

    pub fn registry(&self) -> &Registry {
        self.poll.registry()
    }

    /// Until a socket has something, the bell rings, or the time is up.
    pub fn sleep(&mut self, at_most: Option<Duration>) {
        // The only error is an interrupting signal, and then the caller goes round again.
        let _ = self.poll.poll(&mut self.events, at_most);
    }
}

pub struct Pipe<T> {
    sender: Sender<T>,
    bell: Bell,
}

impl<T> Pipe<T> {
    pub fn to(bell: Bell) -> (Pipe<T>, Receiver<T>) {
        let (sender, receiver) = unbounded();
        (Pipe { sender, bell }, receiver)
    }

    /// Does nothing once the other thread has ended.
    pub fn send(&self, item: T) {
        if self.sender.send(item).is_ok() {
            self.bell.ring();
        }
    }
}

impl<T> Clone for Pipe<T> {
    fn clone(&self) -> Pipe<T> {
        Pipe { sender: self.sender.clone(), bell: self.bell.clone() }
    }
}
