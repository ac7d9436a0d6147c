//! The rules, played on the real engine.

mod bots;
mod crashes;
mod exactness;
mod handling;
mod power_ups;
mod scoring;
mod stage;
mod starts;
