//! `networmrace replay`, where it needs no window.

use super::Failure;
use crate::render::export::{self, Format};
use crate::replay::Replay;
use crate::text::Name;
use std::io::Write;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("pictures").multiple(true)))]
pub struct Options {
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

impl Options {
    pub fn wants_window(&self) -> bool {
        self.png.is_none() && self.gif.is_none() && !self.json
    }
}

pub fn run(Options { file, png, gif, round, json }: Options) -> Result<(), Failure> {
    let game = Replay::load(&file).map_err(|fault| format!("{}: {fault}", file.display()))?;
    let reel = round.map_or(Some(game.last_round()), |round| game.rounds.get(usize::from(round) - 1));
    let reel = reel.ok_or_else(|| format!("Its last round is number {}.", game.rounds.len()))?;
    for (path, format) in
        [(png, Format::Png), (gif, Format::Gif)].into_iter().filter_map(|(path, format)| Some((path?, format)))
    {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(crate::replay::REPLAY_EXTENSION))
            || path.canonicalize().ok() == file.canonicalize().ok()
        {
            return Err(format!("{} is the name of a replay. Choose another for the picture.", path.display()).into());
        }
        std::fs::write(&path, export::render(reel, format))
            .map_err(|error| format!("Could not save {}: {error}", path.display()))?;
    }
    if json {
        let summary = game.summary();
        let result = &summary.result;
        let players: Vec<&Name> = result.players.iter().map(|player| &player.name).collect();
        let scores: Vec<u32> = result.players.iter().map(|player| player.score).collect();
        let left: Vec<&Name> =
            result.players.iter().filter(|player| player.has_left).map(|player| &player.name).collect();
        let line = serde_json::json!({
            "mode": summary.mode.name(),
            "players": players,
            "scores": scores,
            "rounds": summary.rounds,
            "ticks": summary.ticks,
            "winner": result.winner,
            "forfeit": result.is_forfeit,
            "left": left,
            "complete": summary.is_complete,
        });
        writeln!(std::io::stdout(), "{line}")?;
    }
    Ok(())
}
