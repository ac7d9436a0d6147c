//! A GIF with one palette, in which a frame holds only what differs from the one before.

use color_quant::NeuQuant;
use image::RgbaImage;

const UNCHANGED: u8 = 255;

/// There is at least one frame, and all have one size.
pub fn encode(frames: &[RgbaImage], delay_cs: u16) -> Vec<u8> {
    // The ground covers most of a picture, and would take most of the palette if every pixel counted.
    let sampled = frames
        .iter()
        .rev()
        .step_by(frames.len().div_ceil(6))
        .flat_map(|frame| frame.as_chunks::<4>().0.chunk_by(|a, b| a == b));
    let palette = NeuQuant::new(6, UNCHANGED.into(), &sampled.flat_map(|run| run[0]).collect::<Vec<u8>>());
    let [width, height] = [frames[0].width(), frames[0].height()].map(|side| side as u16);
    let mut encoder = gif::Encoder::new(Vec::new(), width, height, &[palette.color_map_rgb(), vec![0; 3]].concat())
        .expect("it is all in memory");
    encoder.set_repeat(gif::Repeat::Infinite).expect("it is all in memory");
    let (mut shown, mut nearest) =
        (vec![UNCHANGED; usize::from(width) * usize::from(height)], vec![UNCHANGED; 1 << 18]);
    for frame in frames {
        let changes = frame.as_chunks::<4>().0.iter().zip(&mut shown).map(|(pixel, shown)| {
            let index = &mut nearest[pixel[..3].iter().fold(0, |key, &channel| key << 6 | usize::from(channel >> 2))];
            if *index == UNCHANGED {
                *index = palette.index_of(pixel) as u8;
            }
            if std::mem::replace(shown, *index) == *index { UNCHANGED } else { *index }
        });
        let frame = gif::Frame::from_indexed_pixels(width, height, changes.collect::<Vec<u8>>(), Some(UNCHANGED));
        encoder
            .write_frame(&gif::Frame { delay: delay_cs, dispose: gif::DisposalMethod::Keep, ..frame })
            .expect("it is all in memory");
    }
    encoder.into_inner().expect("it is all in memory")
}
