//! A spoken sound, with the pitch at which it was spoken.

use crate::{Artifact, Export, Picture, Rgb};

const WIDTH: usize = 320;
const HEIGHT: usize = 240;
/// The rows that the pitch curve may use. The waveform lies below them.
const PITCH_ROWS: f32 = 180.0;
/// The pitches at the foot and the top of the picture, in hertz.
const LOWEST_PITCH: f32 = 45.0;
const HIGHEST_PITCH: f32 = 1000.0;
const PAPER: Rgb = [248, 248, 246];
const RULE: Rgb = [222, 222, 220];
const CURVE: Rgb = [0, 114, 178];
const WAVE: Rgb = [130, 130, 134];

/// One utterance.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Speech {
    /// The sound, one channel at [`Speech::SAMPLE_RATE`].
    pub samples: Vec<i16>,
    /// The pitch in hertz of each [`Speech::FRAME`] samples, or `None` where the voice is silent.
    pub pitches: Vec<Option<f32>>,
    /// The length of each syllable in seconds.
    pub syllables: Vec<f32>,
}

impl Speech {
    /// Samples per second.
    pub const SAMPLE_RATE: u32 = 16_000;
    /// Samples per frame of pitch: 5 ms.
    pub const FRAME: usize = 80;

    /// Its length in seconds.
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(Self::SAMPLE_RATE)
    }

    fn wav(&self) -> Vec<u8> {
        const PCM_MONO: [u8; 4] = [1, 0, 1, 0];
        const TWO_BYTES_SIXTEEN_BITS: [u8; 4] = [2, 0, 16, 0];
        let length = 2 * self.samples.len() as u32;
        let number = u32::to_le_bytes;
        let riff = [*b"RIFF", number(36 + length), *b"WAVE"];
        let rate = number(Self::SAMPLE_RATE);
        let byte_rate = number(2 * Self::SAMPLE_RATE);
        let format = [*b"fmt ", number(16), PCM_MONO, rate, byte_rate, TWO_BYTES_SIXTEEN_BITS];
        let header = riff.into_iter().chain(format).chain([*b"data", number(length)]).flatten();
        header.chain(self.samples.iter().flat_map(|sample| sample.to_le_bytes())).collect()
    }

    /// Pitch on a fixed scale above the waveform, ruled at each second and at the octaves of 100 Hz.
    fn draw(&self) -> Picture {
        let row = |hertz: f32| {
            let below_top = (HIGHEST_PITCH / hertz.clamp(LOWEST_PITCH, HIGHEST_PITCH)).ln();
            (PITCH_ROWS * below_top / (HIGHEST_PITCH / LOWEST_PITCH).ln()) as usize
        };
        let column = |sample: usize| sample * WIDTH / self.samples.len().max(1);
        let octaves = [50.0, 100.0, 200.0, 400.0, 800.0].map(row);
        let seconds: Vec<usize> = (0..self.samples.len()).step_by(Self::SAMPLE_RATE as usize).map(column).collect();
        let is_ruled = |x, y| octaves.contains(&y) || seconds.contains(&x);
        let mut picture = Picture::from_fn(WIDTH, HEIGHT, |x, y| if is_ruled(x, y) { RULE } else { PAPER });
        let reach = (HEIGHT - PITCH_ROWS as usize) / 2;
        for (index, sample) in self.samples.iter().enumerate() {
            let height = usize::from(sample.unsigned_abs()) * reach / (1 << 15);
            for y in HEIGHT - reach - height..=HEIGHT - reach + height {
                picture.set(column(index), y, WAVE);
            }
        }
        for (frame, pair) in self.pitches.windows(2).enumerate() {
            let [Some(from), Some(to)] = *pair else { continue };
            for x in column(frame * Self::FRAME)..=column((frame + 1) * Self::FRAME) + 1 {
                for y in row(from.max(to))..=row(from.min(to)) + 2 {
                    picture.set(x, y.saturating_sub(1), CURVE);
                }
            }
        }
        picture
    }
}

impl Artifact for Speech {
    fn picture(&self) -> Option<Picture> {
        Some(self.draw())
    }

    fn export(&self) -> Option<Export> {
        Some(Export::new("wav", self.wav()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_is_canonical_sixteen_bit_mono_wav() {
        let expected = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x80\x3e\0\0\0\x7d\0\0\x02\0\x10\0data\x04\0\0\0";
        let wav = Speech { samples: vec![1, -2], ..Speech::default() }.wav();
        assert_eq!(wav, [&expected[..], &[1, 0, 0xfe, 0xff]].concat());
    }

    #[test]
    fn a_pitch_of_400_hertz_is_drawn_on_its_rule() {
        let curve = Speech { samples: vec![0; 800], pitches: vec![Some(400.0); 10], ..Speech::default() }.draw();
        let silence = Speech { samples: vec![0; 800], ..Speech::default() }.draw();
        let second_rule = (0..HEIGHT).filter(|y| silence.pixels()[y * WIDTH + 100] == RULE).nth(1).unwrap();
        assert_eq!(curve.pixels()[second_rule * WIDTH + 100], CURVE);
    }
}
