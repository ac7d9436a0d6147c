//! Named sets of rules.

use super::stored::RulesVisitor;
use super::{Rule, Rules};
use crate::engine::core::Mode;
use serde::Deserializer;
use std::sync::LazyLock;

/// A set of rules with a name, as read from a TOML file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Preset {
    pub name: String,
    /// The file's first line of comment.
    pub about: String,
    pub rules: Rules,
}

/// The name and text of each shipped preset. The first gives every rule; the others give what differs from it.
const SHIPPED: [(&str, &str); 8] = [
    ("classic", include_str!("../../../settings/classic.toml")),
    ("kurve", include_str!("../../../settings/kurve.toml")),
    ("party", include_str!("../../../settings/party.toml")),
    ("cycles", include_str!("../../../settings/cycles.toml")),
    ("circuit", include_str!("../../../settings/circuit.toml")),
    ("pure", include_str!("../../../settings/pure.toml")),
    ("arena", include_str!("../../../settings/arena.toml")),
    ("squads", include_str!("../../../settings/squads.toml")),
];

impl Preset {
    /// The presets that come with the game, Classic first.
    pub fn shipped() -> &'static [Preset] {
        static PRESETS: LazyLock<[Preset; SHIPPED.len()]> = LazyLock::new(|| {
            let read = |(name, text), base| Preset::read_over(base, name, text).expect("shipped presets are valid");
            let classic = read(SHIPPED[0], Rules::blank()).rules;
            SHIPPED.map(|file| read(file, classic))
        });
        &*PRESETS
    }

    /// The preset that a mode starts with.
    pub fn first_of(mode: Mode) -> &'static Preset {
        Preset::shipped().iter().find(|preset| preset.rules.mode == mode).expect("each mode has a preset")
    }

    /// Finds the shipped preset of that name, ignoring letter case.
    pub fn named(name: &str) -> Option<&'static Preset> {
        Preset::shipped().iter().find(|preset| preset.name.eq_ignore_ascii_case(name))
    }

    /// Reads a preset's TOML. A rule that it leaves out is as in Classic.
    pub fn read(name: &str, text: &str) -> Result<Preset, toml_edit::de::Error> {
        // A mistyped rule would silently play as Classic.
        let document = text.parse::<toml_edit::DocumentMut>()?;
        match document.iter().find(|(key, _)| Rule::keyed(key).is_none()) {
            Some((key, _)) => Err(serde::de::Error::custom(format!("there is no rule {key:?}"))),
            None => Preset::read_over(Rules::default(), name, text),
        }
    }

    fn read_over(base: Rules, name: &str, text: &str) -> Result<Preset, toml_edit::de::Error> {
        let rules = toml_edit::de::Deserializer::parse(text)?.deserialize_map(RulesVisitor { rules: base })?;
        let comment = text.lines().next().and_then(|line| line.split_once('#')).map(|(_, about)| about.trim());
        Ok(Preset { name: name.to_owned(), about: comment.unwrap_or_default().to_owned(), rules })
    }
}

#[cfg(test)]
mod tests {
    use super::super::Style;
    use super::*;

    #[test]
    fn classic_gives_every_rule_and_no_preset_has_a_stray_key() {
        let keys = |text: &str| -> Vec<String> {
            text.parse::<toml_edit::DocumentMut>().unwrap().iter().map(|(key, _)| key.to_owned()).collect()
        };
        let all: Vec<_> = Rule::all().iter().map(|rule| rule.key.to_owned()).collect();
        assert_eq!(keys(SHIPPED[0].1).len(), all.len());
        assert!(SHIPPED.iter().flat_map(|(_, text)| keys(text)).all(|key| all.contains(&key)));
    }

    #[test]
    fn each_mode_has_a_preset() {
        assert!(Mode::ALL.iter().all(|&mode| Preset::shipped().iter().any(|preset| preset.rules.mode == mode)));
    }

    #[test]
    fn values_read_as_people_type_them() {
        let text = "\u{feff}# Mine\r\nSteering_Style = ' Quantum'\r\nworm_width_px = 8.0\r\nteams = '2'\r\n";
        let preset = Preset::read("mine", text).unwrap();
        let expected = Rules { steering_style: Style::Quantum, worm_width_px: 8, teams: 2, ..Rules::default() };
        assert_eq!((preset.about.as_str(), preset.rules), ("Mine", expected));
    }

    #[test]
    fn a_value_out_of_range_is_refused_with_its_line_and_range() {
        let message = Preset::read("mine", "gaps = true\nworm_width_px = 25").unwrap_err().to_string();
        assert!(message.contains("line 2") && message.contains("from 2 to 24"), "{message}");
        assert!(Preset::read("mine", "gasp = true").unwrap_err().to_string().contains("no rule \"gasp\""));
    }
}
