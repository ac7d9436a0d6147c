//! Chat and the message log.

use super::Env;
use crate::net::client::{LogEntry, MessageLog};
use crate::net::protocol::{News, Request};
use crate::text::ChatLine;
use crate::ui::theme;
use crate::ui::widgets;
use egui::text::{LayoutJob, TextFormat};
use egui::{Id, Key, ScrollArea, Ui};

const FIELD_HEIGHT: f32 = 40.0;
/// A round redraws them on every frame.
const LINES_IN_PLAY: usize = 12;

#[derive(Default)]
pub struct Chat {
    draft: String,
}

impl Chat {
    pub fn show_whole(&mut self, ui: &mut Ui, env: &mut Env, view: &MessageLog) {
        log(ui, view, ui.available_height() - FIELD_HEIGHT, usize::MAX);
        if self.field(ui, env, Id::unique("lobby chat"), "Say something") {
            ui.memory_mut(|memory| memory.request_focus(Id::unique("lobby chat")));
        }
    }

    /// Enter opens the line, and sending closes it, so that the keys steer again.
    pub fn show_in_play(&mut self, ui: &mut Ui, env: &mut Env, view: &MessageLog, can_write: bool) {
        log(ui, view, ui.available_height() - if can_write { FIELD_HEIGHT } else { 0.0 }, LINES_IN_PLAY);
        let (id, is_idle) = (Id::unique("play chat"), ui.memory(|memory| memory.focused().is_none()));
        if can_write {
            let opens = is_idle && !env.is_covered && widgets::pressed(ui.ctx(), Key::Enter);
            self.field(ui, env, id, "Enter to chat");
            if opens {
                ui.memory_mut(|memory| memory.request_focus(id));
            }
        }
    }

    /// True if Enter was pressed in it.
    fn field(&mut self, ui: &mut Ui, env: &mut Env, id: Id, hint: &str) -> bool {
        let field = widgets::text_field(&mut self.draft, hint)
            .id(id)
            .char_limit(ChatLine::CHARS_MAX)
            .desired_width(f32::INFINITY);
        let has_left = ui.add(field).accessible_name("Chat").lost_focus();
        let is_sent = has_left && widgets::pressed(ui.ctx(), Key::Enter);
        if is_sent && let Ok(line) = ChatLine::new(&std::mem::take(&mut self.draft)) {
            env.intend(Request::Chat(line));
        }
        // Escape has closed the line, and must not also open the menu.
        _ = has_left && widgets::pressed(ui.ctx(), Key::Escape);
        is_sent
    }
}

fn log(ui: &mut Ui, view: &MessageLog, height: f32, lines_max: usize) {
    widgets::well().inner_margin(8).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let area = ScrollArea::vertical().id_salt("log").auto_shrink(false).stick_to_bottom(true).animated(false);
        area.min_scrolled_height(0.0).max_height(height - 16.0).show(ui, |ui| {
            for entry in view.entries().skip(view.entries().len().saturating_sub(lines_max)) {
                ui.label(layout(entry));
            }
        });
    });
}

fn layout(entry: &LogEntry) -> LayoutJob {
    let ((who, words), colour) = match entry {
        LogEntry::News(news @ (News::Chat(..) | News::Operator(_))) => {
            ((news.subject(), crate::wording::news_after_name(news)), theme::TEXT)
        }
        LogEntry::News(news) => ((news.subject(), crate::wording::news_after_name(news)), theme::FAINT),
        LogEntry::InRound(header, event) => {
            let profile = |worm: crate::engine::WormId| &header.entrants[worm.index()].profile;
            (
                (
                    Some(profile(event.subject())),
                    crate::wording::log_event_after_name(*event, |other| profile(other).name.as_str()),
                ),
                theme::FAINT,
            )
        }
        LogEntry::Refused(refusal) => ((None, crate::wording::refusal(refusal)), theme::DANGER),
    };
    let mut job = LayoutJob::default();
    if let Some(who) = who {
        job.append(who.name.as_str(), 0.0, TextFormat::simple(theme::bold(13.0), theme::ink(who.colour)));
    }
    job.append(&words, 0.0, TextFormat::simple(theme::regular(13.0), colour));
    job
}
