//! A blocking connection to a server, on which one request is made at a time.

use crate::cli::CliError;
use crate::net::address::Address;
use crate::net::client::{ClientEvent, ClientState, Status};
use crate::net::protocol::{AdminReply, AdminRequest, DirectoryRequest, EntryRequest, Password, Request};
use crate::net::transport::{ClientOptions, ClientThread, Destination, Fingerprint};
use crate::text::Name;
use crate::wording;
use std::sync::Arc;
use std::time::{Duration, Instant};

const ANSWER_WITHIN: Duration = Duration::from_secs(15);

/// A client that stays outside every room, and the latest state that it has reported.
pub struct AdminConnection {
    client: ClientThread,
    state: ClientState,
}

impl AdminConnection {
    /// Connects, and waits until the server is ready for requests.
    pub fn open(address: &Address) -> Result<AdminConnection, CliError> {
        // A client reports its state only if it has a callback.
        let options = ClientOptions { on_events: Some(Box::new(|| {})), ..ClientOptions::default() };
        let client = ClientThread::start(Destination::Remote(address.clone()), EntryRequest::Browse(None), options)?;
        let mut connection = AdminConnection { client, state: ClientState::default() };
        connection.wait_for(|state| (state.status == Status::Outside).then_some(()))?;
        Ok(connection)
    }

    pub fn server_key(&self) -> Option<Fingerprint> {
        self.client.fingerprint()
    }

    pub fn log_in(&mut self, name: Name, password: Password) -> Result<(), CliError> {
        self.client.send(Request::Directory(DirectoryRequest::LogIn { name, password }));
        self.wait_for(|state| state.directory.account.clone())?;
        Ok(())
    }

    /// Sends the connection's one admin request, and waits for the reply.
    pub fn request(&mut self, request: AdminRequest) -> Result<Arc<AdminReply>, CliError> {
        self.client.send(Request::Directory(DirectoryRequest::Admin(request)));
        self.wait_for(|state| state.directory.reply.clone())
    }

    /// Waits until `find` finds something in the client's state. Any refusal ends the wait.
    fn wait_for<T>(&mut self, find: impl Fn(&ClientState) -> Option<T>) -> Result<T, CliError> {
        let deadline = Instant::now() + ANSWER_WITHIN;
        loop {
            if let Some(found) = find(&self.state) {
                return Ok(found);
            }
            match self.client.events().recv_deadline(deadline) {
                Ok(ClientEvent::StateChanged(state)) => self.state = *state,
                Ok(ClientEvent::Refused(refusal)) => return Err(wording::refusal(&refusal).into()),
                Ok(_) => {}
                Err(_) => {
                    let ending = self.client.ending().ok_or("The server did not answer the request.")?;
                    return Err(wording::ending(&ending, self.client.address()).into());
                }
            }
        }
    }
}
