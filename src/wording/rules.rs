//! The labels, help and values of the rules, and why a set of rules cannot be played.

use super::items::{power_up_effect, power_up_name};
use crate::engine::rules::{Group, Kind, Rule, RuleId, Unplayable};

pub fn rule_label(rule: &Rule) -> &'static str {
    text_of(rule.id).label
}

/// The explanation that a rule's tooltip shows.
pub fn rule_help(rule: &Rule) -> &'static str {
    text_of(rule.id).help
}

/// A value of `rule` with its unit, such as "6 px", "auto" or "yes".
pub fn rule_value(rule: &Rule, value: u32) -> String {
    let unit = text_of(rule.id).unit;
    match rule.kind {
        Kind::Number { zero: Some(word), .. } if value == 0 => word.into(),
        Kind::Number { .. } if unit.starts_with(['°', '%']) => format!("{value}{unit}"),
        Kind::Number { .. } => format!("{value} {unit}"),
        Kind::Switch if value == 0 => "no".into(),
        Kind::Switch => "yes".into(),
        Kind::Choice(words) => words[value as usize].into(),
    }
}

pub fn rule_group_title(group: Group) -> &'static str {
    match group {
        Group::Race => "Race",
        Group::Fight => "Fight",
        Group::Game => "Game",
        Group::Field => "Field",
        Group::Worms => "Worms",
        Group::PowerUps => "Power-ups",
    }
}

/// Why a set of rules cannot be played, and what to change.
pub fn unplayable(cause: &Unplayable) -> String {
    match cause {
        Unplayable::SpeedsCrossed { min_px_s, max_px_s } => {
            format!("The minimum speed ({min_px_s} px/s) is above the maximum speed ({max_px_s} px/s).")
        }
        Unplayable::FieldTooSmall { run_px } => format!(
            "At the minimum speed a worm covers {run_px} px in its first 2 seconds, and would hit a wall. \
             Lower the minimum speed, or enlarge the field or the start area."
        ),
        Unplayable::StartAreaTooSmall { worms, room_for } => format!(
            "The start area has room for {room_for} of the {worms} worms. \
             Enlarge the start area or the field, or make the worms thinner or slower."
        ),
        Unplayable::NoMap => "These rules need a map, and none is chosen.".into(),
    }
}

struct RuleText {
    label: &'static str,
    /// Empty unless the rule is a number.
    unit: &'static str,
    help: &'static str,
}

fn text_of(id: RuleId) -> RuleText {
    let number = |label, unit, help| RuleText { label, unit, help };
    let plain = |label, help| RuleText { label, unit: "", help };
    match id {
        RuleId::Mode => plain("Mode", "What is played."),
        RuleId::TargetScore => {
            number("Target score", "points", "The score that wins the game. Auto is 10 for each opponent.")
        }
        RuleId::SingleRound => plain("Single round", "The game ends after one round, whatever the score."),
        RuleId::Teams => number("Teams", "teams", "A team scores and wins together."),
        RuleId::Countdown => number("Countdown", "s", "The time to find your worm before a round."),
        RuleId::PlayerLimit => number("Player limit", "players", "How many players the room takes, bots included."),
        RuleId::LatecomersPlay => plain(
            "Latecomers play",
            "Whoever gets ready during a game plays from its next round, or in an arena at once.",
        ),
        RuleId::AnyonePauses => {
            plain("Anyone may pause", "Every player may pause and resume, not only the gamemaster.")
        }
        RuleId::FieldWidth => {
            number("Field size", "px", "The width of the 16:9 field. Auto grows with the number of worms.")
        }
        RuleId::StartArea => {
            number("Start area", "%", "Worms start within this share of the field's width and height.")
        }
        RuleId::WallsCloseAfter => {
            number("Walls close in after", "s", "From then on the walls move in, so that no round stalls.")
        }
        RuleId::GameSpeed => number("Game speed", "%", "Plays everything faster or slower; curves keep their shape."),
        RuleId::WormWidth => number("Worm width", "px", "The thickness of a worm and its trail."),
        RuleId::Gaps => plain("Gaps", "Trails have random gaps to slip through."),
        RuleId::MinSpeed => number("Minimum speed", "px/s", "Worms start at this speed, and cannot brake below it."),
        RuleId::MaxSpeed => number(
            "Maximum speed",
            "px/s",
            "Gas works up to this speed. At the minimum speed, the game needs two keys only.",
        ),
        RuleId::AccelerationStyle => plain(
            "Acceleration style",
            "Continuous: gas and brake act while held. Quantum: each press is one speed step.",
        ),
        RuleId::Acceleration => {
            number("Acceleration", "px/s²", "How quickly continuous gas and brake change the speed.")
        }
        RuleId::SpeedStep => number("Speed step", "px/s", "What one press of quantum gas or brake changes."),
        RuleId::SteeringStyle => plain(
            "Steering style",
            "Continuous: a worm turns while the key is held. Quantum: each press is one turn step.",
        ),
        RuleId::TurnRate => {
            number("Turn rate", "°/s", "How quickly continuous steering turns. Braking tightens the curve.")
        }
        RuleId::TurnStep => {
            number("Turn step", "°", "What one press of quantum steering turns. 90 gives light cycles.")
        }
        RuleId::PowerUpEvery => number("A power-up every", "s", "The average time between power-ups."),
        RuleId::Laps => number("Laps", "laps", "The length of each race."),
        RuleId::ShotsPerLap => {
            number("Shots", "a lap", "Each lap fills your supply up to this. A hit spins a worm out.")
        }
        RuleId::OilPerLap => {
            number("Oil slicks", "a lap", "Each lap fills your supply up to this. Whoever drives over one skids.")
        }
        RuleId::FinishWithin => number("Time to finish", "s", "How long the others have once the winner is home."),
        RuleId::KillsToWin => number("Kills to win", "kills", "For a worm, or for a team together."),
        RuleId::TimeLimit => number("Time limit", "min", "Whoever leads then wins. A tie plays on for up to a minute."),
        RuleId::PickUpsEvery => number("Pick-ups return after", "s", "How long a pad stays empty."),
        RuleId::Frequency(power_up) => plain(power_up_name(power_up), power_up_effect(power_up)),
    }
}
