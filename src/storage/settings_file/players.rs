//! Saves changes to `[[more_players]]` one player at a time, so that two running copies keep each other's players.

use crate::storage::{LocalPlayer, Settings, file};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table};

pub const KEY: &str = "more_players";

/// Makes the changes from `before` to `after` in `document`, which holds the players of `on_disk`.
pub fn merge(document: &mut DocumentMut, on_disk: &Settings, before: &Settings, after: &Settings) {
    if before.more_players() == after.more_players() {
        return;
    }
    let old_tables = tables_of(before);
    let new_tables = tables_of(after);
    let mut tables: Vec<Option<Table>> = match document.remove(KEY).map(Item::into_array_of_tables) {
        Some(Ok(tables)) => tables.into_iter().map(Some).collect(),
        _ => tables_of(on_disk).iter().map(|table| Some(file::without_position(table))).collect(),
    };

    let places_on_disk = same_players(before.more_players(), on_disk.more_players());
    let places_after = same_players(before.more_players(), after.more_players());
    let mut is_saved = vec![false; new_tables.len()];
    for (old_index, (&index_on_disk, &index_after)) in places_on_disk.iter().zip(&places_after).enumerate() {
        match (index_on_disk, index_after) {
            (Some(index_on_disk), None) => tables[index_on_disk] = None,
            (Some(index_on_disk), Some(index_after)) => {
                let table = tables[index_on_disk].get_or_insert_default();
                file::merge(table, Some(&old_tables[old_index]), &new_tables[index_after]);
                // A player without a nickname is named by their place, which may now change.
                table.entry("nickname").or_insert_with(|| new_tables[index_after]["nickname"].clone());
                is_saved[index_after] = true;
            }
            // The other copy removed the player, who comes back only if we have changed them since.
            (None, Some(index_after)) => {
                is_saved[index_after] = before.more_players()[old_index] == after.more_players()[index_after]
            }
            (None, None) => {}
        }
    }

    let mut tables: Vec<Table> = tables.into_iter().flatten().collect();
    for (table, _) in new_tables.iter().zip(is_saved).filter(|&(_, is_saved)| !is_saved) {
        tables.push(file::without_position(table));
    }
    if !tables.is_empty() {
        document.insert(KEY, Item::ArrayOfTables(ArrayOfTables::from_iter(tables)));
    }
}

fn tables_of(settings: &Settings) -> Vec<Table> {
    let text = toml_edit::ser::to_string_pretty(settings).expect("it is plain data");
    let mut document: DocumentMut = text.parse().expect("it was just written");
    let tables = document.remove(KEY).and_then(|players| players.into_array_of_tables().ok());
    tables.into_iter().flatten().collect()
}

/// Finds each of the `earlier` players among the `later` ones. A player is known again by
/// their keys and nickname, or failing that by either one.
fn same_players(earlier: &[LocalPlayer], later: &[LocalPlayer]) -> Vec<Option<usize>> {
    let comparisons: [fn(&LocalPlayer, &LocalPlayer) -> bool; 3] =
        [|a, b| a.keys == b.keys && a.nickname == b.nickname, |a, b| a.keys == b.keys, |a, b| a.nickname == b.nickname];
    let mut places = vec![None; earlier.len()];
    for is_same in comparisons {
        for (index, player) in earlier.iter().enumerate() {
            if places[index].is_none() {
                places[index] =
                    (0..later.len()).find(|&place| !places.contains(&Some(place)) && is_same(player, &later[place]));
            }
        }
    }
    places
}
