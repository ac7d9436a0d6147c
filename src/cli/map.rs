//! `networmrace map`.

use super::Failure;
use crate::engine::Layout;
use crate::map::art::{self, Pixmap};
use crate::map::{Files, Map};
use std::io::Write;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Name any fault in a map
    Check {
        /// The map's folder, or its map.toml
        #[arg(value_name = "MAP")]
        path: PathBuf,
        /// Draw it, with its checkpoints and any fault
        #[arg(long, value_name = "OUT")]
        png: Option<PathBuf>,
    },
}

pub fn run(Command::Check { path, png }: Command) -> Result<(), Failure> {
    let folder = map_folder(&path)?;
    let blame = |fault| format!("{}: {fault}", folder.display());
    let files = Files::read(folder).map_err(blame)?;
    if let Some(png) = png.as_ref().filter(|png| Files::would_include(folder, png)) {
        return Err(format!("{} would become a part of the map. Choose another name.", png.display()).into());
    }
    let map = Map::new(&files);
    let picture = art::preview(&files, map.as_deref());
    if let (Some(path), Ok(picture)) = (png, &picture) {
        save(picture, &path).map_err(|error| format!("Could not save {}: {error}", path.display()))?;
    }
    let (map, picture) = (map.map_err(blame)?, picture.map_err(blame)?);
    crate::map::advice(&files, &map).iter().for_each(|advice| eprintln!("Warning: {advice}"));
    let facts = match map.layout() {
        Layout::Track(track) => {
            format!("a lap of {} px with {} checkpoints", track.route.length_px(), track.gates.len() - 1)
        }
        Layout::Arena(plan) => format!("{} x {} tiles with {} pick-ups", plan.columns, plan.rows, plan.pads.len()),
    };
    let (name, kilobytes) = (&map.info.name, map.info.packed_bytes.div_ceil(1000));
    Ok(writeln!(
        std::io::stdout(),
        "{name} is fit to play: {} x {} px, {facts}, {kilobytes} kB to send.",
        picture.width(),
        picture.height()
    )?)
}

/// The folder of the map that `path` is, or is a part of. Any other file is refused, because a map
/// that happens to lie beside it says nothing about it.
fn map_folder(path: &Path) -> Result<&Path, String> {
    let metadata = path.metadata().map_err(|error| format!("{} cannot be read: {error}", path.display()))?;
    if metadata.is_dir() {
        return Ok(path);
    }
    if Files::is_map_file_name(path) {
        return Ok(path.parent().filter(|parent| parent != &"").unwrap_or(Path::new(".")));
    }
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    let advice = match ending.to_str() {
        Some("toml") => {
            "The game reads a map only from a file named map.toml. Put it into a folder of its own under that name, \
             and check that folder."
        }
        Some("zip" | "7z" | "rar" | "tar" | "gz" | "tgz") => {
            "It is an archive. Unpack it, and check the folder that holds map.toml."
        }
        _ => "It is not one of a map's files. Give the map's folder, or the map.toml in it.",
    };
    Err(format!("{} was not checked. {advice}", path.display()))
}

fn save(picture: &Pixmap, path: &Path) -> image::ImageResult<()> {
    let (colour, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
    image::save_buffer_with_format(path, picture.data(), picture.width(), picture.height(), colour, format)
}
