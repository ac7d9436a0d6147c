//! Every file that the game keeps between runs, for the window and the dedicated server alike.
//! Replays and maps have their own modules; `folders` says where all of them are.

pub mod file;
mod folders;
mod key_bindings;
pub mod own_key;
pub mod presets;
mod records;
mod rejoin_ticket;
mod saved_data;
mod server_file;
pub mod server_lists;
mod settings;
mod settings_file;
mod store;
mod trusted_keys;

pub use folders::{
    data_folder, default_folder, ghosts_folder, map_cache_folder, maps_folder, pictures_folder, replay_folder,
};
pub use key_bindings::{Binding, Control, KeyMap};
pub use records::Records;
pub use rejoin_ticket::{HeldSeat, RejoinTicket, TicketFile};
pub use saved_data::SavedData;
pub use server_file::{RoomDefaults, ServerFile};
pub use settings::{LocalPlayer, Percent, Settings};
pub use settings_file::SettingsFile;
pub use store::Store;
pub use trusted_keys::{KeyTrust, TrustedKeys};
