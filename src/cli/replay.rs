//! `networmrace replay` without the window: exports a round as an image, or prints a summary.

use super::CliError;
use crate::render::export::{self, Format};
use crate::replay::{REPLAY_EXTENSION, Replay, Summary};
use crate::text::Name;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The arguments of `networmrace replay`.

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("pictures").multiple(true)))]
pub struct ReplayOptions {
    /// A .wormreplay file
    pub file: PathBuf,
    /// Save the round's final picture
    #[arg(long, value_name = "OUT", group = "pictures")]
    png: Option<PathBuf>,
    /// Save the round's last seconds
    #[arg(long, value_name = "OUT", group = "pictures")]
    gif: Option<PathBuf>,
    /// The round for --png and --gif [default: the last]
    #[arg(long, value_name = "N", requires = "pictures", value_parser = clap::value_parser!(u16).range(1..))]
    round: Option<u16>,
    /// Print its players, rounds, scores and ticks as one line
    #[arg(long)]
    json: bool,
}

impl ReplayOptions {
    /// Whether the replay is to be watched, which is so if no output is asked for.
    pub fn wants_window(&self) -> bool {
        self.png.is_none() && self.gif.is_none() && !self.json
    }
}

pub fn run(options: &ReplayOptions) -> Result<(), CliError> {
    let file = &options.file;
    let replay = Replay::load(file).map_err(|error| format!("{}: {error}", file.display()))?;
    let round_count = replay.rounds.len();
    let number = options.round.map_or(round_count, usize::from);
    let round = replay.rounds.get(number - 1).ok_or_else(|| format!("Its last round is number {round_count}."))?;
    for (output, format) in [(&options.png, Format::Png), (&options.gif, Format::Gif)] {
        let Some(output) = output else { continue };
        if could_replace_replay(output, file) {
            let output = output.display();
            return Err(format!("{output} is the name of a replay. Choose another for the picture.").into());
        }
        std::fs::write(output, export::render(round, format))
            .map_err(|error| format!("Could not save {}: {error}", output.display()))?;
    }
    if options.json {
        writeln!(std::io::stdout(), "{}", summary_json(&replay.summary()))?;
    }
    Ok(())
}

/// Whether `output` is the open replay's file, or has the extension of a replay.
fn could_replace_replay(output: &Path, open_replay: &Path) -> bool {
    output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(REPLAY_EXTENSION))
        || output.canonicalize().ok() == open_replay.canonicalize().ok()
}

fn summary_json(summary: &Summary) -> serde_json::Value {
    let result = &summary.result;
    let players: Vec<&Name> = result.players.iter().map(|player| &player.name).collect();
    let scores: Vec<u32> = result.players.iter().map(|player| player.score).collect();
    let left: Vec<&Name> = result.players.iter().filter(|player| player.has_left).map(|player| &player.name).collect();
    serde_json::json!({
        "mode": summary.mode.name(),
        "players": players,
        "scores": scores,
        "rounds": summary.rounds,
        "ticks": summary.ticks,
        "winner": result.winner,
        "forfeit": result.is_forfeit,
        "left": left,
        "complete": summary.is_complete,
    })
}
