//! One file for each thing that fills the window, and for their larger parts.
//!
//! A screen reads the state and returns intents through [`ScreenEnv`]. It may keep its own camera, scroll
//! position or half-typed text. It never changes the settings, touches a file or sends anything.

mod banners;
mod camera_controls;
mod chat;
mod connecting;
mod env;
mod game_settings;
mod instant_replay;
mod join_requests;
mod map_picker;
mod player_list;
mod podium;
mod replay;
mod replay_timeline;
mod results;
mod room_list;
mod round;
mod rule_rows;
mod rules_editor;
mod stats;
mod title;
mod top_bar;

pub use banners::toast;
pub use connecting::connecting;
pub use env::ScreenEnv;
pub use game_settings::{RoomForms, game_settings};
pub use join_requests::join_requests;
pub use replay::ReplayScreen;
pub use results::ResultsScreen;
pub use room_list::room_list;
pub use round::{PauseButton, RoundScreen};
pub use stats::StatsOverlay;
pub use title::TitleScreen;
pub use top_bar::{copyable_address, top_bar};
