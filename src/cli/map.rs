//! `networmrace map check`: checks a map for its author, and draws a preview of it.

use super::CliError;
use crate::engine::Layout;
use crate::map::art::{self, Pixmap};
use crate::map::{Files, Map, MapError};
use image::{ColorType, ImageFormat};
use std::io::Write;
use std::path::{Path, PathBuf};

/// The commands that follow `networmrace map`.
#[derive(clap::Subcommand)]
pub enum MapCommand {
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

pub fn run(MapCommand::Check { path, png }: MapCommand) -> Result<(), CliError> {
    let folder = map_folder(&path)?;
    let in_folder = |error: MapError| format!("{}: {error}", folder.display());
    let files = Files::read(folder).map_err(in_folder)?;
    if let Some(png) = &png
        && Files::would_include(folder, png)
    {
        return Err(format!("{} would become a part of the map. Choose another name.", png.display()).into());
    }

    // The preview is saved before any error is reported, because it shows where the error is.
    let map = Map::new(&files);
    let preview = art::preview(&files, map.as_deref());
    if let Some(png) = &png
        && let Ok(preview) = &preview
    {
        save_png(preview, png).map_err(|error| format!("Could not save {}: {error}", png.display()))?;
    }
    let map = map.map_err(in_folder)?;
    let preview = preview.map_err(in_folder)?;

    for warning in crate::map::advice(&files, &map) {
        eprintln!("Warning: {warning}");
    }
    let size = format!("{} x {} px", preview.width(), preview.height());
    let layout = describe_layout(map.layout());
    let kilobytes = map.info.packed_bytes.div_ceil(1000);
    Ok(writeln!(std::io::stdout(), "{} is fit to play: {size}, {layout}, {kilobytes} kB to send.", map.info.name)?)
}

fn describe_layout(layout: &Layout) -> String {
    match layout {
        Layout::Track(track) => {
            format!("a lap of {} px with {} checkpoints", track.route.length_px(), track.gates.len() - 1)
        }
        Layout::Arena(plan) => format!("{} x {} tiles with {} pick-ups", plan.columns, plan.rows, plan.pads.len()),
    }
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
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let advice = match extension.to_str() {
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

fn save_png(image: &Pixmap, path: &Path) -> image::ImageResult<()> {
    image::save_buffer_with_format(
        path,
        image.data(),
        image.width(),
        image.height(),
        ColorType::Rgba8,
        ImageFormat::Png,
    )
}
