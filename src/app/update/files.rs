//! All that the window does with presets, replays and pictures on disk. Slow work runs as a job.

use crate::app::dialogs::{Dialog, Notice, ReplayDetails};
use crate::app::screens::ReplayScreen;
use crate::app::services::Services;
use crate::app::state::{Screen, State};
use crate::disk;
use crate::engine::rules::Rules;
use crate::render::export;
use crate::replay::{RecorderEvent, Replay};
use crate::storage::{self, presets};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub fn save_preset(state: &mut State, services: &Services, name: &str, rules: &Rules) {
    let Some(screen) = state.session_screen() else { return };
    let editor = &mut screen.forms.rules;
    match presets::save(services.store.folder(), name, rules) {
        Ok(saved_name) => {
            editor.picked = saved_name;
            editor.typed_name.clear();
            editor.file_fault = None;
        }
        Err(fault) => editor.file_fault = Some(fault),
    }
    editor.saved = presets::load(services.store.folder());
}

pub fn delete_preset(state: &mut State, services: &Services, name: String) {
    let Some(screen) = state.session_screen() else { return };
    let editor = &mut screen.forms.rules;
    editor.file_fault = presets::delete(services.store.folder(), &name).err();
    editor.saved = presets::load(services.store.folder());
    editor.picked.clear();
    // The name stays in the field, so that a slip is undone by saving again.
    editor.typed_name = name;
}

/// A replay is read as a job, since its maps may take a second.
pub fn open_replay(state: &mut State, services: &Services, path: PathBuf) {
    if state.session().is_some() {
        return state.add_notice(Notice::new("You are in a game", "Leave it to watch a replay."));
    }
    // Only the replay that was asked for last may become the screen.
    state.replay_loader = Default::default();
    state.replay_loader.start(&services.context, move || {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let replay = Replay::load(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok((name, replay))
    });
}

pub fn export_round(state: &mut State, services: &Services, format: export::Format) {
    let Screen::Replay(screen) = &mut state.screen else { return };
    let folder = storage::pictures_folder(services.store.folder());
    let round = screen.timeline.round().clone();
    let stem = format!("{} round {}", screen.name, screen.timeline.round_index() + 1);
    screen.is_exporting = true;
    screen.exports.start(&services.context, move || {
        match save_new_file(&folder, &stem, format.ending(), &export::render(&round, format)) {
            Ok(path) => format!("Saved as {}", path.display()),
            Err(error) => format!("Could not save to {}: {error}", folder.display()),
        }
    });
}

pub fn describe_replay(state: &mut State, services: &Services, path: PathBuf) {
    let Some(Dialog::Replays(list)) = &mut state.dialog else { return };
    let folder = list.folder.clone();
    let context = services.context.clone();
    list.details.insert(path.clone(), None);
    list.reader.start(&services.context, move || {
        let content = Replay::load(&path).map_err(|error| error.to_string()).map(|replay| {
            let thumbnail =
                context.load_texture("replay", export::thumbnail(replay.last_round()), egui::TextureOptions::LINEAR);
            (replay.summary(), thumbnail)
        });
        let details = ReplayDetails { content, is_automatic: folder.is_automatic(&path) };
        (path, details)
    });
}

pub fn rename_replay(state: &mut State, path: &Path, name: &str) {
    let Some(Dialog::Replays(list)) = &mut state.dialog else { return };
    match list.folder.rename(path, name) {
        Ok(_) => list.finish_editing(list.folder.files(), None),
        // The field stays open, for another name to be typed.
        Err(fault) => list.fault = Some(fault),
    }
}

pub fn delete_replay(state: &mut State, path: &Path) {
    let Some(Dialog::Replays(list)) = &mut state.dialog else { return };
    let fault = list.folder.delete(path).err();
    list.finish_editing(list.folder.files(), fault);
}

pub fn apply_finished_jobs(state: &mut State) {
    for loaded in state.replay_loader.take_finished() {
        match loaded {
            Ok((name, replay)) => {
                state.screen = Screen::Replay(Box::new(ReplayScreen::new(name, replay)));
                state.dialog = None;
            }
            Err(fault) => state.add_notice(Notice::new("Could not open the replay", fault)),
        }
    }
    if let Some(Dialog::Replays(list)) = &mut state.dialog {
        for (path, details) in list.reader.take_finished() {
            list.details.insert(path, Some(details));
        }
    }
    match &mut state.screen {
        Screen::Replay(screen) => {
            for message in screen.exports.take_finished() {
                screen.finish_export(message);
            }
        }
        Screen::Session(screen) => screen.session.offer_own_maps(),
        Screen::Title(_) => {}
    }
}

pub fn apply_recorder_events(state: &mut State, services: &Services) {
    for event in services.recorder.take_events() {
        match (event, state.session_mut()) {
            (RecorderEvent::Failed { path, error }, _) => {
                let text = format!("Could not record to {}: {error}. Games go on without it.", path.display());
                state.add_notice(Notice::new("Not recorded", text));
            }
            (RecorderEvent::RoundDecided { header, round }, Some(session)) => {
                session.decided_round = Some((header, round))
            }
            (RecorderEvent::Ghost(ghost), Some(session)) => session.ghost = ghost,
            (RecorderEvent::RoundDecided { .. } | RecorderEvent::Ghost(_), None) => {}
        }
    }
}

/// Never replaces a file, and leaves no half of one.
fn save_new_file(folder: &Path, stem: &str, ending: &str, bytes: &[u8]) -> io::Result<PathBuf> {
    let (path, mut file) = disk::create_new(folder, stem, ending)?;
    if let Err(error) = file.write_all(bytes) {
        _ = std::fs::remove_file(&path);
        return Err(error);
    }
    Ok(path)
}
