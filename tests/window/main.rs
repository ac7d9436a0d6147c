//! Each window, worked by its labels with no display, against real servers on loopback.

mod driver;
mod fighting;
mod lobby;
mod my_settings;
mod playing;
mod racing;
mod replays;
mod rooms;
mod stored;
