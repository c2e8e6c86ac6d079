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
        let ([b, c], [last, before]) = (self.feedback, self.outputs);
        self.outputs = [(1.0 - b - c) * input + b * last + c * before, last];
        self.outputs[0]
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
        self.power += if power > self.power { 0.5 } else { 0.2 } * (power - self.power);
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
    levellers: [Leveller; 2],
}

impl Throat {
    fn new(first: Phone, level: f32) -> Self {
        let (pitch, formants) = (first.pitch as f32, first.phoneme.formants);
        let (mouth, teeth, levellers) = Default::default();
        Self { level, pitch, formants, voice: 0.0, phase: 0.0, mouth, teeth, levellers }
    }

    fn say(&mut self, Phone { phoneme, milliseconds, pitch }: Phone, speech: &mut Speech, rng: &mut Rng) {
        let frames = (milliseconds as f32 / 1000.0 / FRAME_SECONDS).round() as usize;
        // Each hiss starts afresh, since the gain that suited the last one would click.
        (self.teeth, self.levellers[1]) = Default::default();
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
            self.levellers[0].add(&buzz, self.level * self.voice, &mut mix);
            if phoneme.hiss > 0.0 && (!phoneme.is_stop || frame + BURST_FRAMES >= frames) {
                let hiss = std::array::from_fn(|_| self.teeth.pass(rng.next_u32() as i32 as f32 / i32::MAX as f32));
                self.levellers[1].add(&hiss, self.level * phoneme.hiss, &mut mix);
            }
            // The rare peak is rounded off rather than clipped.
            speech.samples.extend(mix.map(|sample| (32_000.0 * sample / (1.0 + sample * sample).sqrt()) as i16));
            speech.pitches.push((phoneme.voice > 0.0).then_some(self.pitch));
        }
    }

    /// The next sample of a sawtooth whose jump is rounded, so that high pitches do not alias.
    #[inline]
    fn pulse(&mut self) -> f32 {
        let step = self.pitch / RATE;
        self.phase += step;
        self.phase -= if self.phase >= 1.0 { 1.0 } else { 0.0 };
        let (after, before) = ((1.0 - self.phase / step).max(0.0), (1.0 - (1.0 - self.phase) / step).max(0.0));
        2.0 * self.phase - 1.0 + after * after - before * before
    }
}
