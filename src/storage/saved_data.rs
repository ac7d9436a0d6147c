//! All that settings.toml holds.

use super::{Records, Settings, TrustedKeys};
use serde::{Deserialize, Serialize};

/// The three things that share the file. Their keys lie side by side at its top level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedData {
    #[serde(flatten)]
    pub settings: Settings,
    #[serde(flatten)]
    pub records: Records,
    #[serde(flatten)]
    pub trusted_keys: TrustedKeys,
}

impl SavedData {
    pub fn to_toml(&self) -> String {
        toml_edit::ser::to_string_pretty(self).expect("it is plain data")
    }

    /// Adds the addresses and the better times that another running copy has saved as `on_disk`, since
    /// this copy read or saved `before`.
    pub(super) fn add_changes_from(&mut self, on_disk: &SavedData, before: &SavedData) {
        self.settings.add_recent_addresses_from(&on_disk.settings, &before.settings);
        self.records.take_better_from(&on_disk.records);
    }
}
