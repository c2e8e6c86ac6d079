//! A program with content of its own, which implements every method of every trait.

use std::any::Any;
use std::sync::Arc;

use pcgkit::analysis::*;
use pcgkit::*;

pub struct Melody(Vec<i64>);

impl Artifact for Melody {
    fn picture(&self) -> Option<Picture> {
        Some(Picture::from_fn(self.0.len(), 1, |x, _| [self.0[x] as u8; 3]))
    }

    fn export(&self) -> Option<Export> {
        Some(Export::new("txt", format!("{:?}", self.0)))
    }
}

#[derive(Choice, PartialEq)]
enum Direction {
    Up,
    Down,
}

/// Random steps from a first note.
#[derive(Params)]
pub struct Tune {
    /// The largest step.
    #[param(min = 0, max = 10, default = 4)]
    leap: i64,
    #[param(min = 0.1, max = 10.0, default = 1.0, log, fixed)]
    stretch: f64,
    #[param(default = Direction::Up, fixed)]
    direction: Direction,
    #[param(default = false, fixed)]
    is_silent: bool,
    #[param(skip)]
    first: Arc<i64>,
}

impl Generator for Tune {
    type Output = Melody;

    fn generate(&self, rng: &mut Rng) -> Result<Melody> {
        if self.is_silent {
            bail!("no notes");
        }
        let step = if self.direction == Direction::Up { self.stretch } else { -self.stretch };
        Ok(Melody(vec![*self.first, *self.first + (step * rng.int(0..=self.leap) as f64) as i64]))
    }

    fn version() -> &'static str {
        "1"
    }

    fn inputs() -> Vec<InputSpec> {
        vec![InputSpec::text("key", "The first note.", &["c"])]
    }

    fn prepare(inputs: Inputs) -> Result<Prepared> {
        Ok(Prepared::new(if matches!(inputs.get("key"), Some(Input::Preset(_))) { 60_i64 } else { 0 }))
    }

    fn attach(&mut self, prepared: &Prepared) {
        self.first = prepared.get().unwrap_or_default();
    }
}

/// The last note, transposed by an option.
#[derive(Clone)]
pub struct Notes(f64);

impl Metric for Notes {
    type Input = Melody;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("last", "The last note.").option("transpose", "Semitones to add.")
    }

    fn measure(&self, Melody(notes): &Melody, shared: &mut Shared) -> Result<Option<f64>> {
        Ok(shared.get_or_compute(|_| notes.last().copied()).map(|note| note as f64 + self.0))
    }

    fn version(&self) -> &str {
        "1"
    }

    fn set_option(&mut self, _: &str, value: &str) -> Result<()> {
        self.0 = value.parse().map_err(Error::new)?;
        Ok(())
    }
}

functions! {
    <Tune as Params>::about => fn() -> &'static str;
    <Tune as Params>::specs => fn() -> Vec<ParamSpec>;
    <Tune as Params>::from_numbers => fn(&[f64]) -> Tune;
    <Tune as Params>::defaults => fn() -> Tune;
    <Direction as Choice>::from_index => fn(usize) -> Direction;
}

const _: &[&str] = <Direction as Choice>::NAMES;

#[test]
fn its_content_is_sampled_analysed_and_made_again() -> Result<()> {
    let registry = Registry::default().generator::<Tune>("tune").metric(Notes(0.0));
    let mut options = SourceOptions::default();
    options.metric_options.push(("transpose".into(), "12".into()));
    let sources = registry.open_all(&["tune:key=c", "tune:key=c,direction=down"], &options)?;
    let [up, down] = [0, 1].map(|place| Survey::new(&sources[place], &[]).unwrap().seed(7).sample(200).unwrap());

    let artifact: Arc<dyn Any + Send + Sync> = up.artifact(3).unwrap();
    assert_eq!(artifact.downcast::<Melody>().unwrap().0[1] as f64 + 12.0, up.column("last").unwrap()[3]);
    let found = overview(&down)?;
    assert_eq!((found.metrics[0].min, found.metrics[0].max), (Some(68.0), Some(72.0)));
    assert_eq!(edistance(&up, &[down], &EdistanceOptions::default())?.candidates[0].p_holm, Some(0.001));

    let sampler = Sampler::new(&sources[0].clone().into_generator()?, &["last"])?.seed(7);
    assert_eq!(sampler.sample(200)?.column("last"), up.column("last"));
    let curve = &smoothness(&sampler, &SmoothnessOptions::default())?.curves[0];
    assert_eq!((curve.param.as_str(), curve.points[10].value.as_f64()), ("leap", Some(10.0)));
    crate::formula::assert_near(curve.points[10].mean, 77.0, 0.7);

    let found = hunt(&sampler.into(), &HuntOptions::new("last > 75".parse()?))?;
    assert_eq!(found.worst[0].metrics, [("last".into(), Some(76.0))]);
    Ok(())
}
