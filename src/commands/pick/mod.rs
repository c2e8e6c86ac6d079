//! `pcgkit pick`.

mod method;
mod pool;
mod report;
mod spread;

use pcgkit_core::bail_option;
use pcgkit_metrics::games::Question;

use self::method::{Distance, PickOptions};
use crate::commands::shared::baseline::metrics_to_watch;
use crate::commands::shared::expression::Condition;
use crate::commands::shared::options::{MeasureArgs, SizeArgs};
use crate::commands::shared::{check_range, defaults, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::sample::{Magnitude, SeedList};
use crate::{Result, Source};

const MOST_PICKS: usize = 5000;
const DISTANCES: [(&str, Distance); 3] =
    [("both", Distance::Both), ("hamming", Distance::Hamming), ("metrics", Distance::Metrics)];

const EXAMPLES: &str = "\
Examples:
  pcgkit pick dungeon --count 12 --order solution       Twelve that can be won, from short to long
  pcgkit pick cave --count 30 --where 'connectedness > 0.9' --samples 20000
  pcgkit pick dungeon --count 7 --seeds 1..5000 --keep 42 --exclude last-week.txt

The exit status is 1 if too few seeds qualify.";

/// Choose seeds to ship: ones that meet a condition, and are as unlike each other as possible
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("metric", |arg| arg.help("Metrics in which the seeds should differ [default: the default set, and the count of each tag]")))]
#[command(mut_arg("samples", |arg| arg.help("Seeds to choose from")))]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// Seeds to choose, with those of --keep
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = values::count)]
    count: usize,
    /// What each must meet [default: with a game, that it can be won and has no soft lock]
    #[arg(long = "where", value_name = "CONDITION", allow_hyphen_values = true)]
    condition: Option<String>,
    /// Spread them along this metric, and list them from its lowest value up; -METRIC goes down
    #[arg(long, value_name = "METRIC", allow_hyphen_values = true)]
    order: Option<String>,
    /// Seeds that must be picked
    #[arg(long, value_name = "A..B|FILE")]
    keep: Option<String>,
    /// Seeds that must not be picked
    #[arg(long, value_name = "A..B|FILE")]
    exclude: Option<String>,
    /// In what they should be unlike: the share of tiles that differ, the metrics, or both [default: both, or metrics
    /// if --metric names any]
    #[arg(long, value_name = "NAME", value_parser = values::one_of(&DISTANCES))]
    distance: Option<Distance>,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "pick";
    const OUTPUTS: Outputs = Outputs { files: &[report::SEEDS_FILE, report::BASELINE_FILE], ..Outputs::MAIN };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        check_range("count", self.count, 1..=MOST_PICKS)?;
        Magnitude::check_undefined(self.measure.undefined)?;
        let given: Option<Condition> = self.condition.as_deref().map(str::parse).transpose()?;
        let source = context.source(&self.source, &self.measure.sources)?;
        let generator = source.clone().into_generator()?;
        let condition = self.condition_for(given, &source, context)?;
        let mut seeds_of = |option, text: &Option<String>| match text {
            Some(text) => context.read_seeds(option, text).map(|named| named.seeds),
            None => Ok(SeedList::of([])),
        };
        let keep = seeds_of("keep", &self.keep)?;
        let exclude = seeds_of("exclude", &self.exclude)?;
        if keep.len() > self.count {
            bail_option!("keep", "--keep names {} seeds, which is more than --count {}", keep.len(), self.count);
        }
        let is_excluded = exclude.membership();
        if let Some(seed) = keep.iter().find(|&seed| is_excluded(seed)) {
            bail_option!("exclude", "the seed {seed} is in both --keep and --exclude");
        }
        if self.distance == Some(Distance::Hamming) && generator.metrics.kind.and_then(|kind| kind.differ()).is_none() {
            bail_option!("distance", "--distance hamming compares tiles, and {} gives none", source.name());
        }

        let samples = self.size.count(std::slice::from_ref(&source), context)?;
        let has_named_metrics = !self.measure.metric.is_empty();
        let compared = if has_named_metrics { self.measure.metric.clone() } else { metrics_to_watch(&source) };
        let mut measured = compared.clone();
        measured.extend(self.order.clone());
        let in_condition = condition.iter().flat_map(Condition::metrics);
        let survey = context.survey_for_expressions(&source, in_condition, &measured, &self.measure)?;
        let name_of = |names: &[String]| -> Result<Vec<String>> {
            Ok(context.survey(&source, names, &self.measure)?.metrics().into_iter().map(|spec| spec.name).collect())
        };
        let order = self.order.as_ref().map(|metric| name_of(std::slice::from_ref(metric))).transpose()?;
        let survey = survey.with_fingerprints();
        survey.check_size(samples)?;
        survey.announce(samples + keep.len());
        let options = PickOptions {
            sampler: survey.sampler().expect("the source is a generator").clone(),
            samples,
            count: self.count,
            condition,
            compared: name_of(&compared)?,
            order: order.and_then(|names| names.into_iter().next()),
            keep,
            exclude,
            distance: self.distance.unwrap_or(if has_named_metrics { Distance::Metrics } else { Distance::Both }),
        };
        Ok(Box::new(move || report::report(method::pick(&options)?)))
    }
}

impl Options {
    /// The user's condition, or else the game's.
    fn condition_for(
        &self,
        given: Option<Condition>,
        source: &Source,
        context: &mut Context,
    ) -> Result<Option<Condition>> {
        let game = source.metric_set().and_then(|metrics| metrics.rules.game);
        // Nearly every puzzle of Sokoban has a soft lock, so only a game that looks for them by default is held to none.
        let of_game = game.map(|game| {
            if game.usual_questions().contains(&Question::Softlock) {
                "playable == 1 and softlock == 0"
            } else {
                "playable == 1"
            }
        });
        let condition = match (given, of_game) {
            (Some(given), Some(of_game)) if given.metrics().all(|name| name.text != Question::Playable.name()) => {
                context.note_once(&format!("--where takes the place of `{of_game}`; add that to keep it"));
                given
            }
            (Some(given), _) => given,
            (None, Some(of_game)) => of_game.parse()?,
            (None, None) => return Ok(None),
        };
        condition.resolved(&|name| source.has_metric(name)).map(Some)
    }
}
