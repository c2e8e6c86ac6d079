//! The analyses, their options and their results.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use pcgkit::analysis::*;
use pcgkit::*;
use serde::Serialize;

functions! {
    overview => fn(&Samples) -> Result<Overview>;
    smoothness => fn(&Sampler, &SmoothnessOptions) -> Result<Smoothness>;
    codependence => fn(&Sampler, &CodependenceOptions) -> Result<Codependence>;
    smooth => fn(&Sampler, &SmoothOptions) -> Result<Smoothed>;
    sensitivity => fn(&Sampler, &SensitivityOptions) -> Result<Sensitivity>;
    tune => fn(&Sampler, &TuneOptions) -> Result<Tuned>;
    range => fn(&[Samples], &RangeOptions) -> Result<ExpressiveRange>;
    kde => fn(&[Samples], &DensityOptions) -> Result<Kde>;
    corner => fn(&[Samples], &DensityOptions) -> Result<Corner>;
    edistance => fn(&Samples, &[Samples], &EdistanceOptions) -> Result<Edistance>;
    select => fn(&Samples, &Samples, &SelectOptions) -> Result<Selection>;
    drift => fn(&Samples, &Samples, &DriftOptions) -> Result<Drift>;
    plagiarism => fn(&Source, Option<&Source>, &PlagiarismOptions) -> Result<Plagiarism>;
    syntax => fn(&Source, &SyntaxOptions) -> Result<Syntax>;
    hunt => fn(&Survey, &HuntOptions) -> Result<Hunt>;
    HuntOptions::new => fn(Condition) -> HuntOptions;
    SmoothOptions::new => fn(ParamRange) -> SmoothOptions;
    TuneOptions::new => fn(Vec<Target>) -> TuneOptions;
    ParamChange::new => fn(&str, f64) -> ParamChange;
    Bandwidth::Factor => fn(f64) -> Bandwidth;
    Target::metric => fn(&Target) -> &str;
    Hit::picture => fn(&Hit) -> Option<Picture>;
    Smoothed::value_at => fn(&Smoothed, f64) -> Option<f64>;
    Smoothed::expected_at => fn(&Smoothed, f64) -> Option<f64>;
    SyntaxGraph::measure => for<'a> fn(&'a SyntaxGraph, &str) -> Option<&'a NodeMeasure>;
}

const _: [Bandwidth; 3] = [Bandwidth::Plugin, Bandwidth::Scott, Bandwidth::Silverman];
const _: [ContourBasis; 2] = [ContourBasis::Rows, ContourBasis::Mass];
const _: [LineMap; 3] = [LineMap::All, LineMap::Subsets, LineMap::Minimal];
const _: [PartAlign; 2] = [PartAlign::Start, PartAlign::End];
const _: [PartShape; 3] = [PartShape::Columns, PartShape::Rows, PartShape::Rect];
const _: [PartSize; 2] = [PartSize::Length, PartSize::Share];
const _: [Scale; 3] = [Scale::Pooled, Scale::Reference, Scale::None];
const _: [TuneSearch; 2] = [TuneSearch::Guided, TuneSearch::Random];

fields! {
    CodependenceOptions { params: Vec<ParamRange>, steps: usize, samples: usize, change: Option<ParamChange> }
    DensityOptions { bandwidth: Bandwidth, contours: ContourBasis }
    DriftOptions { level: f64, min_effect: f64, seed: u64 }
    EdistanceOptions {
        scale: Scale, permutations: usize, splits: usize, seed: u64, pattern_size: Option<usize>, compression: bool,
    }
    HuntOptions {
        condition: Condition, samples: usize, randomize: bool, params: Vec<ParamRange>, stop_after: Option<usize>,
    }
    PlagiarismOptions {
        shape: PartShape, min_distinct: usize, min_length: usize, mirror: bool, align: Option<PartAlign>, by: PartSize,
        exemplar: Option<String>, samples: usize, seed: u64,
    }
    RangeOptions { bins: usize, limits: Vec<(String, Interval)>, zoom: bool, gallery: bool }
    SelectOptions { exemplar: Option<String>, scale: Scale }
    SensitivityOptions { params: Vec<ParamRange>, samples: usize }
    SmoothOptions { param: ParamRange, steps: usize, refine_points: usize, samples: usize, at: Vec<f64> }
    SmoothnessOptions {
        params: Vec<ParamRange>, steps: usize, samples: usize, refine_points: usize, usable: Vec<UsableBand>,
    }
    SyntaxOptions {
        samples: usize, seed: u64, detail: usize, vga: bool, lines: Option<LineMap>, radius: Option<u32>, step: u32,
        local: bool, from: Option<[u32; 2]>, thresholds: AdviceThresholds,
    }
    TuneOptions {
        targets: Vec<Target>, params: Vec<ParamRange>, tolerance: Option<f64>, budget: usize, samples: usize,
        solutions: usize, search: TuneSearch,
    }
    AdviceThresholds { spawn: f64, spawn_size: usize, axis: f64, tutorial: f64 }
    ParamChange { param: String, from: Option<String>, to: String }
    UsableBand { metric: Option<String>, band: Interval }
}

fields! {
    Advice {
        spawn_points: Option<Vec<TileArea>>, critical_axes: Option<Vec<CriticalAxis>>,
        connections: Option<Vec<SpawnConnection>>, connected_spawn_points: Option<usize>, start: Option<[u32; 2]>,
        exit: Option<[u32; 2]>, exit_depth: Option<u32>, tutorial: Option<TileArea>,
    }
    CandidateDistance { size: SetSize, distance: SetDistance, p_holm: Option<f64>, by_metric: Vec<MetricDifference> }
    Codependence { source: String, pairs: Vec<ParamPair>, highlights: Vec<Highlight>, warnings: Vec<String> }
    Contour { percent: u32, level: f64, area: f64 }
    Copying {
        n: usize, n_undefined: usize, n_flat: usize, max_length: Option<usize>, mean_length: Option<f64>,
        max_share: Option<f64>, mean_share: Option<f64>, mean_covered: Option<f64>,
    }
    Corner {
        metrics: Vec<String>, bandwidth_rule: Bandwidth, contours_hold: ContourBasis, sets: Vec<CornerSet>,
        warnings: Vec<String>,
    }
    CornerPair { metric_x: String, metric_y: String, correlation: Option<f64>, estimate: DensityEstimate }
    CornerSet { size: SetSize, marginals: Vec<Marginal>, pairs: Vec<CornerPair> }
    CriticalAxis { x1: f64, y1: f64, x2: f64, y2: f64, integration: Option<f64> }
    Curve {
        param: String, metric: String, finding: String, gradient_sd: Option<f64>, gradient_sd_ci: Option<Interval>,
        max_gradient: Option<f64>, steepest: Option<Interval>, impact: Option<f64>, has_effect: bool,
        score: Option<f64>, working_range: Option<Interval>, dead_ranges: Vec<Interval>, cliffs: Vec<Interval>,
        stretches: Vec<Stretch>, usable_band: Option<Interval>, usable: Vec<Interval>, points: Vec<CurvePoint>,
    }
    CurvePoint {
        value: Value, n: usize, n_undefined: usize, n_failed: usize, mean: Option<f64>, sd: Option<f64>,
        ci: Option<Interval>, band: Option<Interval>, gradient: Option<f64>, gradient_ci: Option<Interval>,
    }
    DensityEstimate { bandwidth: Option<Vec<Vec<f64>>>, contours: Vec<Contour> }
    Drift {
        drifted: bool, identical: bool, n_baseline: usize, n_current: usize, energy_unbiased: f64, p_value: f64,
        level: f64, min_effect: f64, metrics: Vec<MetricShift>, warnings: Vec<String>,
    }
    Duplicate { candidate: String, same_as: String, of_reference: bool }
    Edistance {
        metrics: Vec<String>, scale: Scale, permutations: usize, reference: SetSize, candidates: Vec<CandidateDistance>,
        baseline: Option<SplitBaseline>, warnings: Vec<String>,
    }
    Exhibit { region: [usize; 2], id: String, values: [f64; 2], replay: Option<String> }
    ExpressiveRange { x: RangeAxis, y: RangeAxis, sets: Vec<RangeSet>, pairs: Vec<MetricPair>, warnings: Vec<String> }
    FailedSample { id: String, seed: Option<u32>, status: Status, message: String }
    Gallery { x: RangeAxis, y: RangeAxis, exhibits: Vec<Exhibit> }
    Highlight {
        param: String, metric: String, shift: Option<f64>, shift_ci: Option<Interval>, shape: Option<f64>,
        shape_ci: Option<Interval>, shift_rank: usize, shape_rank: usize,
    }
    Hit {
        id: String, seed: Option<u32>, status: Status, message: Option<String>, params: Vec<(String, Value)>,
        metrics: Vec<(String, Option<f64>)>, replay: Option<String>,
    }
    Hotspot { a: Interval, b: Interval, share: f64, area: f64 }
    Hunt {
        source: String, condition: String, samples: usize, hits: usize, rate: f64, rate_low: f64, rate_high: f64,
        n_failed: usize, n_undefined: usize, stopped_early: bool, worst: Vec<Hit>, failures: Vec<Hit>,
        warnings: Vec<String>,
    }
    Kde {
        metrics: Vec<String>, bandwidth_rule: Bandwidth, contours_hold: ContourBasis, sets: Vec<KdeSet>,
        overlaps: Vec<Overlap>, pairs: Vec<MetricPair>, warnings: Vec<String>,
    }
    KdeSet { size: SetSize, estimate: DensityEstimate }
    Marginal { metric: String, quartiles: [f64; 3], shared_mass: Option<f64>, estimate: DensityEstimate }
    Match {
        candidate: Option<MatchSide>, reference: Option<MatchSide>, length: Option<usize>, width: Option<usize>,
        height: Option<usize>, distinct: Option<usize>, flat: bool, mirrored: bool,
    }
    MatchSide {
        id: String, seed: Option<u32>, offset: Option<usize>, x: Option<usize>, y: Option<usize>, share: Option<f64>,
        covered: Option<f64>,
    }
    MetricDifference {
        metric: String, mean_reference: f64, mean_candidate: f64, unit: f64, energy_unbiased: Option<f64>,
        share: Option<f64>, stands_out: bool,
    }
    MetricOverview {
        metric: String, n: usize, n_undefined: usize, mean: Option<f64>, ci: Option<Interval>, sd: Option<f64>,
        min: Option<f64>, max: Option<f64>,
    }
    MetricPair { metric_x: String, metric_y: String, correlation: f64, represents: f64, score: f64 }
    MetricSensitivity { metric: String, finding: String, n_undefined: usize, n_failed: usize, indices: Vec<SobolIndex> }
    MetricShift {
        metric: String, moved: bool, mean_before: Option<f64>, mean_after: Option<f64>, sd_before: Option<f64>,
        sd_after: Option<f64>, energy_unbiased: f64, p_holm: Option<f64>,
    }
    NodeMeasure {
        name: &'static str, n: usize, mean: Option<f64>, sd: Option<f64>, min: Option<f64>, max: Option<f64>,
        values: Vec<f64>,
    }
    Overlap { source_a: String, source_b: String, shared_mass: f64, contours: Vec<SharedRegion> }
    Overview {
        source: String, samples: usize, n_failed: usize, metrics: Vec<MetricOverview>, failures: Vec<FailedSample>,
        warnings: Vec<String>,
    }
    ParamPair {
        param_a: String, param_b: String, metric: String, interaction: Option<f64>, interaction_ci: Option<Interval>,
        interacts: bool, hotspot: Option<Hotspot>, finding: String, cells: Vec<SurfaceCell>,
    }
    Pick {
        criterion: String, reference: String, candidate: String, distance: f64, reference_seed: Option<u32>,
        candidate_seed: Option<u32>, reference_values: Vec<f64>, candidate_values: Vec<f64>,
    }
    Plagiarism {
        reference: String, candidate: Option<String>, n_reference: usize, n_candidate: usize, unit: String,
        copying: Copying, yardstick: Option<Copying>, n_above_yardstick: Option<usize>, criteria: Vec<WorstPair>,
        duplicates: Vec<Duplicate>, matches: Vec<Match>, references: Vec<Match>, exemplar: Vec<Match>,
        warnings: Vec<String>,
    }
    RangeAxis { metric: String, low: f64, high: f64, bins: usize, spans_bounds: bool }
    RangeSet {
        size: SetSize, randomized: Vec<String>, n_outside: usize, occupied: usize, coverage: f64, unseen: f64,
        counts: Vec<Vec<usize>>, gallery: Option<Gallery>,
    }
    Selection {
        reference: SetSize, candidate: SetSize, metrics: Vec<String>, scale: Scale, units: Vec<Option<f64>>,
        constant: Vec<String>, picks: Vec<Pick>, warnings: Vec<String>,
    }
    Sensitivity { source: String, samples: usize, metrics: Vec<MetricSensitivity>, warnings: Vec<String> }
    SetDistance {
        e_distance: f64, energy_distance: f64, energy_unbiased: Option<f64>, p_value: Option<f64>, tiles: TileDistances,
    }
    SetSize { source: String, n: usize, n_undefined: usize, n_failed: usize }
    SharedRegion { percent: u32, area: f64, jaccard: Option<f64> }
    SliderCheck {
        position: f64, value: Value, expected: f64, measured: Option<f64>, ci: Option<Interval>, n: usize,
        segment: usize,
    }
    SliderSegment { label: String, positions: Interval, values: Interval, metric_from: f64, metric_to: f64 }
    Smoothed {
        source: String, param: String, metric: String, finding: String, has_effect: bool, segments: Vec<SliderSegment>,
        checks: Vec<SliderCheck>, max_error: Option<f64>, warnings: Vec<String>,
    }
    Smoothness { source: String, curves: Vec<Curve>, warnings: Vec<String> }
    SobolIndex {
        param: String, first: Option<f64>, first_ci: Option<Interval>, total: Option<f64>, total_ci: Option<Interval>,
    }
    Solution {
        source: String, params: Vec<(String, Value)>, met: bool, share_meeting: f64, targets: Vec<TargetOutcome>,
    }
    SpawnConnection { spawn_point: usize, critical_axis: usize }
    SplitBaseline {
        splits: usize, halves: [usize; 2], distance: SetDistance, e_distance_range: Interval,
        energy_unbiased_range: Interval,
    }
    Stretch { low: f64, high: f64, rising: bool }
    SurfaceCell {
        value_a: Value, value_b: Value, n: usize, n_undefined: usize, n_failed: usize, mean: Option<f64>,
        sd: Option<f64>, residual: Option<f64>,
    }
    Syntax { source: String, levels: Vec<SyntaxLevel>, failures: Vec<FailedSample>, warnings: Vec<String> }
    SyntaxGraph {
        count: usize, pieces: usize, intelligibility: Option<f64>, measures: Vec<NodeMeasure>, piece: Vec<u32>,
    }
    SyntaxLevel {
        id: String, seed: Option<u32>, width: usize, height: usize, pieces: usize, vga: Option<SyntaxGraph>,
        axial: Option<SyntaxGraph>, advice: Advice, grid: Option<TileGrid>, tiles: Vec<[u32; 2]>, lines: Vec<[f64; 4]>,
    }
    TargetOutcome {
        target: String, metric: String, low: Option<f64>, high: Option<f64>, n: usize, n_undefined: usize,
        n_failed: usize, mean: Option<f64>, ci: Option<Interval>, sd: Option<f64>, met: bool, share_meeting: f64,
    }
    TileArea { x: u32, y: u32, size: usize, tiles: Option<Vec<[u32; 2]>> }
    TileDistances { tile_kl: Option<f64>, tile_kl_reverse: Option<f64>, compression_distance: Option<f64> }
    Tuned {
        source: String, met: bool, params: Vec<(String, Value)>, solutions: Vec<Solution>, settings_tried: usize,
        search_samples: usize, samples_to_first: Option<usize>, warnings: Vec<String>,
    }
    WorstPair { criterion: String, pair: Match }
}

implements! {
    [Debug + Copy + Send + Sync + PartialEq]: [
        Bandwidth, ContourBasis, LineMap, PartAlign, PartShape, PartSize, Scale, TuneSearch,
    ];
    [Debug + Clone + Send + Sync + FromStr<Err = Error>]: [Bandwidth, Condition, Target, UsableBand];
    [Display]: [Bandwidth, Condition, Target];
    [Debug + Clone + Send + Sync]: [HuntOptions, ParamChange, SmoothOptions, TuneOptions];
    [Debug + Clone + Send + Sync + Default]: [
        CodependenceOptions, DensityOptions, DriftOptions, EdistanceOptions, PlagiarismOptions, RangeOptions,
        SelectOptions, SensitivityOptions, SmoothnessOptions, SyntaxOptions, AdviceThresholds,
    ];
    [Debug + Clone + Send + Sync + Serialize]: [
        Advice, CandidateDistance, Codependence, Contour, Copying, Corner, CornerPair, CornerSet, CriticalAxis, Curve,
        CurvePoint, DensityEstimate, Drift, Duplicate, Edistance, Exhibit, ExpressiveRange, FailedSample, Gallery,
        Highlight, Hit, Hotspot, Hunt, Kde, KdeSet, Marginal, Match, MatchSide, MetricDifference, MetricOverview,
        MetricPair, MetricSensitivity, MetricShift, NodeMeasure, Overlap, Overview, ParamPair, Pick, Plagiarism,
        RangeAxis, RangeSet, Selection, Sensitivity, SetDistance, SetSize, SharedRegion, SliderCheck, SliderSegment,
        Smoothed, Smoothness, SobolIndex, Solution, SpawnConnection, SplitBaseline, Stretch, SurfaceCell, Syntax,
        SyntaxGraph, SyntaxLevel, TargetOutcome, TileArea, TileDistances, Tuned, WorstPair,
    ];
}
