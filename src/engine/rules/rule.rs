//! The description of one rule, which lets the window and the files treat all rules alike.

use super::table::{Frequency, RuleId, Rules, TABLE, choice};
use crate::engine::core::{Mode, PowerUp};
use std::fmt;
use std::sync::LazyLock;
use strum::{VariantArray, VariantNames};

/// The heading that a rule is shown under. Groups are shown in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Race,
    Fight,
    Game,
    Field,
    Worms,
    PowerUps,
}

/// The values that a rule can have. Each value is handled as a number.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A number in `min..=max`. If there is a `zero` word, 0 is allowed too, and files store it as that word.
    Number { min: u32, max: u32, zero: Option<&'static str> },
    /// 0 for off, or 1 for on.
    Switch,
    /// An index into the words that files store.
    Choice(&'static [&'static str]),
}

impl Kind {
    pub fn allows(self, value: u32) -> bool {
        match self {
            Kind::Number { min, max, zero } => (min..=max).contains(&value) || (value == 0 && zero.is_some()),
            Kind::Switch => value <= 1,
            Kind::Choice(words) => (value as usize) < words.len(),
        }
    }
}

/// Says what a file may hold for a rule of this kind, for the parser's error messages.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Kind::Number { min, max, zero: None } => write!(f, "a whole number from {min} to {max}"),
            Kind::Number { min, max, zero: Some(word) } => {
                write!(f, "a whole number from {min} to {max}, or \"{word}\"")
            }
            Kind::Switch => write!(f, "true or false"),
            Kind::Choice(words) => write!(f, "one of \"{}\"", words.join("\", \"")),
        }
    }
}

/// One thing that the gamemaster can set.
#[derive(Clone, Copy)]
pub struct Rule {
    pub id: RuleId,
    /// The rule's name in files.
    pub key: &'static str,
    /// The modes that the rule applies to.
    pub modes: &'static [Mode],
    pub group: Group,
    pub kind: Kind,
}

impl Rule {
    /// Every rule, in the order that the wire sends them.
    pub fn all() -> &'static [Rule] {
        static ALL: LazyLock<Vec<Rule>> = LazyLock::new(|| {
            let frequencies = PowerUp::ALL.map(|power_up| Rule {
                id: RuleId::Frequency(power_up),
                key: power_up.info().key,
                modes: &[Mode::Survival],
                group: Group::PowerUps,
                kind: choice::<Frequency>(),
            });
            TABLE.iter().copied().chain(frequencies).collect()
        });
        &ALL
    }

    /// Finds the rule with that key, ignoring letter case.
    pub fn keyed(key: &str) -> Option<&'static Rule> {
        Rule::all().iter().find(|rule| rule.key.eq_ignore_ascii_case(key))
    }

    /// Whether the rule changes how a round plays, unlike those about scores and the room.
    pub fn affects_play(&self) -> bool {
        self.group != Group::Game || self.id == RuleId::Mode
    }

    /// The power-up whose frequency this rule sets, if it is such a rule.
    pub fn power_up(&self) -> Option<PowerUp> {
        if let RuleId::Frequency(power_up) = self.id { Some(power_up) } else { None }
    }

    pub fn get(&self, rules: &Rules) -> u32 {
        rules.number(self.id)
    }

    /// Panics unless the rule's kind allows `value`.
    pub fn set(&self, rules: &mut Rules, value: u32) {
        assert!(self.kind.allows(value), "{value} is no value for {}", self.key);
        rules.set_number(self.id, value);
    }
}

/// Converts a field of [`Rules`] to and from the number that its [`Kind`] describes.
pub(super) trait RuleValue {
    fn to_number(self) -> u32;
    fn from_number(number: u32) -> Self;
}

impl RuleValue for u32 {
    fn to_number(self) -> u32 {
        self
    }

    fn from_number(number: u32) -> u32 {
        number
    }
}

impl RuleValue for bool {
    fn to_number(self) -> u32 {
        self.into()
    }

    fn from_number(number: u32) -> bool {
        number != 0
    }
}

/// An enum that is the value of a rule. Files store its variants' names, and the wire their positions.
pub(super) trait Choice: Copy + PartialEq + VariantArray + VariantNames {}

impl<T: Choice> RuleValue for T {
    fn to_number(self) -> u32 {
        <T as VariantArray>::VARIANTS.iter().take_while(|&&variant| variant != self).count() as u32
    }

    fn from_number(number: u32) -> T {
        <T as VariantArray>::VARIANTS[number as usize]
    }
}
