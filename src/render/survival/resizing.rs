//! The trails at a size that may change. The old picture stays up to date and on the screen,
//! stretched, until the new one is whole, so that no trail is ever unseen.

use super::texture::{Batch, Effort, Subject, TrailTexture};
use crate::engine::survival::History;
use egui::{Context, TextureId};

#[derive(Default)]
struct Sheet {
    texture: TrailTexture,
    batch: Option<Batch>,
}

impl Sheet {
    fn collect(&mut self, subject: Subject, past: History, effort: Effort) {
        self.batch = Some(self.texture.collect(subject, past, effort));
    }

    fn paint(&mut self, context: &Context) -> Option<TextureId> {
        self.texture.paint(context, self.batch.as_ref()?)
    }

    fn is_whole(&self) -> bool {
        self.batch.as_ref().is_some_and(|batch| batch.is_last)
    }
}

#[derive(Default)]
pub struct Resizable {
    shown: Sheet,
    next: Option<Sheet>,
}

impl Resizable {
    pub fn collect(&mut self, subject: Subject, past: History, is_patient: bool) {
        if let Some(whole) = self.next.take_if(|next| next.is_whole()) {
            self.shown = whole;
        }
        match self.shown.texture.subject().filter(|old| old.size != subject.size && !is_patient).cloned() {
            Some(old) => {
                self.shown.collect(old, past, Effort::Brisk);
                self.next.get_or_insert_default().collect(subject, past, Effort::Leisurely);
            }
            None => {
                self.shown.collect(subject, past, if is_patient { Effort::Patient } else { Effort::Brisk });
                self.next = None;
            }
        }
    }

    /// Once after each [`Resizable::collect`].
    pub fn paint(&mut self, context: &Context) -> Option<TextureId> {
        self.next.iter_mut().for_each(|next| _ = next.paint(context));
        self.shown.paint(context)
    }

    pub fn is_behind(&self) -> bool {
        self.next.is_some() || !self.shown.is_whole()
    }
}
