//! Holds the content of settings.toml while the game runs, and saves each change.

use super::{Records, SavedData, Settings, SettingsFile, TrustedKeys, default_folder, file};
use crate::disk;
use crate::saver::Saver;
use crossbeam_channel::Receiver;
use std::io;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "settings.toml";
/// A new file starts as this, comments included.
const TEMPLATE: &str = include_str!("../../settings/defaults.toml");

/// The settings, records and trusted keys in force. [`Store::commit`] saves changes on another thread,
/// so that a slow disk never holds up a frame. Dropping the store waits for that thread.
pub struct Store {
    data: SavedData,
    /// The data as it was at the last commit.
    committed: SavedData,
    folder: PathBuf,
    load_fault: Option<String>,
    value_faults: Vec<String>,
    /// None if the file cannot be read, since saving would then overwrite it.
    saver: Option<Saver<SavedData>>,
    save_faults: Receiver<String>,
}

impl Store {
    /// If the file cannot be read, the defaults are in force and the file is left alone.
    pub fn open(folder: &Path) -> Store {
        remove_temporary_files(folder);
        let path = folder.join(FILE_NAME);
        let (report, save_faults) = crossbeam_channel::bounded(1);
        let defaults = SavedData::default();
        let mut store = Store {
            data: defaults.clone(),
            committed: defaults,
            folder: folder.to_owned(),
            load_fault: None,
            value_faults: Vec::new(),
            saver: None,
            save_faults,
        };
        let file = match load(&path) {
            Ok(file) => file,
            Err(fault) => {
                store.load_fault = Some(format!("{} cannot be read, and is left as it is.\n{fault}", path.display()));
                return store;
            }
        };
        for key in file.unknown_keys() {
            log::warn!("{} has the unknown key {key:?}", path.display());
        }

        let saver = start_saver(path, file.data.clone(), move |fault| _ = report.try_send(fault));
        if !file.has_nickname() {
            saver.save(file.data.clone());
        }
        store.saver = Some(saver);
        store.committed = file.data.clone();
        store.data = file.data;
        store.value_faults = file.faults;
        store
    }

    pub fn data(&self) -> &SavedData {
        &self.data
    }

    pub fn settings(&self) -> &Settings {
        &self.data.settings
    }

    pub fn settings_mut(&mut self) -> &mut Settings {
        &mut self.data.settings
    }

    pub fn records_mut(&mut self) -> &mut Records {
        &mut self.data.records
    }

    pub fn trusted_keys_mut(&mut self) -> &mut TrustedKeys {
        &mut self.data.trusted_keys
    }

    /// The config folder.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    /// Why the whole file cannot be read, if it cannot.
    pub fn load_fault(&self) -> Option<&str> {
        self.load_fault.as_deref()
    }

    /// What is wrong with single values in the file, if anything is. The other values are in force.
    pub fn value_faults(&self) -> Option<String> {
        if self.value_faults.is_empty() {
            return None;
        }
        let faults = self.value_faults.join("\n");
        Some(format!(
            "Some lines of {} need mending. Everything else in it is in force.\n{faults}",
            self.path().display()
        ))
    }

    /// A failure to save is reported once, however long it lasts.
    pub fn poll_save_fault(&self) -> Option<String> {
        self.save_faults.try_recv().ok()
    }

    /// Saves whatever has changed since the last commit. If anything has, returns the settings as they were then.
    pub fn commit(&mut self) -> Option<Settings> {
        if self.data == self.committed {
            return None;
        }
        if let Some(saver) = &self.saver {
            saver.save(self.data.clone());
        }
        Some(std::mem::replace(&mut self.committed, self.data.clone()).settings)
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.commit();
    }
}

fn remove_temporary_files(folder: &Path) {
    disk::remove_abandoned_drafts(folder);
    // Earlier releases gave their drafts a name that other programs use too, so only our own folder is cleared of those.
    if default_folder().as_deref() == Some(folder) {
        disk::remove_old_files(folder, |name| name.strip_prefix(".tmp").is_some_and(|rest| rest.len() == 6));
    }
}

fn load(path: &Path) -> Result<SettingsFile, String> {
    match file::read(path) {
        Ok(text) => SettingsFile::parse(&text),
        Err(error) if error.kind() == io::ErrorKind::NotFound => SettingsFile::parse(TEMPLATE),
        Err(error) => Err(error.to_string()),
    }
}

/// `saved` is the data as it was read from the file.
fn start_saver(path: PathBuf, mut saved: SavedData, report: impl Fn(String) + Send + 'static) -> Saver<SavedData> {
    let shown_path = path.display().to_string();
    let save_changes = move |data: &SavedData| {
        let _lock = path.parent().map(file::lock).transpose().map_err(|error| error.to_string())?;
        let text = load(&path)?.with_changes(&saved, data);
        disk::write(&path, text).map_err(|error| error.to_string())?;
        saved = data.clone();
        Ok(())
    };
    Saver::start(save_changes, move |fault| {
        log::warn!("Could not save {shown_path}: {fault}");
        report(format!(
            "Your settings could not be saved to {shown_path}. The game keeps trying until you quit.\n{fault}"
        ));
    })
}
