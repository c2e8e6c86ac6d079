//! Metrics of an utterance: its melody, its rhythm and its loudness.

use pcgkit::{MetricSpec, Shared, Speech};

use crate::gauge::{Gauge, weighted_mean};

/// Every metric of [`Speech`].
pub fn metrics() -> Vec<Gauge<Speech>> {
    let amount = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
    vec![
        Gauge::new(amount("pitch", "Geometric mean of the pitch, in hertz."), pitch),
        Gauge::new(amount("pitch_spread", "Standard deviation of the pitch, in semitones."), pitch_spread),
        Gauge::new(
            MetricSpec::new("final_rise", "Semitones from the first half of the last word to its second half."),
            final_rise,
        ),
        Gauge::new(amount("tempo", "Syllables per second."), |speech, _| {
            Some(speech.syllables.len() as f64 / seconds(speech)?)
        }),
        Gauge::new(amount("unevenness", "Standard deviation of the syllables' lengths, over their mean."), unevenness),
        Gauge::new(MetricSpec::new("loudness", "Mean power, in decibels from full scale.").at_most(0.0), loudness),
        Gauge::new(
            amount("pitch_motion", "Semitones that the pitch travels per second of voice.").on_request(),
            pitch_motion,
        ),
        Gauge::new(amount("duration", "Seconds from start to end.").on_request(), |speech, _| seconds(speech)),
    ]
}

fn seconds(speech: &Speech) -> Option<f64> {
    if speech.samples.is_empty() { None } else { Some(speech.seconds()) }
}

fn mean(values: impl Iterator<Item = f32>) -> Option<f64> {
    weighted_mean(values.map(|value| (value, 1.0)))
}

fn deviation(values: impl Iterator<Item = f32> + Clone) -> Option<f64> {
    let centre = mean(values.clone())? as f32;
    mean(values.map(|value| (value - centre).powi(2))).map(f64::sqrt)
}

/// The voiced frames, in semitones above 1 Hz.
fn semitones(pitches: &[Option<f32>]) -> impl Iterator<Item = f32> + Clone {
    pitches.iter().flatten().map(|hertz| 12.0 * hertz.log2())
}

fn pitch(speech: &Speech, _: &mut Shared) -> Option<f64> {
    Some((mean(semitones(&speech.pitches))? / 12.0).exp2())
}

fn pitch_spread(speech: &Speech, _: &mut Shared) -> Option<f64> {
    deviation(semitones(&speech.pitches))
}

fn pitch_motion(speech: &Speech, _: &mut Shared) -> Option<f64> {
    let steps = speech.pitches.windows(2).filter_map(|pair| Some(12.0 * (pair[1]? / pair[0]?).log2().abs()));
    Some(mean(steps)? * f64::from(Speech::SAMPLE_RATE) / Speech::FRAME as f64)
}

fn final_rise(speech: &Speech, _: &mut Shared) -> Option<f64> {
    let word = speech.pitches.rsplit(Option::is_none).find(|word| !word.is_empty())?;
    let (first, second) = word.split_at(word.len() / 2);
    Some(mean(semitones(second))? - mean(semitones(first))?)
}

fn unevenness(speech: &Speech, _: &mut Shared) -> Option<f64> {
    let lengths = speech.syllables.iter().copied();
    Some(deviation(lengths.clone())? / mean(lengths)?)
}

fn loudness(speech: &Speech, _: &mut Shared) -> Option<f64> {
    let power = mean(speech.samples.iter().map(|&sample| (f32::from(sample) / 32_768.0).powi(2)))?;
    if power > 0.0 { Some(10.0 * power.log10()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gauge::assert_readings;

    #[test]
    fn a_leap_of_two_octaves_has_known_measures() {
        let mut speech = Speech::default();
        speech.samples = [16_384, -16_384].repeat(8_000);
        speech.pitches = vec![None, Some(100.0), Some(100.0), Some(400.0), Some(400.0), None];
        speech.syllables = vec![0.25, 0.75];
        let expected = [
            ("pitch", 200.0),
            ("pitch_spread", 12.0),
            ("final_rise", 24.0),
            ("tempo", 2.0),
            ("unevenness", 0.5),
            ("loudness", -6.0206),
            ("pitch_motion", 1600.0),
            ("duration", 1.0),
        ];
        assert_readings(&metrics(), &speech, &expected.map(|(name, value)| (name, Some(value))));
    }

    #[test]
    fn silence_is_undefined() {
        assert_readings(
            &metrics(),
            &Speech::default(),
            &["pitch", "final_rise", "tempo", "loudness"].map(|name| (name, None)),
        );
    }
}
