//! Each window, worked by its labels with no display, against real servers on loopback.

mod arena;
mod circuit;
mod driver;
mod lobby;
mod my_settings;
mod playing;
mod replays;
mod rooms;
mod settings_file;
