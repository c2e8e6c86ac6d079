//! What each sample was asked for: by a sweep of a generator, or by a table beside saved levels.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use pcgkit_core::{bail_option, suggest, words};

use super::Options;
use super::method::{Answers, Ask};
use crate::commands::shared::filter::FilteredSurvey;
use crate::commands::shared::options::SourceArgs;
use crate::io::some_of;
use crate::runner::Context;
use crate::sample::{Plan, WithContent};
use crate::source::Labels;
use crate::{GeneratorSource, MetricTable, ParamKind, ParamRange, Result, Rng, Source, Survey};

pub(super) enum Requests {
    /// `params` has the index of each ask's parameter.
    Swept { plan: Plan, params: Vec<usize> },
    /// `rows` are those of the source that have a request, and `asked` has the requests by their rows' keys.
    Joined { rows: Vec<usize>, asked: HashMap<Key, Vec<f64>> },
}

/// What tells one saved sample from the others.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    id: String,
    run: Option<String>,
    step: Option<u64>,
}

impl Key {
    /// It has only those labels that `also_in` has too.
    fn new(id: &str, row: usize, labels: &Labels, also_in: &Labels) -> Self {
        let run = if also_in.runs.is_some() { labels.runs.as_ref().map(|runs| runs.at(row).into()) } else { None };
        let step = if also_in.steps.is_some() { labels.steps.as_ref().map(|steps| steps[row].to_bits()) } else { None };
        Self { id: id.into(), run, step }
    }
}

impl Requests {
    pub fn prepare(
        options: &Options,
        asks: &[Ask],
        source: &Source,
        survey: &Survey,
        context: &mut Context,
    ) -> Result<Self> {
        let ids: Vec<&str> = match source {
            Source::Generator(_) if options.asked.is_some() => {
                bail_option!(
                    "asked",
                    "--asked is for saved levels; {} is a generator, and is asked directly",
                    source.name()
                )
            }
            Source::Generator(generator) => return Self::swept(options, asks, generator, survey),
            Source::Corpus(corpus) => corpus.ids.iter().map(String::as_str).collect(),
            Source::Table(table) => table.ids.iter().collect(),
        };
        let table = match (&options.asked, source) {
            (Some(path), _) => {
                let args = SourceArgs {
                    name: Vec::new(),
                    set: Vec::new(),
                    define: Vec::new(),
                    ..options.measure.sources.clone()
                };
                let opened = context.source(&format!("table:{}", path.trim_start_matches("table:")), &args);
                let Source::Table(table) = opened.map_err(|error| error.about_option("asked"))? else {
                    bail_option!("asked", "--asked {path} is no table");
                };
                table
            }
            (None, Source::Table(table)) => table.clone(),
            (None, _) => bail_option!(
                "asked",
                "{} holds finished levels; name the table of their requests with --asked",
                source.name()
            ),
        };
        Self::joined(&ids, source, &table, asks, context)
    }

    /// Every sample has a seed of its own. Several parameters are swept at once, each in a shuffled order of its own.
    fn swept(options: &Options, asks: &[Ask], generator: &GeneratorSource, survey: &Survey) -> Result<Self> {
        if let Some(other) = options.param.iter().find(|range| asks.iter().all(|ask| ask.param != range.name)) {
            bail_option!("param", "--param {other} is not among the parameters of --ask");
        }
        let mut ranges: Vec<ParamRange> = Vec::new();
        let mut params = Vec::new();
        for Ask { param, .. } in asks {
            params.push(generator.index_of(param).map_err(|error| error.about_option("ask"))?);
            if ranges.iter().all(|range| range.name != *param) {
                ranges.push(
                    options
                        .param
                        .iter()
                        .find(|range| range.name == *param)
                        .cloned()
                        .map_or_else(|| param.parse(), Ok)?,
                );
            }
        }
        let swept = generator.swept(&ranges)?;
        if let Some(choice) = swept.iter().find(|own| own.spec.is_categorical() && own.spec.kind != ParamKind::Bool) {
            bail_option!("ask", "`{}` is a choice among names, so no metric can be near it", choice.spec.name);
        }
        let targets: Vec<Vec<f64>> = swept.iter().map(|own| own.spec.steps(options.steps)).collect();
        let most_targets = targets.iter().map(Vec::len).max().unwrap_or(1);
        let sampler = survey.sampler().expect("the source is a generator");
        sampler.check_size(most_targets, options.samples)?;
        let count = most_targets * options.samples;
        sampler.announce(count);
        let mut rows: Vec<(u32, Vec<f64>)> =
            (0..count).map(|row| (sampler.seeds().get(row as u64), generator.values().into())).collect();
        let mut rng = Rng::new(options.measure.sources.seed());
        for (number, (own, targets)) in swept.iter().zip(targets).enumerate() {
            let mut column: Vec<f64> = (0..count).map(|row| targets[row * targets.len() / count]).collect();
            if number > 0 {
                rng.shuffle(&mut column);
            }
            for ((_, values), target) in rows.iter_mut().zip(column) {
                values[own.index] = target;
            }
        }
        Ok(Self::Swept { plan: Plan::Rows(rows), params })
    }

    fn joined(ids: &[&str], source: &Source, table: &MetricTable, asks: &[Ask], context: &mut Context) -> Result<Self> {
        let name = table.name();
        let columns = asks.iter().map(|ask| column_of(table, &ask.param)).collect::<Result<Vec<_>>>()?;
        let mut by_key: HashMap<Key, usize> = HashMap::new();
        let mut by_stem: HashMap<Key, Option<usize>> = HashMap::new();
        for (row, id) in table.ids.iter().enumerate() {
            let key = Key::new(id, row, &table.labels, source.labels());
            let stem = Path::new(id).file_stem().unwrap_or_default().to_string_lossy().into();
            by_stem.entry(Key { id: stem, ..key.clone() }).and_modify(|only| *only = None).or_insert(Some(row));
            if by_key.insert(key, row).is_some() {
                bail_option!(
                    "asked",
                    "{name} has the id `{id}` twice; each request needs an id of its own, or a column `run`"
                );
            }
        }
        let mut rows = Vec::new();
        let mut asked = HashMap::new();
        let mut used = HashSet::new();
        let mut unasked = Vec::new();
        for (row, &id) in ids.iter().enumerate() {
            // The table may name a level by its file, and a level's id starts with its folder where runs share names.
            let key = Key::new(id, row, source.labels(), &table.labels);
            let bare = Key { id: id.rsplit('/').next().unwrap_or(id).into(), ..key.clone() };
            let request = by_key.get(&key).or(by_key.get(&bare)).copied().or(by_stem.get(&bare).copied().flatten());
            let Some(request) = request.filter(|&request| columns.iter().all(|column| column[request].is_finite()))
            else {
                unasked.push(id);
                continue;
            };
            rows.push(row);
            used.insert(request);
            asked.insert(
                Key::new(id, row, source.labels(), source.labels()),
                columns.iter().map(|column| column[request]).collect(),
            );
        }
        let source = source.name();
        if rows.is_empty() {
            let [own, others] = [some_of(ids, 3), some_of(table.ids.iter(), 3)];
            bail_option!("asked", "no id of {source} ({own}) has a request in {name}, whose column `id` has {others}");
        }
        if !unasked.is_empty() {
            let count = words::count(unasked.len(), "sample");
            context.warn(format!("left out {count} of {source} without a request in {name}: {}", some_of(unasked, 3)));
        }
        let unanswered: Vec<&str> =
            table.ids.iter().enumerate().filter(|(row, _)| !used.contains(row)).map(|(_, id)| id).collect();
        if !unanswered.is_empty() {
            let count = words::count(unanswered.len(), "request");
            context.warn(format!(
                "left out {count} of {name} without a level ({}); if the generator failed on those, its hit rate is lower",
                some_of(unanswered, 3)
            ));
        }
        Ok(Self::Joined { rows, asked })
    }

    pub fn answer(self, filtered: &FilteredSurvey, needs_content: bool) -> Result<Answers> {
        match self {
            Self::Swept { plan, params } => {
                let sampler = filtered.survey.sampler().expect("the source is a generator");
                let set =
                    if needs_content { sampler.run_with_content(plan)? } else { WithContent::none(sampler.run(plan)?) };
                let set = filtered.keep_with_content(set)?;
                let (_, plan) = set.samples.generated().expect("the source is a generator");
                let asked =
                    params.iter().map(|&param| (0..plan.len()).map(|row| plan.values(row)[param]).collect()).collect();
                Ok(Answers { set, asked })
            }
            Self::Joined { rows, asked } => {
                let set =
                    filtered.keep_with_content(filtered.survey.clone().keeping_rows(&rows).sample_with_content(0)?)?;
                let labels = set.samples.labels();
                let of_rows: Vec<&Vec<f64>> = (0..set.samples.len())
                    .map(|row| &asked[&Key::new(&set.samples.id(row), row, labels, labels)])
                    .collect();
                let asked =
                    (0..of_rows[0].len()).map(|ask| of_rows.iter().map(|request| request[ask]).collect()).collect();
                Ok(Answers { set, asked })
            }
        }
    }
}

/// `param.NAME` wins over `NAME`, which in a table of measurements may be the metric.
fn column_of(table: &MetricTable, param: &str) -> Result<Vec<f64>> {
    for name in [format!("param.{param}"), param.into()] {
        if let Ok(found) = table.select(&[name])
            && let [column] = &found.measured[..]
        {
            return Ok(column.values.clone());
        }
    }
    let known: Vec<String> = table.specs().into_iter().map(|spec| spec.name).collect();
    bail_option!(
        "ask",
        "{} has no column of numbers `{param}`{}",
        table.name(),
        suggest::hint(param, known.iter().map(String::as_str))
    )
}
