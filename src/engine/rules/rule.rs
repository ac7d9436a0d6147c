//! The description of one rule, and the macros that declare them.

use super::{Frequency, Mode, PowerUp, Rules};
use std::sync::LazyLock;

/// In the order that they are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Race,
    Fight,
    Game,
    Field,
    Worms,
    PowerUps,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Number { min: u32, max: u32, unit: &'static str, zero: Option<&'static str> },
    Switch,
    Choice(&'static [&'static str]),
}

impl Kind {
    pub fn allows(self, value: u32) -> bool {
        match self {
            Kind::Number { min, max, zero, .. } => (min..=max).contains(&value) || (value == 0 && zero.is_some()),
            Kind::Switch => value <= 1,
            Kind::Choice(words) => (value as usize) < words.len(),
        }
    }
}

/// What may be written for a rule of this kind.
impl std::fmt::Display for Kind {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Kind::Number { min, max, zero, .. } => {
                write!(f, "a whole number from {min} to {max}")?;
                zero.map_or(Ok(()), |word| write!(f, ", or \"{word}\""))
            }
            Kind::Switch => write!(f, "true or false"),
            Kind::Choice(words) => write!(f, "one of \"{}\"", words.join("\", \"")),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Field { get: fn(&Rules) -> u32, set: fn(&mut Rules, u32) },
    FrequencyOf(PowerUp),
}

#[derive(Clone, Copy)]
pub struct Rule {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub modes: &'static [Mode],
    pub group: Group,
    pub kind: Kind,
    pub(super) place: Place,
}

impl Rule {
    pub fn all() -> &'static [Rule] {
        static ALL: LazyLock<Vec<Rule>> = LazyLock::new(|| {
            let frequencies = PowerUp::ALL.map(|power_up| Rule {
                key: power_up.about().key,
                label: power_up.about().name,
                help: power_up.about().effect,
                modes: &[Mode::Survival],
                group: Group::PowerUps,
                kind: Frequency::KIND,
                place: Place::FrequencyOf(power_up),
            });
            Rules::FIELDS.iter().copied().chain(frequencies).collect()
        });
        &ALL
    }

    pub fn keyed(key: &str) -> Option<&'static Rule> {
        Rule::all().iter().find(|rule| rule.key.eq_ignore_ascii_case(key))
    }

    /// False for those about scores and the room.
    pub fn affects_play(&self) -> bool {
        self.group != Group::Game || self.key == "mode"
    }

    pub fn power_up(&self) -> Option<PowerUp> {
        match self.place {
            Place::Field { .. } => None,
            Place::FrequencyOf(power_up) => Some(power_up),
        }
    }

    pub fn get(&self, rules: &Rules) -> u32 {
        match self.place {
            Place::Field { get, .. } => get(rules),
            Place::FrequencyOf(power_up) => rules.frequencies[power_up as usize].to_number(),
        }
    }

    pub fn set(&self, rules: &mut Rules, value: u32) {
        assert!(self.kind.allows(value), "{value} is no value for {}", self.key);
        match self.place {
            Place::Field { set, .. } => set(rules, value),
            Place::FrequencyOf(power_up) => rules.frequencies[power_up as usize] = Frequency::from_number(value),
        }
    }
}

/// Lets every rule be handled as a number that its [`Kind`] allows.
pub(in crate::engine) trait Value {
    fn to_number(self) -> u32;
    fn from_number(number: u32) -> Self;
}

impl Value for u32 {
    fn to_number(self) -> u32 {
        self
    }
    fn from_number(number: u32) -> u32 {
        number
    }
}

impl Value for bool {
    fn to_number(self) -> u32 {
        self.into()
    }
    fn from_number(number: u32) -> bool {
        number != 0
    }
}

macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name { $($variant),* }

        impl $name {
            pub(in crate::engine) const KIND: $crate::engine::rules::Kind = $crate::engine::rules::Kind::Choice(&[$($word),*]);
        }

        impl $crate::engine::rules::Value for $name {
            fn to_number(self) -> u32 {
                self as u32
            }
            fn from_number(number: u32) -> $name {
                [$($name::$variant),*][number as usize]
            }
        }
    };
}

macro_rules! rules {
    ($($modes:ident $group:ident: $key:ident: $type:ty = $kind:expr, $label:literal, $help:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Rules {
            $(#[doc = $help] pub $key: $type,)*
            /// In the order of [`PowerUp::ALL`].
            pub frequencies: [Frequency; PowerUp::ALL.len()],
        }

        impl Rules {
            const FIELDS: &[Rule] = &[$(Rule {
                key: stringify!($key),
                label: $label,
                help: $help,
                modes: $modes,
                group: Group::$group,
                kind: $kind,
                place: rule::Place::Field {
                    get: |rules| rules.$key.to_number(),
                    set: |rules, value| rules.$key = Value::from_number(value),
                },
            }),*];

            /// Not playable: something for a complete list of values to fill in.
            fn blank() -> Rules {
                Rules { $($key: Value::from_number(0),)* frequencies: [Frequency::Off; PowerUp::ALL.len()] }
            }
        }
    };
}

pub(in crate::engine) use {choice, rules};
