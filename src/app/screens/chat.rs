//! The message log, and the line for writing chat.

use super::ScreenEnv;
use crate::net::client::{LogEntry, MessageLog};
use crate::net::protocol::{News, Profile, Request};
use crate::text::ChatLine;
use crate::ui::{theme, widgets};
use crate::wording;
use egui::text::{LayoutJob, TextFormat};
use egui::{Color32, Id, Key, ScrollArea, Ui};

const FIELD_HEIGHT: f32 = 40.0;
/// A round draws its log on every frame, so it shows only the last lines.
const LINES_IN_ROUND: usize = 12;

/// The chat line that is being typed.
#[derive(Default)]
pub struct Chat {
    draft: String,
}

impl Chat {
    /// The line keeps the focus after a message is sent.
    pub fn show_in_lobby(&mut self, ui: &mut Ui, env: &mut ScreenEnv, log: &MessageLog) {
        let id = Id::unique("lobby chat");
        show_log(ui, log, ui.available_height() - FIELD_HEIGHT, usize::MAX);
        if self.field(ui, env, id, "Say something") {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
    }

    /// Enter opens the line, and sending closes it, so that the keys steer again.
    pub fn show_in_round(&mut self, ui: &mut Ui, env: &mut ScreenEnv, log: &MessageLog, can_write: bool) {
        let field_height = if can_write { FIELD_HEIGHT } else { 0.0 };
        show_log(ui, log, ui.available_height() - field_height, LINES_IN_ROUND);
        if !can_write {
            return;
        }
        let id = Id::unique("round chat");
        let has_nothing_focused = ui.memory(|memory| memory.focused().is_none());
        let opens = has_nothing_focused && !env.is_covered && widgets::pressed(ui.ctx(), Key::Enter);
        self.field(ui, env, id, "Enter to chat");
        if opens {
            ui.memory_mut(|memory| memory.request_focus(id));
        }
    }

    /// True if Enter was pressed in the field.
    fn field(&mut self, ui: &mut Ui, env: &mut ScreenEnv, id: Id, hint: &str) -> bool {
        let field = widgets::text_field(&mut self.draft, hint)
            .id(id)
            .char_limit(ChatLine::CHARS_MAX)
            .desired_width(f32::INFINITY);
        if !ui.add(field).accessible_name("Chat").lost_focus() {
            return false;
        }
        // Escape has closed the line, and is used up so that it does not also open the menu.
        widgets::pressed(ui.ctx(), Key::Escape);
        let is_entered = widgets::pressed(ui.ctx(), Key::Enter);
        if is_entered && let Ok(line) = ChatLine::new(&std::mem::take(&mut self.draft)) {
            env.emit(Request::Chat(line));
        }
        is_entered
    }
}

fn show_log(ui: &mut Ui, log: &MessageLog, height: f32, lines_max: usize) {
    widgets::well().inner_margin(8).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let area = ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).animated(false);
        area.min_scrolled_height(0.0).max_height(height - 16.0).show(ui, |ui| {
            for entry in log.entries().skip(log.entries().len().saturating_sub(lines_max)) {
                ui.label(lay_out_entry(entry));
            }
        });
    });
}

fn lay_out_entry(entry: &LogEntry) -> LayoutJob {
    match entry {
        LogEntry::News(news) => {
            let is_speech = matches!(news, News::Chat(..) | News::Operator(_));
            lay_out_line(news.subject(), &wording::news(news), if is_speech { theme::TEXT } else { theme::FAINT })
        }
        LogEntry::InRound(header, event) => {
            let subject = &header.entrants[event.subject().index()].profile;
            lay_out_line(Some(subject), &wording::round_event(header, event), theme::FAINT)
        }
        LogEntry::Refused(refusal) => lay_out_line(None, &wording::refusal(refusal), theme::DANGER),
    }
}

/// If the sentence begins with the name of its `subject`, that is in their colour.
fn lay_out_line(subject: Option<&Profile>, sentence: &str, colour: Color32) -> LayoutJob {
    let mut line = LayoutJob::default();
    let mut rest = sentence;
    if let Some(subject) = subject
        && let Some(after_name) = sentence.strip_prefix(subject.name.as_str())
    {
        line.append(subject.name.as_str(), 0.0, TextFormat::simple(theme::bold(13.0), theme::ink(subject.colour)));
        rest = after_name;
    }
    line.append(rest, 0.0, TextFormat::simple(theme::regular(13.0), colour));
    line
}
