//! Babble that carries an emotion, after Oudeyer, "The Production and Recognition of Emotions in Speech".
//!
//! Random syllables get a duration and a pitch for each phoneme; accents and the last word's contour then bend them.

mod phonemes;
mod synthesiser;

use pcgkit::{Generator, Result, Rng, Speech};
use pcgkit_derive::{Choice, Params};

use phonemes::{CONSONANTS, LIQUIDS, Phoneme, VOWELS};

/// No voice goes beyond these pitches, in hertz.
const LOWEST_PITCH: f64 = 50.0;
const HIGHEST_PITCH: f64 = 950.0;

/// Which way the pitch moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Choice)]
#[allow(missing_docs)]
pub enum Contour {
    Falling,
    Flat,
    Rising,
}

impl Contour {
    fn sign(self) -> f64 {
        match self {
            Self::Falling => -1.0,
            Self::Flat => 0.0,
            Self::Rising => 1.0,
        }
    }
}

/// A few words of cartoon babble, whose melody and rhythm carry an emotion.
#[derive(Debug, Clone, Params)]
pub struct Voice {
    /// The pitch of unaccented syllables, in hertz.
    #[param(min = 120.0, max = 500.0, default = 280.0, log)]
    pub mean_pitch: f64,
    /// How far the pitch varies within and between syllables, in hertz.
    #[param(min = 2.0, max = 100.0, default = 20.0)]
    pub pitch_var: f64,
    /// The pitch of accented syllables, in hertz. Below the mean, accents dip.
    #[param(min = 100.0, max = 650.0, default = 370.0, log)]
    pub max_pitch: f64,
    /// The length of a phoneme, in milliseconds.
    #[param(min = 60.0, max = 300.0, default = 140.0, log)]
    pub mean_duration: f64,
    /// How far that varies, and how much an accent adds, in milliseconds.
    #[param(min = 0.0, max = 150.0, default = 50.0)]
    pub duration_var: f64,
    /// How likely a word is to be accented.
    #[param(min = 0.0, max = 1.0, default = 0.4)]
    pub accent_chance: f64,
    /// Whether the last word is accented.
    #[param(default = false)]
    pub last_word_accented: bool,
    /// How the pitch moves within an accented syllable.
    #[param(default = Contour::Rising)]
    pub default_contour: Contour,
    /// How the pitch moves over the last word.
    #[param(default = Contour::Falling)]
    pub last_word_contour: Contour,
    /// How loud it is; 1 is an ordinary voice.
    #[param(min = 0.25, max = 2.0, default = 1.0, log)]
    pub volume: f64,
}

/// One phoneme as it is to be spoken.
#[derive(Debug, Clone, Copy)]
struct Phone {
    phoneme: Phoneme,
    milliseconds: f64,
    pitch: f64,
}

/// One or two consonants, then a vowel.
type Syllable = Vec<Phone>;
type Word = Vec<Syllable>;

impl Generator for Voice {
    type Output = Speech;

    fn generate(&self, rng: &mut Rng) -> Result<Speech> {
        Ok(synthesiser::speak(&self.sentence(rng), self.volume, rng))
    }
}

impl Voice {
    fn sentence(&self, rng: &mut Rng) -> Vec<Word> {
        let count = rng.int(3..=4);
        let mut words: Vec<Word> = Vec::new();
        for number in 1..=count {
            let mut word: Word = (0..rng.int(2..=3)).map(|_| self.syllable(rng)).collect();
            let is_accented = rng.chance(self.accent_chance);
            let stressed = rng.index(word.len());
            if number == count {
                self.shape_last_word(&mut word);
            } else if is_accented {
                self.accent(&mut word[stressed], self.default_contour);
            }
            words.push(word);
        }
        for phone in words.iter_mut().flatten().flatten() {
            phone.pitch = phone.pitch.clamp(LOWEST_PITCH, HIGHEST_PITCH);
        }
        words
    }

    fn syllable(&self, rng: &mut Rng) -> Syllable {
        let groups: &[&[Phoneme]] =
            if rng.chance(0.8) { &[&CONSONANTS, &VOWELS] } else { &[&CONSONANTS, &LIQUIDS, &VOWELS] };
        let pitch = self.mean_pitch + self.pitch_var * rng.uniform(-0.5, 0.5);
        let phone = |group: &&[Phoneme]| {
            let milliseconds = self.mean_duration + self.duration_var * rng.unit();
            Phone { phoneme: group[rng.index(group.len())], milliseconds, pitch }
        };
        let mut syllable: Syllable = groups.iter().map(phone).collect();
        self.tune(&mut syllable, pitch, Contour::Rising);
        syllable
    }

    /// Puts the consonants on one side of `pitch` and the vowel on the other.
    fn tune(&self, syllable: &mut Syllable, pitch: f64, contour: Contour) {
        let vowel = syllable.len() - 1;
        for (index, phone) in syllable.iter_mut().enumerate() {
            let side = if index == vowel { 0.5 } else { -0.5 };
            phone.pitch = pitch + contour.sign() * self.pitch_var * side;
        }
    }

    fn accent(&self, syllable: &mut Syllable, contour: Contour) {
        for phone in syllable.iter_mut() {
            phone.milliseconds += self.duration_var;
        }
        self.tune(syllable, self.max_pitch, contour);
    }

    /// Accents the last word if asked, and moves each of its syllables further along its contour than the one before.
    fn shape_last_word(&self, word: &mut Word) {
        for (index, syllable) in word.iter_mut().enumerate() {
            if self.last_word_accented {
                self.accent(syllable, self.last_word_contour);
            }
            let step = self.last_word_contour.sign() * self.pitch_var / 2.0 * f64::from(1 << index);
            for phone in syllable.iter_mut() {
                phone.pitch += step;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Params;

    use super::*;

    fn steady(mean_pitch: f64) -> Voice {
        Voice { mean_pitch, pitch_var: 2.0, accent_chance: 0.0, duration_var: 0.0, ..Voice::defaults() }
    }

    #[test]
    fn the_sound_repeats_at_the_pitch_asked_for() {
        for pitch in [125.0, 200.0, 400.0] {
            let speech = steady(pitch).generate(&mut Rng::new(1)).unwrap();
            let likeness = |lag: usize| -> i64 {
                speech.samples.iter().zip(&speech.samples[lag..]).map(|(&a, &b)| i64::from(a) * i64::from(b)).sum()
            };
            let period = (25..200).max_by_key(|&lag| likeness(lag)).unwrap();
            assert!((16_000.0 / period as f64 / pitch - 1.0).abs() < 0.02, "{period} samples for {pitch} Hz");
        }
    }

    #[test]
    fn accents_reach_the_maximum_pitch_and_last_longer() {
        let voice = Voice { accent_chance: 1.0, max_pitch: 600.0, duration_var: 50.0, ..steady(200.0) };
        let words = voice.sentence(&mut Rng::new(2));
        for word in &words[..words.len() - 1] {
            let accented: Vec<&Syllable> = word.iter().filter(|syllable| syllable[0].pitch > 598.0).collect();
            assert!(accented.len() == 1 && accented[0].iter().all(|phone| phone.milliseconds >= 190.0));
        }
    }

    #[test]
    fn the_last_word_follows_its_contour() {
        for (last_word_contour, rise) in [(Contour::Falling, -20.0), (Contour::Flat, 0.0), (Contour::Rising, 20.0)] {
            let voice = Voice { last_word_contour, last_word_accented: true, pitch_var: 40.0, ..Voice::defaults() };
            let word = voice.sentence(&mut Rng::new(3)).pop().unwrap();
            assert_eq!(word[1][0].pitch - word[0][0].pitch, rise);
        }
    }

    #[test]
    fn extreme_settings_are_audible_and_never_clip() {
        let mut rng = Rng::new(4);
        for _ in 0..60 {
            let numbers: Vec<f64> = Voice::specs().iter().map(|spec| spec.at(rng.index(2) as f64)).collect();
            let speech = Voice::from_numbers(&numbers).generate(&mut rng).unwrap();
            let peak = speech.samples.iter().map(|sample| sample.unsigned_abs()).max().unwrap();
            assert!((1_000..32_767).contains(&peak), "{peak} at {numbers:?}");
        }
    }
}
