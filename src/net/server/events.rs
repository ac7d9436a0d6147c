//! What a server tells its operator.

use crate::net::protocol::{AdminRequest, News, Refusal, RoomId};
use crate::text::Name;

/// Something for the server's log. `wording::server_event` gives its sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum ServerEvent {
    /// A room has told its members some news. Chat is never reported.
    RoomNews {
        room: Name,
        news: News,
    },
    RoomClosed {
        id: RoomId,
        name: Name,
    },
    /// An admin has asked for a change, which was made unless there is a refusal.
    AdminRequest {
        admin: Name,
        request: AdminRequest,
        refusal: Option<Refusal>,
    },
    WrongPassword {
        account: Name,
    },
    /// How long after they were due the ticks had been sent. The server thread reports this once, as it ends.
    TickLateness {
        median_ms: f32,
        p99_ms: f32,
    },
}

/// A function that is called on the server thread with each event. It must not block.
pub type ServerEventListener = Box<dyn Fn(&ServerEvent) + Send>;
