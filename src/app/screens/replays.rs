//! The list of replays. Each is read, on a thread, only once it has scrolled into view.

use super::Env;
use crate::app::intents::Intent;
use crate::engine::units::TICKS_PER_SECOND;
use crate::render::export;
use crate::render::sprites;
use crate::replay::{FinalScore, Replay, ReplayFolder, Summary};
use crate::ui::theme;
use crate::ui::widgets::{self, button, icon_button};
use crate::wording;
use crossbeam_channel::{Receiver, Sender};
use egui::{Align, Color32, ColorImage, Context, Key, Label, Layout, RichText, Sense, TextureHandle, Ui, Vec2, vec2};
use lucide_icons::Icon;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const THUMBNAIL: Vec2 = vec2(128.0, 72.0);
const ROW_HEIGHT: f32 = 78.0;

struct Details<Image> {
    /// Or why it cannot be played.
    content: Result<(Summary, Image), String>,
    is_automatic: bool,
}

enum Editing {
    Name(String),
    Deleting,
}

pub struct Replays {
    shelf: ReplayFolder,
    files: Vec<PathBuf>,
    /// None while it is being read.
    details: BTreeMap<PathBuf, Option<Details<TextureHandle>>>,
    reader: (Sender<PathBuf>, Receiver<(PathBuf, Details<ColorImage>)>),
    editing: Option<(PathBuf, Editing)>,
    fault: Option<String>,
    /// The newest replay gets the focus once.
    has_had_focus: bool,
}

impl Replays {
    pub fn open(config_dir: &Path, context: &Context) -> Replays {
        let ((orders, inbox), (done, results)) =
            (crossbeam_channel::unbounded::<PathBuf>(), crossbeam_channel::unbounded());
        let (shelf, context) = (crate::storage::replay_shelf(config_dir), context.clone());
        let for_thread = shelf.clone();
        std::thread::spawn(move || {
            for path in inbox {
                let content = Replay::load(&path).map(|game| (game.summary(), export::thumbnail(game.last_round())));
                let details = Details {
                    content: content.map_err(|fault| fault.to_string()),
                    is_automatic: for_thread.is_automatic(&path),
                };
                if done.send((path, details)).is_err() {
                    return;
                }
                context.request_repaint();
            }
        });
        Replays {
            files: shelf.files(),
            shelf,
            details: BTreeMap::new(),
            reader: (orders, results),
            editing: None,
            fault: None,
            has_had_focus: false,
        }
    }

    pub fn show(&mut self, context: &Context, env: &mut Env) {
        for (path, Details { content, is_automatic }) in self.reader.1.try_iter() {
            let content = content
                .map(|(summary, image)| (summary, context.load_texture("replay", image, egui::TextureOptions::LINEAR)));
            self.details.insert(path, Some(Details { content, is_automatic }));
        }
        let mut is_open = true;
        widgets::window(context, "Replays", vec2(860.0, 600.0), Some(&mut is_open), |ui| {
            widgets::sunken_list(ui, "replays", ui.available_size() - vec2(0.0, 42.0), |ui| {
                for path in self.files.clone() {
                    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
                    // One more on each side, for the keyboard to move on to.
                    if ui.clip_rect().expand(2.0 * ROW_HEIGHT).intersects(rect) {
                        let row = egui::UiBuilder::new()
                            .max_rect(rect)
                            .id_salt(&path)
                            .layout(Layout::left_to_right(Align::Center));
                        self.row(&mut ui.new_child(row), env, &path);
                    }
                }
                if self.files.is_empty() {
                    ui.add_space(200.0);
                    ui.vertical_centered(|ui| {
                        let other_way = if env.takes_dropped_files {
                            "You can also drop a replay on the window."
                        } else {
                            "So do replays that you put into their folder."
                        };
                        widgets::note(ui, format!("The games that you play appear here. {other_way}"))
                    });
                }
            });
            ui.add_space(4.0);
            ui.horizontal(|ui| {
                let folder = self.shelf.folder.display().to_string();
                if ui.add(button(Icon::Copy, "Copy the folder's path").quiet()).on_hover_text(&folder).clicked() {
                    ui.ctx().copy_text(folder);
                }
                match &self.fault {
                    Some(fault) => widgets::problem(ui, fault),
                    None => widgets::note(
                        ui,
                        format!(
                            "Past {} MiB the oldest go, except those that you keep or rename.",
                            self.shelf.budget_bytes >> 20
                        ),
                    ),
                }
            });
        });
        if !is_open {
            env.intend(Intent::Show(None));
        }
    }

    fn row(&mut self, ui: &mut Ui, env: &mut Env, path: &Path) {
        let details = self.details.entry(path.to_owned()).or_insert_with(|| {
            _ = self.reader.0.send(path.to_owned());
            None
        });
        let name = crate::text::Text::<255>::new(&path.file_stem().unwrap_or_default().to_string_lossy())
            .map_or(String::new(), |name| name.to_string());
        let (picture, _) = ui.allocate_exact_size(THUMBNAIL, Sense::hover());
        ui.painter().rect_filled(picture, 4, theme::FIELD);
        let (content, is_automatic) = (
            details.as_ref().map(|details| &details.content),
            details.as_ref().is_some_and(|details| details.is_automatic),
        );
        if let Some(Ok((_, thumbnail))) = content {
            ui.painter().image(thumbnail.id(), picture, sprites::WHOLE_TEXTURE, Color32::WHITE);
        }
        ui.allocate_ui_with_layout(vec2(ui.available_width() - 236.0, 64.0), Layout::top_down(Align::Min), |ui| {
            ui.set_min_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 2.0;
            let line = |ui: &mut Ui, text: RichText| ui.add(Label::new(text).truncate());
            match content {
                Some(Ok((summary, _))) => {
                    let [title, facts, players] = describe(summary, (!is_automatic).then_some(&name));
                    line(ui, RichText::new(title).font(theme::bold(16.0)));
                    [facts, players]
                        .into_iter()
                        .for_each(|text| _ = line(ui, RichText::new(text).size(13.0).color(theme::FAINT)));
                }
                other => {
                    line(ui, RichText::new(&name).font(theme::bold(16.0)));
                    other.and_then(|content| content.as_ref().err()).map(|fault| widgets::problem(ui, fault));
                }
            }
        });
        let can_play = !matches!(content, Some(Err(_)));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            self.actions(ui, env, path, &name, (can_play, is_automatic))
        });
    }

    fn actions(&mut self, ui: &mut Ui, env: &mut Env, path: &Path, name: &str, (can_play, is_automatic): (bool, bool)) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let done = match self.editing.as_mut().filter(|(edited, _)| edited == path) {
            Some((_, Editing::Name(typed))) => {
                let field = ui
                    .add(widgets::text_field(typed, "A name").char_limit(60).desired_width(210.0))
                    .accessible_name("New name");
                let is_entered = field.lost_focus() && widgets::pressed(ui.ctx(), Key::Enter);
                match is_entered.then(|| self.shelf.rename(path, typed)) {
                    Some(Err(fault)) => {
                        self.fault = Some(fault);
                        return field.request_focus();
                    }
                    None if !field.lost_focus() => return field.request_focus(),
                    _ => Some(Ok(())),
                }
            }
            Some((_, Editing::Deleting)) => {
                // Cancel lies where the bin was, so that a double click deletes nothing.
                let [goes, stays] = ["Delete", "Cancel"].map(|answer| ui.add(button(None, answer)).clicked());
                goes.then(|| self.shelf.delete(path)).or(stays.then_some(Ok(())))
            }
            None => {
                let watch = |ui: &mut Ui| ui.add_enabled(can_play, button(Icon::Play, "Watch").primary(true));
                let watch =
                    env.offer(ui, watch, Intent::OpenReplay(path.to_owned())).accessible_name(format!("Watch {name}"));
                if !ui.is_sizing_pass() && !std::mem::replace(&mut self.has_had_focus, true) {
                    watch.request_focus();
                }
                for (icon, action, editing) in [
                    (Icon::Trash, "Delete", Editing::Deleting),
                    (Icon::Pencil, "Rename", Editing::Name(if is_automatic { String::new() } else { name.into() })),
                ] {
                    if ui.add(icon_button(icon, action)).clicked() {
                        self.editing = Some((path.to_owned(), editing));
                    }
                }
                (is_automatic && ui.add(icon_button(Icon::Star, "Keep")).clicked())
                    .then(|| self.shelf.rename(path, &format!("Kept {name}")).map(drop))
            }
        };
        if let Some(result) = done {
            (self.fault, self.editing, self.files) = (result.err(), None, self.shelf.files());
            self.details.retain(|path, _| self.files.contains(path));
        }
    }
}

fn describe(summary: &Summary, name: Option<&String>) -> [String; 3] {
    let outcome = match &summary.result.winner {
        Some(winner) if summary.result.is_forfeit => format!("{winner} won by forfeit"),
        Some(winner) => format!("{winner} won"),
        None if summary.is_complete => "No winner".into(),
        None => "Not finished".into(),
    };
    let date = jiff::Timestamp::from_second(summary.recorded_at)
        .map(|time| time.to_zoned_datetime(jiff::tz::TimeZone::system()).strftime("%-d %b %Y, %H:%M").to_string());
    let seconds = summary.ticks / u64::from(TICKS_PER_SECOND);
    let listed = |player: &FinalScore| {
        let mark = if player.has_left { " (left)" } else { "" };
        format!("{} {}{mark}", player.name, player.score)
    };
    let players: Vec<String> = summary.result.players.iter().take(16).map(listed).collect();
    [
        name.map_or(outcome.clone(), |name| {
            format!("{} · {outcome}", if name.starts_with("Kept 20") { "Kept" } else { name })
        }),
        format!(
            "{} · {} · {} · {}:{:02}",
            date.unwrap_or_default(),
            summary.mode.name(),
            wording::counted(summary.rounds as u32, "round"),
            seconds / 60,
            seconds % 60
        ),
        players.join(", "),
    ]
}
