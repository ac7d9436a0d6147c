//! The rules, played on the real engine.

mod arena;
mod bots;
mod circuit;
mod crashes;
mod driving;
mod exactness;
mod golden;
mod helpers;
mod power_ups;
mod scoring;
mod starts;
mod steering;
