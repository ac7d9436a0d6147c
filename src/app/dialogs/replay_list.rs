//! The list of replays. Each is read only once it has scrolled into view.

use crate::app::intent::Intent;
use crate::app::screens::ScreenEnv;
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::sprites;
use crate::replay::{FinalScore, ReplayFolder, Summary};
use crate::text;
use crate::ui::jobs::Jobs;
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use crate::wording;
use egui::{Align, Color32, Context, Key, Label, Layout, RichText, Sense, TextureHandle, Ui, UiBuilder, Vec2, vec2};
use lucide_icons::Icon;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const THUMBNAIL_SIZE: Vec2 = vec2(128.0, 72.0);
const ROW_HEIGHT: f32 = 78.0;
const NAME_CHARS_MAX: usize = 60;
const PLAYERS_LISTED_MAX: usize = 16;
/// Keeping an automatic recording renames it, by putting this before its date.
const KEPT_PREFIX: &str = "Kept ";

/// The Replays window.
pub struct ReplayList {
    pub folder: ReplayFolder,
    /// The replays that have been asked for. The value is None while one is being read.
    pub details: BTreeMap<PathBuf, Option<ReplayDetails>>,
    pub reader: Jobs<(PathBuf, ReplayDetails)>,
    /// Why the last renaming or deleting failed.
    pub fault: Option<String>,
    /// Newest first.
    files: Vec<PathBuf>,
    /// The row that is being renamed or deleted.
    editing: Option<(PathBuf, RowEdit)>,
    /// The newest replay gets the focus once.
    has_given_focus: bool,
}

/// What has been read of one replay.
pub struct ReplayDetails {
    /// The summary and the thumbnail, or why the replay cannot be played.
    pub content: Result<(Summary, TextureHandle), String>,
    /// True if the replay is deleted once the folder is over its budget.
    pub is_automatic: bool,
}

enum RowEdit {
    Renaming { typed: String },
    ConfirmingDelete,
}

impl ReplayList {
    pub fn new(files: Vec<PathBuf>, folder: ReplayFolder) -> ReplayList {
        ReplayList {
            folder,
            details: BTreeMap::new(),
            reader: Jobs::default(),
            fault: None,
            files,
            editing: None,
            has_given_focus: false,
        }
    }

    /// Takes the folder's `files` as they are after a replay was renamed or deleted.
    pub fn finish_editing(&mut self, files: Vec<PathBuf>, fault: Option<String>) {
        self.details.retain(|path, _| files.contains(path));
        self.files = files;
        self.fault = fault;
        self.editing = None;
    }

    pub fn show(&mut self, context: &Context, env: &mut ScreenEnv) {
        let mut is_open = true;
        widgets::window(context, "Replays", vec2(860.0, 600.0), Some(&mut is_open), |ui| {
            widgets::sunken_list(ui, "replays", ui.available_size() - vec2(0.0, 42.0), |ui| self.rows(ui, env));
            ui.add_space(4.0);
            ui.horizontal(|ui| self.footer(ui));
        });
        if !is_open {
            env.emit(Intent::CloseDialog);
        }
    }

    fn rows(&mut self, ui: &mut Ui, env: &mut ScreenEnv) {
        if self.files.is_empty() {
            let other_way = match env.takes_dropped_files {
                true => "You can also drop a replay on the window.",
                false => "So do replays that you put into their folder.",
            };
            ui.add_space(200.0);
            ui.vertical_centered(|ui| widgets::note(ui, format!("The games that you play appear here. {other_way}")));
        }
        for index in 0..self.files.len() {
            let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
            // The rows just out of sight are added too, for the keyboard to move on to.
            if ui.clip_rect().expand(2.0 * ROW_HEIGHT).intersects(rect) {
                let path = self.files[index].clone();
                let row = UiBuilder::new().max_rect(rect).id_salt(&path).layout(Layout::left_to_right(Align::Center));
                self.row(&mut ui.new_child(row), env, &path);
            }
        }
    }

    fn footer(&self, ui: &mut Ui) {
        let folder = self.folder.folder.display().to_string();
        if ui.add(button(Icon::Copy, "Copy the folder's path").quiet()).on_hover_text(&folder).clicked() {
            ui.ctx().copy_text(folder);
        }
        let budget_mib = self.folder.budget_bytes >> 20;
        match &self.fault {
            Some(fault) => widgets::problem(ui, fault),
            None => {
                widgets::note(ui, format!("Past {budget_mib} MiB the oldest go, except those that you keep or rename."))
            }
        };
    }

    fn row(&mut self, ui: &mut Ui, env: &mut ScreenEnv, path: &Path) {
        if !self.details.contains_key(path) {
            env.emit(Intent::DescribeReplay(path.to_owned()));
        }
        let name = text::quote::<255>(&path.file_stem().unwrap_or_default().to_string_lossy());
        let details = self.details.get(path).and_then(Option::as_ref);
        description(ui, &name, details);

        let can_play = details.is_none_or(|details| details.content.is_ok());
        let is_automatic = details.is_some_and(|details| details.is_automatic);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            if self.editing.as_ref().is_some_and(|(edited, _)| edited == path) {
                self.edit_controls(ui, env, path);
            } else {
                self.watch_button(ui, env, path, &name, can_play);
                self.edit_buttons(ui, env, path, &name, is_automatic);
            }
        });
    }

    fn watch_button(&mut self, ui: &mut Ui, env: &mut ScreenEnv, path: &Path, name: &str, can_play: bool) {
        let watch = |ui: &mut Ui| ui.add_enabled(can_play, button(Icon::Play, "Watch").primary(true));
        let watch = env.add(ui, watch, Intent::OpenReplay(path.to_owned())).accessible_name(format!("Watch {name}"));
        if !self.has_given_focus && !ui.is_sizing_pass() {
            self.has_given_focus = true;
            watch.request_focus();
        }
    }

    fn edit_buttons(&mut self, ui: &mut Ui, env: &mut ScreenEnv, path: &Path, name: &str, is_automatic: bool) {
        if ui.add(icon_button(Icon::Trash, "Delete")).clicked() {
            self.editing = Some((path.to_owned(), RowEdit::ConfirmingDelete));
        }
        if ui.add(icon_button(Icon::Pencil, "Rename")).clicked() {
            let typed = if is_automatic { String::new() } else { name.to_owned() };
            self.editing = Some((path.to_owned(), RowEdit::Renaming { typed }));
        }
        if is_automatic {
            let keep = Intent::RenameReplay { path: path.to_owned(), name: format!("{KEPT_PREFIX}{name}") };
            env.add(ui, icon_button(Icon::Star, "Keep"), keep);
        }
    }

    fn edit_controls(&mut self, ui: &mut Ui, env: &mut ScreenEnv, path: &Path) {
        let Some((_, edit)) = &mut self.editing else { return };
        let is_cancelled = match edit {
            RowEdit::Renaming { typed } => {
                let field = widgets::text_field(typed, "A name").char_limit(NAME_CHARS_MAX).desired_width(210.0);
                let field = ui.add(field).accessible_name("New name");
                let is_entered = field.lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
                if is_entered {
                    env.emit(Intent::RenameReplay { path: path.to_owned(), name: typed.clone() });
                }
                let is_cancelled = field.lost_focus() && !is_entered;
                if !is_cancelled {
                    field.request_focus();
                }
                is_cancelled
            }
            RowEdit::ConfirmingDelete => {
                env.add(ui, button(None, "Delete"), Intent::DeleteReplay(path.to_owned()));
                // Cancel lies where the bin was, so that a double click deletes nothing.
                ui.add(button(None, "Cancel")).clicked()
            }
        };
        if is_cancelled {
            self.editing = None;
            self.fault = None;
        }
    }
}

/// The thumbnail and three lines about the game. Until it has been read, only the file's name.
fn description(ui: &mut Ui, name: &str, details: Option<&ReplayDetails>) {
    let (picture, _) = ui.allocate_exact_size(THUMBNAIL_SIZE, Sense::hover());
    ui.painter().rect_filled(picture, 4, theme::FIELD);
    ui.allocate_ui_with_layout(vec2(ui.available_width() - 236.0, 64.0), Layout::top_down(Align::Min), |ui| {
        ui.set_min_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 2.0;
        let heading = |text: String| Label::new(RichText::new(text).font(theme::bold(16.0))).truncate();
        let line = |text: String| Label::new(RichText::new(text).size(13.0).color(theme::FAINT)).truncate();
        match details {
            Some(ReplayDetails { content: Ok((summary, thumbnail)), is_automatic }) => {
                ui.painter().image(thumbnail.id(), picture, sprites::WHOLE_TEXTURE, Color32::WHITE);
                ui.add(heading(title(summary, name, *is_automatic)));
                ui.add(line(facts(summary)));
                ui.add(line(players(summary)));
            }
            Some(ReplayDetails { content: Err(fault), .. }) => {
                ui.add(heading(name.to_owned()));
                widgets::problem(ui, fault);
            }
            None => _ = ui.add(heading(name.to_owned())),
        }
    });
}

/// Who won, after the name that the player gave the replay, if any.
fn title(summary: &Summary, name: &str, is_automatic: bool) -> String {
    let outcome = match &summary.result.winner {
        Some(winner) if summary.result.is_forfeit => format!("{winner} won by forfeit"),
        Some(winner) => format!("{winner} won"),
        None if summary.is_complete => "No winner".into(),
        None => "Not finished".into(),
    };
    let is_kept_with_its_date = name.strip_prefix(KEPT_PREFIX).is_some_and(|date| date.starts_with("20"));
    if is_automatic {
        outcome
    } else if is_kept_with_its_date {
        format!("Kept · {outcome}")
    } else {
        format!("{name} · {outcome}")
    }
}

fn facts(summary: &Summary) -> String {
    let date = match jiff::Timestamp::from_second(summary.recorded_at) {
        Ok(time) => time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%-d %b %Y, %H:%M").to_string(),
        Err(_) => String::new(),
    };
    let rounds = wording::counted(summary.rounds as u32, "round");
    let seconds = summary.ticks / u64::from(TICKS_PER_SECOND);
    format!("{date} · {} · {rounds} · {}:{:02}", summary.mode.name(), seconds / 60, seconds % 60)
}

fn players(summary: &Summary) -> String {
    let describe = |player: &FinalScore| match player.has_left {
        true => format!("{} {} (left)", player.name, player.score),
        false => format!("{} {}", player.name, player.score),
    };
    summary.result.players.iter().take(PLAYERS_LISTED_MAX).map(describe).collect::<Vec<_>>().join(", ")
}
