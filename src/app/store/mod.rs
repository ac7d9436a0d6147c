//! What is kept between launches: settings, saved presets, and the way back to a held seat.

mod bests;
pub mod file;
pub mod key;
pub mod presets;
mod settings;
pub mod ticket;

pub use settings::{LocalPlayer, Percent, Settings};

use crate::replay::Shelf;
use crate::worker::Worker;
use crossbeam_channel::{Receiver, Sender};
use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};
use toml_edit::DocumentMut;

const FILE_NAME: &str = "settings.toml";
const TEMPLATE: &str = include_str!("../../../settings/defaults.toml");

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

pub fn replay_shelf(config_dir: &Path) -> Shelf {
    Shelf { folder: data_folder(config_dir).join("replays"), budget_bytes: 200 << 20 }
}

/// In the system's own folder for pictures, unless all is kept beside the settings.
pub fn pictures_folder(config_dir: &Path) -> PathBuf {
    let user = directories::UserDirs::new().filter(|_| default_folder().as_deref() == Some(config_dir));
    let system = user.and_then(|user| Some(user.picture_dir()?.join(super::TITLE)));
    system.unwrap_or_else(|| data_folder(config_dir).join("pictures"))
}

/// The settings in force. [`Store::commit`] saves changes at once, on a thread of its own so that
/// a slow disk never holds up a frame. Dropping it waits for that.
pub struct Store {
    pub settings: Settings,
    committed: Settings,
    folder: PathBuf,
    load_fault: Option<String>,
    saver: Option<Worker<Settings>>,
    save_faults: Receiver<String>,
}

impl Store {
    /// With a file that cannot be read, the defaults are in force and the file is left alone.
    pub fn open(folder: &Path) -> Store {
        let path = folder.join(FILE_NAME);
        let (settings, on_disk, load_fault) = match load(&path) {
            Ok((document, settings)) => {
                let mut on_disk = document_of(&settings);
                for key in file::unknown_keys(document.as_table(), on_disk.as_table()) {
                    log::warn!("{} has the unknown key {key:?}", path.display());
                }
                // A nickname that was drawn at random is saved, so that it stays.
                on_disk.retain(|key, _| key != "nickname" || document.contains_key(key));
                (settings, Some(on_disk), None)
            }
            Err(fault) => (
                Settings::default(),
                None,
                Some(format!("{} cannot be read, and is left as it is.\n{fault}", path.display())),
            ),
        };
        let (report, save_faults) = crossbeam_channel::bounded(1);
        let saver = on_disk.map(|on_disk| {
            let saver = Worker::start(move |inbox| keep_saving(&path, on_disk, &inbox, report));
            saver.give(settings.clone());
            saver
        });
        Store { committed: settings.clone(), settings, folder: folder.to_owned(), load_fault, saver, save_faults }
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

    /// Only the first failure is reported.
    pub fn poll_save_fault(&self) -> Option<String> {
        self.save_faults.try_recv().ok()
    }

    /// If the settings have changed, saves them and returns how they were.
    pub fn commit(&mut self) -> Option<Settings> {
        (self.settings != self.committed).then(|| {
            self.saver.iter().for_each(|saver| saver.give(self.settings.clone()));
            std::mem::replace(&mut self.committed, self.settings.clone())
        })
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.commit();
    }
}

fn document_of(settings: &Settings) -> DocumentMut {
    settings.to_toml().parse().expect("it was just written")
}

fn load(path: &Path) -> Result<(DocumentMut, Settings), Box<dyn Error>> {
    let text = match file::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => TEMPLATE.to_owned(),
        read => read?,
    };
    Ok((text.parse()?, toml_edit::de::from_str(&text)?))
}

fn keep_saving(path: &Path, mut on_disk: DocumentMut, inbox: &Receiver<Settings>, report: Sender<String>) {
    let mut report = Some(report);
    while let Ok(first) = inbox.recv() {
        let wanted = document_of(&inbox.try_iter().last().unwrap_or(first));
        if wanted.to_string() == on_disk.to_string() {
            continue;
        }
        match save(path, &on_disk, &wanted) {
            Ok(()) => on_disk = wanted,
            Err(fault) => {
                if let Some(report) = report.take() {
                    log::warn!("Could not save {}: {fault}", path.display());
                    _ = report.send(format!(
                        "Your settings could not be saved to {}. They last until you quit.\n{fault}",
                        path.display()
                    ));
                }
            }
        }
    }
}

fn save(path: &Path, old: &DocumentMut, new: &DocumentMut) -> Result<(), Box<dyn Error>> {
    let _lock = path.parent().map(file::lock).transpose()?;
    let (mut document, _) = load(path)?;
    file::merge(document.as_table_mut(), Some(old.as_table()), new.as_table());
    Ok(file::write(path, document.to_string())?)
}
