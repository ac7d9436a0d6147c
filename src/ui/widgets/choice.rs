//! A row of buttons, of which one is selected.

use crate::wording;
use egui::{Button, RichText, Ui, vec2};

/// Shows a button for each of `words`, and returns the index of the one that was clicked. A screen reader
/// says `what` before each word.
pub fn choice(ui: &mut Ui, what: &str, words: &[impl AsRef<str>], chosen: usize) -> Option<usize> {
    let mut clicked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().button_padding = vec2(8.0, 3.0);
        for (index, word) in words.iter().enumerate() {
            let word = word.as_ref();
            let button = Button::new(RichText::new(wording::capitalised(word)).size(13.0)).selected(index == chosen);
            if ui.add(button).accessible_name(format!("{what}: {word}")).clicked() {
                clicked = Some(index);
            }
        }
    });
    clicked
}
