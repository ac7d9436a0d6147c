//! What is kept between launches: settings, saved presets, and the way back to a held seat.

mod bests;
pub mod file;
pub mod key;
mod key_bindings;
pub mod presets;
mod server_file;
pub mod server_lists;
mod settings;
mod settings_file;
pub mod ticket;

pub use key_bindings::{Binding, Control, KeyMap, ListedKeys};
pub use server_file::ServerFile;
pub use settings::{KeyTrust, LocalPlayer, Percent, Settings};

pub use settings_file::SettingsFile;

use crate::replay::ReplayFolder;
use crate::saver::Saver;
use crossbeam_channel::Receiver;
use std::io;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "settings.toml";
const TEMPLATE: &str = include_str!("../../settings/defaults.toml");

pub fn default_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "networmrace").map(|folders| folders.config_dir().to_owned())
}

/// Where maps and other large things are: beside the settings, unless those are in the system's folder.
pub fn data_folder(config_dir: &Path) -> PathBuf {
    let system =
        directories::ProjectDirs::from("", "", "networmrace").filter(|folders| folders.config_dir() == config_dir);
    system.map_or_else(|| config_dir.to_owned(), |folders| folders.data_local_dir().to_owned())
}

pub fn maps_folder(config_dir: &Path) -> PathBuf {
    data_folder(config_dir).join("maps")
}

pub fn replay_shelf(config_dir: &Path) -> ReplayFolder {
    ReplayFolder { folder: data_folder(config_dir).join("replays"), budget_bytes: 200 << 20 }
}

/// In the system's own folder for pictures, unless all is kept beside the settings.
pub fn pictures_folder(config_dir: &Path) -> PathBuf {
    let user = directories::UserDirs::new().filter(|_| default_folder().as_deref() == Some(config_dir));
    let system = user.and_then(|user| Some(user.picture_dir()?.join(crate::TITLE)));
    system.unwrap_or_else(|| data_folder(config_dir).join("pictures"))
}

/// The settings in force. [`Store::commit`] saves changes on a thread of its own so that
/// a slow disk never holds up a frame. Dropping it waits for that.
pub struct Store {
    pub settings: Settings,
    committed: Settings,
    folder: PathBuf,
    load_fault: Option<String>,
    value_faults: Vec<String>,
    saver: Option<Saver<Settings>>,
    save_faults: Receiver<String>,
}

impl Store {
    /// With a file that cannot be read, the defaults are in force and the file is left alone.
    pub fn open(folder: &Path) -> Store {
        remove_temporary_files(folder);
        let path = folder.join(FILE_NAME);
        let (report, save_faults) = crossbeam_channel::bounded(1);
        let settings = Settings::default();
        let mut store = Store {
            committed: settings.clone(),
            settings,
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

        let saver = start_saver(path, file.settings.clone(), move |fault| _ = report.try_send(fault));
        if !file.has_nickname() {
            saver.save(file.settings.clone());
        }
        store.saver = Some(saver);
        store.committed = file.settings.clone();
        store.settings = file.settings;
        store.value_faults = file.faults;
        store
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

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

    /// A failure is reported once, however long it lasts.
    pub fn poll_save_fault(&self) -> Option<String> {
        self.save_faults.try_recv().ok()
    }

    /// If the settings have changed, saves them and returns how they were.
    pub fn commit(&mut self) -> Option<Settings> {
        (self.settings != self.committed).then(|| {
            self.saver.iter().for_each(|saver| saver.save(self.settings.clone()));
            std::mem::replace(&mut self.committed, self.settings.clone())
        })
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.commit();
    }
}

fn remove_temporary_files(folder: &Path) {
    crate::disk::remove_abandoned_drafts(folder);
    // Earlier releases gave their drafts a name that other programs use too, so only our own folder is cleared of those.
    if default_folder().as_deref() == Some(folder) {
        crate::disk::remove_old_files(folder, |name| name.strip_prefix(".tmp").is_some_and(|rest| rest.len() == 6));
    }
}

fn load(path: &Path) -> Result<SettingsFile, String> {
    match file::read(path) {
        Ok(text) => SettingsFile::parse(&text),
        Err(error) if error.kind() == io::ErrorKind::NotFound => SettingsFile::parse(TEMPLATE),
        Err(error) => Err(error.to_string()),
    }
}

/// `saved` are the settings as they were read from the file.
fn start_saver(path: PathBuf, mut saved: Settings, report: impl Fn(String) + Send + 'static) -> Saver<Settings> {
    let shown_path = path.display().to_string();
    let save_changes = move |settings: &Settings| {
        let _lock = path.parent().map(file::lock).transpose().map_err(|error| error.to_string())?;
        let text = load(&path)?.with_changes(&saved, settings);
        file::write(&path, text).map_err(|error| error.to_string())?;
        saved = settings.clone();
        Ok(())
    };
    Saver::start(save_changes, move |fault| {
        log::warn!("Could not save {shown_path}: {fault}");
        report(format!(
            "Your settings could not be saved to {shown_path}. The game keeps trying until you quit.\n{fault}"
        ));
    })
}
