//! A small formant synthesiser: a buzz through three resonators in a row, and a hiss through a fourth.

use std::f32::consts::{PI, TAU};

use pcgkit::{Rng, Speech};

use super::phonemes::Phoneme;
use super::{Phone, Word};

const RATE: f32 = Speech::SAMPLE_RATE as f32;
const FRAME_SECONDS: f32 = Speech::FRAME as f32 / RATE;
const BANDWIDTHS: [f32; 3] = [130.0, 150.0, 220.0];
/// The share of the way to its target that the mouth, or the pitch, moves in each frame.
const GLIDE: f32 = 0.22;
/// The frames at the end of a stop in which its burst is heard.
const BURST_FRAMES: usize = 4;
/// The root mean square of a vowel at volume 1, as a share of full scale.
const LEVEL: f32 = 0.14;

pub(super) fn speak(words: &[Word], volume: f64, rng: &mut Rng) -> Speech {
    let first = words[0][0][0];
    let mut throat = Throat::new(first, volume as f32 * LEVEL);
    let mut speech = Speech::default();
    for word in words {
        let mut last = first;
        for syllable in word {
            let start = speech.pitches.len();
            for &phone in syllable {
                throat.say(phone, &mut speech, rng);
                last = phone;
            }
            speech.syllables.push((speech.pitches.len() - start) as f32 * FRAME_SECONDS);
        }
        let silence = Phoneme { voice: 0.0, ..last.phoneme };
        throat.say(Phone { phoneme: silence, milliseconds: 60.0 + last.milliseconds / 3.0, ..last }, &mut speech, rng);
    }
    speech
}

/// A two-pole filter that passes a constant unchanged.
#[derive(Default, Clone, Copy)]
struct Resonator {
    feedback: [f32; 2],
    outputs: [f32; 2],
}

impl Resonator {
    fn tune(&mut self, frequency: f32, bandwidth: f32) {
        let decay = (-PI * bandwidth / RATE).exp();
        self.feedback = [2.0 * decay * (TAU * frequency / RATE).cos(), -decay * decay];
    }

    #[inline]
    fn pass(&mut self, input: f32) -> f32 {
        let [b, c] = self.feedback;
        let [last, before_last] = self.outputs;
        let output = (1.0 - b - c) * input + b * last + c * before_last;
        self.outputs = [output, last];
        output
    }
}

/// Makes one filter's output equally loud whatever it is tuned to.
#[derive(Default)]
struct Leveller {
    power: f32,
    gain: f32,
}

impl Leveller {
    /// Adds `sound` to `mix` with the root mean square `level`.
    fn add(&mut self, sound: &[f32; Speech::FRAME], level: f32, mix: &mut [f32; Speech::FRAME]) {
        let power = sound.iter().map(|sample| sample * sample).sum::<f32>() / Speech::FRAME as f32;
        let rate = if power > self.power { 0.5 } else { 0.2 };
        self.power += rate * (power - self.power);
        let step = (level / self.power.sqrt().max(1e-3) - self.gain) / Speech::FRAME as f32;
        for (mixed, sample) in mix.iter_mut().zip(sound) {
            self.gain += step;
            *mixed += self.gain * sample;
        }
    }
}

struct Throat {
    level: f32,
    pitch: f32,
    formants: [f32; 3],
    voice: f32,
    /// How far the vocal folds are through their cycle, from 0 to 1.
    phase: f32,
    mouth: [Resonator; 3],
    teeth: Resonator,
    buzz_leveller: Leveller,
    hiss_leveller: Leveller,
}

impl Throat {
    fn new(first: Phone, level: f32) -> Self {
        Self {
            level,
            pitch: first.pitch as f32,
            formants: first.phoneme.formants,
            voice: 0.0,
            phase: 0.0,
            mouth: [Resonator::default(); 3],
            teeth: Resonator::default(),
            buzz_leveller: Leveller::default(),
            hiss_leveller: Leveller::default(),
        }
    }

    fn say(&mut self, Phone { phoneme, milliseconds, pitch }: Phone, speech: &mut Speech, rng: &mut Rng) {
        let frames = (milliseconds as f32 / 1000.0 / FRAME_SECONDS).round() as usize;
        // Each hiss starts afresh, since the gain that suited the last one would click.
        self.hiss_leveller = Leveller::default();
        self.teeth = Resonator::default();
        self.teeth.tune(phoneme.hiss_band, 1200.0);
        for frame in 0..frames {
            self.pitch += GLIDE * (pitch as f32 - self.pitch);
            self.voice += 1.5 * GLIDE * (phoneme.voice - self.voice);
            for (index, formant) in self.formants.iter_mut().enumerate() {
                *formant += GLIDE * (phoneme.formants[index] - *formant);
                self.mouth[index].tune(*formant, BANDWIDTHS[index]);
            }
            let mut mix = [0.0; Speech::FRAME];
            let buzz = std::array::from_fn(|_| {
                let pulse = self.pulse();
                self.mouth.iter_mut().fold(pulse, |sound, resonator| resonator.pass(sound))
            });
            self.buzz_leveller.add(&buzz, self.level * self.voice, &mut mix);
            if phoneme.hiss > 0.0 && (!phoneme.is_stop || frame + BURST_FRAMES >= frames) {
                let hiss = std::array::from_fn(|_| self.teeth.pass(rng.next_u32() as i32 as f32 / i32::MAX as f32));
                self.hiss_leveller.add(&hiss, self.level * phoneme.hiss, &mut mix);
            }
            // The rare peak is rounded off rather than clipped.
            speech.samples.extend(mix.map(|sample| (32_000.0 * sample / (1.0 + sample * sample).sqrt()) as i16));
            speech.pitches.push(if phoneme.voice > 0.0 { Some(self.pitch) } else { None });
        }
    }

    /// The next sample of a sawtooth whose jump is rounded, so that high pitches do not alias.
    #[inline]
    fn pulse(&mut self) -> f32 {
        let step = self.pitch / RATE;
        self.phase += step;
        if self.phase >= 1.0 {
            self.phase -= 1.0;
        }
        let after = (1.0 - self.phase / step).max(0.0);
        let before = (1.0 - (1.0 - self.phase) / step).max(0.0);
        2.0 * self.phase - 1.0 + after * after - before * before
    }
}
