//! Opening sources, and sampling them.

use std::fmt::{Debug, Display};
use std::process::ExitCode;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use pcgkit::*;
use serde::Serialize;

use super::program::{Notes, Tune};

fields! {
    SourceOptions {
        set: Vec<(String, String)>, metric_options: Vec<(String, String)>, legend: Option<String>,
        solid: Option<String>, timeout: Option<Duration>, ranges: Vec<String>,
    }
    ParamRange { name: String, range: Option<Interval> }
}

functions! {
    App::builtin => fn() -> App;
    App::generator::<Tune> => fn(App, &str) -> App;
    App::metric => fn(App, Notes) -> App;
    App::run => fn(App) -> ExitCode;
    App::run_with => fn(App, Vec<String>) -> ExitCode;
    Registry::builtin => fn() -> Registry;
    Registry::generator::<Tune> => fn(Registry, &str) -> Registry;
    Registry::metric => fn(Registry, Notes) -> Registry;
    Registry::config_file => fn(Registry, &'static str) -> Result<Registry>;
    Registry::generator_names => fn(&Registry) -> Vec<&str>;
    Registry::open => fn(&Registry, &str) -> Result<Source>;
    Registry::open_all => fn(&Registry, &[String], &SourceOptions) -> Result<Vec<Source>>;
    Source::Generator => fn(GeneratorSource) -> Source;
    Source::Corpus => fn(Corpus) -> Source;
    Source::Table => fn(MetricTable) -> Source;
    Source::name => fn(&Source) -> String;
    Source::metrics => fn(&Source) -> Vec<MetricSpec>;
    Source::default_metrics => fn(&Source) -> Vec<String>;
    Source::warnings => fn(&Source) -> Vec<String>;
    Source::notes => fn(&Source) -> &[String];
    Source::into_generator => fn(Source) -> Result<GeneratorSource>;
    GeneratorSource::name => fn(&GeneratorSource) -> &str;
    GeneratorSource::params => fn(&GeneratorSource) -> &[ParamSpec];
    GeneratorSource::get => fn(&GeneratorSource, &str) -> Result<Value>;
    GeneratorSource::set => fn(&mut GeneratorSource, &str, f64) -> Result<()>;
    Corpus::new => fn(&str, Vec<(String, TileGrid)>, &Registry) -> Corpus;
    Corpus::name => fn(&Corpus) -> &str;
    MetricTable::new => fn(&str, Vec<String>, Columns) -> Result<MetricTable>;
    MetricTable::name => fn(&MetricTable) -> &str;
    Sampler::new => fn(&GeneratorSource, &[&str]) -> Result<Sampler>;
    Sampler::seed => fn(Sampler, u64) -> Sampler;
    Sampler::undefined_as => fn(Sampler, f64) -> Sampler;
    Sampler::source => fn(&Sampler) -> &GeneratorSource;
    Sampler::metrics => fn(&Sampler) -> Vec<MetricSpec>;
    Sampler::sample => fn(&Sampler, usize) -> Result<Samples>;
    Sampler::sample_randomized => fn(&Sampler, usize, &[ParamRange]) -> Result<Samples>;
    Survey::new => fn(&Source, &[&str]) -> Result<Survey>;
    Survey::seed => fn(Survey, u64) -> Survey;
    Survey::undefined_as => fn(Survey, f64) -> Survey;
    Survey::metrics => fn(&Survey) -> Vec<MetricSpec>;
    Survey::sample => fn(&Survey, usize) -> Result<Samples>;
    Samples::name => fn(&Samples) -> &str;
    Samples::len => fn(&Samples) -> usize;
    Samples::is_empty => fn(&Samples) -> bool;
    Samples::metrics => fn(&Samples) -> &[MetricSpec];
    Samples::column => for<'a> fn(&'a Samples, &str) -> Option<&'a [f64]>;
    Samples::id => fn(&Samples, usize) -> String;
    Samples::seed => fn(&Samples, usize) -> Option<u32>;
    Samples::params => fn(&Samples, usize) -> Vec<(String, Value)>;
    Samples::status => fn(&Samples, usize) -> Status;
    Samples::message => fn(&Samples, usize) -> Option<&str>;
    Samples::artifact => fn(&Samples, usize) -> Option<Arc<dyn Artifact>>;
    Interval::contains => fn(&Interval, f64) -> bool;
}

type Columns = Vec<(MetricSpec, Vec<f64>)>;

const _: fn(&Corpus) -> Vec<(&str, &TileGrid)> = |corpus| corpus.levels().collect();
const _: fn(&Corpus) -> usize = |corpus| corpus.levels().len();
const _: Interval = Interval { low: 0.0, high: 1.0 };
const _: [Status; 4] = [Status::Ok, Status::Error, Status::Crash, Status::Timeout];

implements! {
    [Debug + Clone + Send + Sync]: [
        App, Corpus, GeneratorSource, MetricTable, ParamRange, Registry, Sampler, Samples, Source, SourceOptions, Survey,
    ];
    [Default]: [Registry, SourceOptions];
    [From<Registry>]: [App];
    [From<Sampler>]: [Survey];
    [FromStr<Err = Error> + Display + PartialEq]: [ParamRange];
    [Debug + Copy + PartialEq + Serialize]: [Interval, Status];
    [Display + Eq]: [Status];
}
