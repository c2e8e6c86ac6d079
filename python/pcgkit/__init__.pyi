# python/stubs.py writes this file.
# fmt: off
# ruff: noqa: E501

from typing import Any

from ._errors import AnalysisWarning as AnalysisWarning
from ._errors import Error as Error
from ._generator import Generator as Generator
from ._generator import batched as batched
from ._generator import generator as generator
from ._levels import Levels as Levels
from ._levels import levels as levels
from ._report import Figure as Figure
from ._report import Report as Report

__version__: str

def inspect(source: Any = None, /, *, max_time: float | str | None = None, metric: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Start here: look for what is wrong with a generator, and say what its output and its parameters are like."""

def list(source: Any = None, /, *, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Show the generators and metrics, or one source's parameters and metrics."""

def init(folder: Any = None, /, *, lang: Any = None, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Write a small generator in your language, and a pcgkit.toml that names it."""

def generate(source: Any = None, /, *, samples: int | None = None, replay: Any = None, seeds: Any = None, where: str | None = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Make some content: a file for each sample, and a contact sheet."""

def measure(source: Any = None, /, *, samples: int | None = None, seeds: Any = None, where: str | None = None, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Measure each output of a source: a table with a row per sample, and histograms."""

def smoothness(source: Any = None, /, *, param: Any = None, steps: int | None = None, samples: int | None = None, refine: bool = False, refine_points: int | None = None, usable: Any = None, scatter: bool = False, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Show what a parameter does to a metric, and how evenly."""

def codependence(source: Any = None, /, *, param: Any = None, steps: int | None = None, samples: int | None = None, change: Any = None, from_: Any = None, to: Any = None, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Show how the value of one parameter changes what another does."""

def smooth(source: Any = None, /, *, steps: int | None = None, samples: int | None = None, refine_points: int | None = None, at: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, param: Any = None, metric: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Make a slider along which a metric changes evenly, and a lookup table for a game."""

def sensitivity(source: Any = None, /, *, param: Any = None, samples: int | None = None, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Show which parameters matter, all varied at once, and how much is only the seed."""

def tune(source: Any = None, /, *, target: Any = None, param: Any = None, tolerance: Any = None, budget: int | None = None, samples: int | None = None, solutions: int | None = None, search: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Find settings whose mean output meets some targets."""

def range(*sources: Any, randomize: bool = False, param: Any = None, bins: int | None = None, zoom: bool = False, gallery: bool = False, samples: int | None = None, seeds: Any = None, where: str | None = None, limits: Any = None, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Draw the expressive range: a histogram of output in two metrics."""

def kde(*sources: Any, bandwidth: Any = None, contours: Any = None, samples: int | None = None, seeds: Any = None, where: str | None = None, limits: Any = None, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Draw the smoothed density of sets in one or two metrics, with their volume and overlap."""

def corner(*sources: Any, bandwidth: Any = None, contours: Any = None, samples: int | None = None, seeds: Any = None, where: str | None = None, limits: Any = None, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Draw the density of sets in every metric and every pair of metrics."""

def heatmap(*sources: Any, tag: Any = None, align: Any = None, floor: int | None = None, samples: int | None = None, seeds: Any = None, where: str | None = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Show where a tag lies over many levels, and how sources differ in that."""

def compare(reference: Any, /, *sources: Any, by: Any = None, edistance: bool = False, diversity: bool = False, copying: bool = False, near: Any = None, permutations: int | None = None, samples: int | None = None, seeds: Any = None, where: str | None = None, distance: Any = None, mirror: bool = False, turn: bool = False, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, scale: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Make a paper's table: each generator's metrics, with effect sizes and tests against a reference."""

def diversity(*sources: Any, reference: Any = None, near: Any = None, bandwidth: Any = None, neighbours: int | None = None, samples: int | None = None, seeds: Any = None, where: str | None = None, distance: Any = None, mirror: bool = False, turn: bool = False, scale: Any = None, quality: str | None = None, apart: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, metric_option: Any = None, define: Any = None, metric: Any = None, name: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Say how varied each set is, and with a reference, how novel."""

def control(source: Any, /, *, ask: Any = None, tolerance: Any = None, asked: Any = None, param: Any = None, steps: int | None = None, samples: int | None = None, where: str | None = None, quality: str | None = None, apart: Any = None, distance: Any = None, mirror: bool = False, turn: bool = False, scale: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, metric: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Say whether a generator gives what it is asked for."""

def edistance(reference: Any, /, *candidates: Any, samples: int | None = None, seeds: Any = None, where: str | None = None, scale: Any = None, permutations: int | None = None, splits: int | None = None, tile_kl: bool = False, pattern_size: int | None = None, compression: bool = False, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Test how far each candidate's output lies from a reference, in all metrics at once."""

def plagiarism(reference: Any, candidate: Any = None, /, *, shape: Any = None, by: Any = None, exemplar: Any = None, min_distinct: int | None = None, min_length: int | None = None, mirror: bool = False, align: Any = None, samples: int | None = None, seeds: Any = None, where: str | None = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Find the longest part that each level has copied, from a reference or from its own source."""

def select(reference: Any, candidate: Any, /, *, exemplar: Any = None, scale: Any = None, samples: int | None = None, seeds: Any = None, where: str | None = None, metric: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Choose levels to show without picking cherries: the closest to a reference, and the furthest from it."""

def syntax(source: Any = None, /, *, samples: int | None = None, seeds: Any = None, where: str | None = None, lines: Any = None, no_vga: bool = False, radius: Any = None, step: int | None = None, local: bool = False, from_: Any = None, detail: int | None = None, colours: Any = None, spawn_threshold: float | None = None, spawn_size: int | None = None, axis_threshold: float | None = None, tutorial_share: float | None = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, pivots: int | None = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Space Syntax of levels: what can be seen from where, which lines carry movement, where to put things."""

def hunt(source: Any = None, /, *, where: str | None = None, samples: int | None = None, seeds: Any = None, stop_after: int | None = None, shrink: bool = False, randomize: bool = False, param: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, metric: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Find the seeds at which a generator goes wrong, how often it does, and why."""

def diff(old: Any, new: Any = None, /, *, against: Any = None, build: Any = None, seeds: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, where: str | None = None, metric: Any = None, samples: int | None = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Run two versions of a generator on the same seeds, and say what has changed."""

def check(source: Any = None, /, *, require: Any = None, baseline: Any = None, bless: bool = False, exact: bool = False, level: Any = None, min_effect: Any = None, samples: int | None = None, seeds: Any = None, where: str | None = None, undefined: Any = None, set: Any = None, config: Any = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, metric: Any = None, seed: int | None = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Hold a source to rules and to a baseline, as a test for CI."""

def pick(source: Any = None, /, *, count: int | None = None, where: str | None = None, order: Any = None, keep: Any = None, exclude: Any = None, distance: Any = None, seeds: Any = None, undefined: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, metric_option: Any = None, define: Any = None, metric: Any = None, samples: int | None = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Choose seeds to ship: ones that meet a condition, and are as unlike each other as possible."""

def run(source: Any, /, *, allow_exec: bool = False, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Run all the analyses of a study, or repeat an earlier run from its JSON report."""

def reproduce(paper: Any = None, /, *, levels: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Regenerate the figures and tables of the papers, and compare them with what was published."""

class adjectives:
    @staticmethod
    def sample(source: Any = None, /, *, param: Any = None, samples: int | None = None, adjectives: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, max_time: float | str | None = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
        """Make varied content to look at, and a labels.csv in which to describe it."""

    @staticmethod
    def train(source: Any = None, /, *, labels: Any = None, personal: Any = None, personal_weight: int | None = None, wordnet: Any = None, no_wordnet: bool = False, decay: Any = None, threshold: Any = None, param: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
        """Learn from a filled-in labels.csv, and write adjectives-model.json."""

    @staticmethod
    def generate(model: Any, /, *description: Any, answers: int | None = None, allow_exec: bool = False, wordnet: Any = None, set: Any = None, config: Any = None, seed: int | None = None, legend: Any = None, solid: Any = None, timeout: float | str | None = None, game: Any = None, name: Any = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
        """Find parameters that fit a description, and make the content."""

    @staticmethod
    def describe(model: Any, /, *, set: Any = None, words: bool = False, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
        """Say in adjectives what some parameters give."""

def populate(world: Any = None, /, *, terrain: Any = None, resume: Any = None, generations: int | None = None, set: Any = None, seed: int | None = None, no_graphml: bool = False, print_design: bool = False, remove: Any = None, add: Any = None, move: Any = None, pin: Any = None, unpin: Any = None, lock: Any = None, unlock: Any = None, edit: Any = None, width: Any = None, font_size: float | None = None, no_title: bool = False, threads: int | None = None, store: Any = None, quiet: bool = False) -> Report:
    """Populate a landscape with settlements, their relations and their characters."""
