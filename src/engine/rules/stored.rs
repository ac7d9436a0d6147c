//! Rules as named values in a file, and as bare numbers on the wire. Reading checks every range,
//! so a [`Rules`] from outside never holds an absurd value.

use super::{Kind, Rule, Rules};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;

impl Serialize for Rules {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.collect_seq(Rule::all().iter().map(|rule| rule.get(self)));
        }
        let mut map = serializer.serialize_map(None)?;
        for rule in Rule::all() {
            let value = rule.get(self);
            match rule.kind {
                Kind::Number { zero: Some(word), .. } if value == 0 => map.serialize_entry(rule.key, word)?,
                Kind::Number { .. } => map.serialize_entry(rule.key, &value)?,
                Kind::Switch => map.serialize_entry(rule.key, &(value != 0))?,
                Kind::Choice(words) => map.serialize_entry(rule.key, words[value as usize])?,
            }
        }
        map.end()
    }
}

impl<'de> Deserialize<'de> for Rules {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
        if deserializer.is_human_readable() {
            return deserializer.deserialize_map(RulesVisitor { rules: Rules::default() });
        }
        let values = Vec::<u32>::deserialize(deserializer)?;
        if values.len() != Rule::all().len() {
            return Err(de::Error::invalid_length(values.len(), &"a value for each rule"));
        }
        let mut rules = Rules::blank();
        for (rule, value) in Rule::all().iter().zip(values) {
            rule.set(&mut rules, RuleValueVisitor { rule }.visit_i64(value.into())?);
        }
        Ok(rules)
    }
}

/// Reads named values over a set of rules. Keys of a later release are passed over.
pub(super) struct RulesVisitor {
    pub rules: Rules,
}

impl<'de> Visitor<'de> for RulesVisitor {
    type Value = Rules;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table of rules")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<Rules, M::Error> {
        while let Some(key) = map.next_key::<String>()? {
            match Rule::keyed(&key) {
                Some(rule) => rule.set(&mut self.rules, map.next_value_seed(RuleValueVisitor { rule })?),
                None => {
                    map.next_value::<IgnoredAny>()?;
                }
            }
        }
        Ok(self.rules)
    }
}

/// Reads the value of one rule, in any form that a person might type, and checks its range.
struct RuleValueVisitor<'a> {
    rule: &'a Rule,
}

impl<'de> DeserializeSeed<'de> for RuleValueVisitor<'_> {
    type Value = u32;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u32, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl Visitor<'_> for RuleValueVisitor<'_> {
    type Value = u32;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} to be {}", self.rule.key, self.rule.kind)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<u32, E> {
        self.visit_i64(value.try_into().unwrap_or(i64::MAX))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<u32, E> {
        let allowed = u32::try_from(number).ok().filter(|&value| self.rule.kind.allows(value));
        allowed.ok_or_else(|| E::invalid_value(de::Unexpected::Signed(number), &self))
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<u32, E> {
        if number.fract() == 0.0 {
            self.visit_i64(number as i64)
        } else {
            Err(E::invalid_value(de::Unexpected::Float(number), &self))
        }
    }

    fn visit_bool<E: de::Error>(self, on: bool) -> Result<u32, E> {
        match self.rule.kind {
            Kind::Switch => Ok(on.into()),
            _ => Err(E::invalid_type(de::Unexpected::Bool(on), &self)),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<u32, E> {
        let words = match &self.rule.kind {
            Kind::Number { zero, .. } => zero.as_slice(),
            Kind::Switch => &["false", "true"],
            Kind::Choice(words) => words,
        };
        if let Some(index) = words.iter().position(|word| word.eq_ignore_ascii_case(text.trim())) {
            return Ok(index as u32);
        }
        match text.trim().parse() {
            Ok(number) => self.visit_i64(number),
            Err(_) => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }
}
