//! The sounds that babble is made of.

/// How the voice and the mouth make one sound.
#[derive(Debug, Clone, Copy)]
pub(super) struct Phoneme {
    /// The three lowest resonances of the mouth, in hertz.
    pub formants: [f32; 3],
    /// The loudness of the voice, from 0 to 1.
    pub voice: f32,
    /// The loudness of the hiss, from 0 to 1.
    pub hiss: f32,
    /// The frequency at which the hiss is strongest.
    pub hiss_band: f32,
    /// Whether the hiss is one burst, as the mouth opens at the end.
    pub is_stop: bool,
}

const fn voiced(formants: [f32; 3], voice: f32) -> Phoneme {
    Phoneme { formants, voice, hiss: 0.0, hiss_band: 3000.0, is_stop: false }
}

const fn stop(formants: [f32; 3], hiss_band: f32) -> Phoneme {
    Phoneme { hiss: 0.3, hiss_band, is_stop: true, ..voiced(formants, 0.15) }
}

const fn fricative(formants: [f32; 3], hiss_band: f32) -> Phoneme {
    Phoneme { hiss: 0.15, hiss_band, ..voiced(formants, 0.25) }
}

/// a, e, i, o, u.
pub(super) const VOWELS: [Phoneme; 5] = [
    voiced([900.0, 1350.0, 2900.0], 1.0),
    voiced([580.0, 2300.0, 3000.0], 1.0),
    voiced([350.0, 2750.0, 3400.0], 0.9),
    voiced([560.0, 950.0, 2800.0], 1.0),
    voiced([380.0, 880.0, 2700.0], 0.9),
];

/// m, n, b, d, g, v, z. All are voiced, so that they carry the melody.
pub(super) const CONSONANTS: [Phoneme; 7] = [
    voiced([280.0, 1100.0, 2500.0], 0.4),
    voiced([280.0, 1700.0, 2800.0], 0.4),
    stop([220.0, 950.0, 2400.0], 1100.0),
    stop([220.0, 1850.0, 2900.0], 3800.0),
    stop([220.0, 2200.0, 2700.0], 2300.0),
    fricative([260.0, 1200.0, 2400.0], 2800.0),
    fricative([260.0, 1600.0, 2800.0], 5800.0),
];

/// l, r, w: what may follow another consonant.
pub(super) const LIQUIDS: [Phoneme; 3] =
    [voiced([380.0, 1250.0, 3100.0], 0.6), voiced([380.0, 1200.0, 1650.0], 0.6), voiced([330.0, 720.0, 2500.0], 0.6)];
