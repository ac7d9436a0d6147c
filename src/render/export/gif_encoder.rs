//! Encodes a GIF with one palette, in which a frame holds only what differs from the one before.

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use image::RgbaImage;

/// The palette's last index is transparent, and leaves a pixel as it was. All before it are colours.
const TRANSPARENT: u8 = 255;
/// The palette is chosen from about this many frames.
const SAMPLED_FRAMES: usize = 6;
/// NeuQuant learns from one pixel in this many.
const SAMPLE_FACTOR: i32 = 6;
/// Colours that agree in this many high bits of each channel get the same palette index.
const CACHE_BITS: usize = 6;

/// The bytes of a GIF that loops, and shows each frame for `delay_cs` hundredths of a second. There must be
/// at least one frame, and all must have one size.
pub fn encode(frames: &[RgbaImage], delay_cs: u16) -> Vec<u8> {
    let mut palette = GifPalette::choose(frames);
    let width = frames[0].width() as u16;
    let height = frames[0].height() as u16;
    let mut encoder = Encoder::new(Vec::new(), width, height, &palette.rgb_bytes()).expect("it is all in memory");
    encoder.set_repeat(Repeat::Infinite).expect("it is all in memory");

    let mut shown = vec![TRANSPARENT; usize::from(width) * usize::from(height)];
    for picture in frames {
        let mut changes = vec![TRANSPARENT; shown.len()];
        for ((pixel, shown), change) in pixels(picture).iter().zip(&mut shown).zip(&mut changes) {
            let index = palette.index_of(pixel);
            if index != *shown {
                *shown = index;
                *change = index;
            }
        }
        let mut frame = Frame::from_indexed_pixels(width, height, changes, Some(TRANSPARENT));
        frame.delay = delay_cs;
        frame.dispose = DisposalMethod::Keep;
        encoder.write_frame(&frame).expect("it is all in memory");
    }
    encoder.into_inner().expect("it is all in memory")
}

fn pixels(picture: &RgbaImage) -> &[[u8; 4]] {
    let (pixels, _) = picture.as_chunks();
    pixels
}

/// The colours of a GIF, with a cache of which is nearest to a pixel.
struct GifPalette {
    colours: NeuQuant,
    /// An entry is [`TRANSPARENT`] until it has been looked up.
    nearest: Vec<u8>,
}

impl GifPalette {
    fn choose(frames: &[RgbaImage]) -> GifPalette {
        let mut samples = Vec::new();
        for frame in frames.iter().rev().step_by(frames.len().div_ceil(SAMPLED_FRAMES)) {
            // A run of equal pixels counts once. The ground covers most of a picture, and would otherwise
            // take most of the palette.
            for run in pixels(frame).chunk_by(|a, b| a == b) {
                samples.extend(run[0]);
            }
        }
        GifPalette {
            colours: NeuQuant::new(SAMPLE_FACTOR, TRANSPARENT.into(), &samples),
            nearest: vec![TRANSPARENT; 1 << (3 * CACHE_BITS)],
        }
    }

    /// The colour table, with black in the place of the transparent index.
    fn rgb_bytes(&self) -> Vec<u8> {
        [self.colours.color_map_rgb(), vec![0; 3]].concat()
    }

    fn index_of(&mut self, pixel: &[u8; 4]) -> u8 {
        let key =
            pixel[..3].iter().fold(0, |key, &channel| key << CACHE_BITS | usize::from(channel) >> (8 - CACHE_BITS));
        if self.nearest[key] == TRANSPARENT {
            self.nearest[key] = self.colours.index_of(pixel) as u8;
        }
        self.nearest[key]
    }
}
