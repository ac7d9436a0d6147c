//! The rules, played on the real engine.

mod bots;
mod crashes;
mod driving;
mod exactness;
mod fighting;
mod golden;
mod handling;
mod power_ups;
mod racing;
mod scoring;
mod stage;
mod starts;
