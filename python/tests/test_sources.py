"""Content in memory, against NumPy, SciPy and NetworkX."""

from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

import pcgkit

pytestmark = pytest.mark.filterwarnings("error::pcgkit.AnalysisWarning")
CAVES = (np.random.default_rng(0).random((30, 9, 12)) < 0.4).astype(np.uint8)
DENSITIES = CAVES.mean(axis=(1, 2))


class Tensor:
    def __array__(self, dtype=None, copy=None):
        return CAVES


def as_rows(level):
    return ["".join(".#"[tile] for tile in row) for row in level]


FORMS = {
    "bytes": CAVES,
    "bools": CAVES.astype(bool),
    "wide integers": CAVES.astype(np.int64),
    "big-endian": CAVES.astype(">i4"),
    "negative tiles": pcgkit.levels(-CAVES.astype(np.int8), solid=-1),
    "tiles above nine": CAVES * 200,
    "tiles above a byte": CAVES.astype(int) * 256,
    "floats": CAVES.astype(float),
    "Fortran's order": np.asfortranarray(CAVES),
    "one channel": CAVES[:, None],
    "one-hot last": np.eye(2, dtype=np.uint8)[CAVES],
    "scores first": pcgkit.levels(np.stack([0.5 - CAVES, CAVES - 0.5], axis=1), onehot=1),
    "list": list(CAVES),
    "nested lists": CAVES.tolist(),
    "iterator": (cave for cave in CAVES),
    "tensor": Tensor(),
    "rows": [as_rows(cave) for cave in CAVES],
    "strings": ["\n".join(as_rows(cave)) for cave in CAVES],
    "characters": np.where(CAVES, "#", "."),
    "array of rows": np.array([as_rows(cave) for cave in CAVES]),
    "replies": [{"grid": cave} for cave in CAVES],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_batch_gives_the_same_table(form):
    table = pcgkit.measure(FORMS[form], metric=["density", "regions"]).table
    assert list(table.id) == list(range(30))
    assert np.allclose(table.density, DENSITIES)
    assert list(table.regions) == [ndimage.label(cave == 0)[1] for cave in CAVES]


@pytest.mark.parametrize(
    "level", [CAVES[0], as_rows(CAVES[0]), "\n".join(as_rows(CAVES[0])), np.eye(2, dtype=bool)[CAVES[0]]]
)
def test_one_level(level):
    assert list(pcgkit.measure(level, metric="density").table.density) == pytest.approx([DENSITIES[0]])


def test_levels_may_differ_in_size_and_come_back():
    ragged = [cave[: 3 + number % 5] for number, cave in enumerate(CAVES)]
    report = pcgkit.measure(ragged, metric="density", where="density > 0.4")
    assert 0 < len(report.table) < 30
    for row, level_id in enumerate(report.table.id):
        assert np.array_equal(report.content(row), ragged[level_id])
    assert np.array_equal(report.content(report.table.iloc[-1]), ragged[level_id])


def test_a_shape_that_could_be_a_volume_is_warned_of_in_pythons_terms():
    with pytest.warns(pcgkit.AnalysisWarning, match=r"levels: .*`pcgkit.levels\(\.\.\., kind='voxels'\)`"):
        pcgkit.measure(CAVES[:9], metric="density")
    regions = pcgkit.measure(pcgkit.levels(CAVES[:9], kind="voxels"), metric="regions").table.regions
    assert list(regions) == [ndimage.label(CAVES[:9] == 0)[1]]


@pytest.mark.parametrize("element", [np.int64, np.float32])
def test_a_wide_tile_at_the_end_of_a_long_array_is_kept(element):
    levels = np.zeros((3000, 10, 20), element)
    levels[-1, -1, -1] = 256
    assert pcgkit.measure(levels, metric="density").content(2999)[-1, -1] == 256


def test_a_legend_is_a_dict():
    legend = {0: "solid", 1: ["passable", "coin"]}
    for report in (
        pcgkit.measure(CAVES, legend=legend, metric=["density", "count:coin"]),
        pcgkit.measure(pcgkit.levels(CAVES, legend={"tiles": legend}), metric=["density", "count:coin"]),
    ):
        assert np.allclose(report.table.density, 1 - DENSITIES)
        assert list(report.table["count:coin"]) == list(CAVES.sum(axis=(1, 2)))


def test_graphs():
    graphs = [nx.gnm_random_graph(12, 11, seed=seed) for seed in range(8)] + [nx.grid_2d_graph(3, 4)]
    report = pcgkit.measure(graphs, metric="components")
    assert list(report.table.components) == [nx.number_connected_components(graph) for graph in graphs]
    assert nx.is_isomorphic(report.content(8), graphs[8])


def test_height_maps_and_texts():
    heights = np.random.default_rng(1).normal(size=(4, 20, 20)).astype(np.float32)
    report = pcgkit.measure(pcgkit.levels(heights, kind="heights"), metric="land")
    assert np.allclose(report.table.land, (heights > 0).mean(axis=(1, 2)))
    assert np.allclose(report.content(2), heights[2])
    report = pcgkit.measure(pcgkit.levels(["Eld", "Forêt noire"], kind="text"), metric="length")
    assert list(report.table.length) == [3, 11]
    assert report.content(1) == "Forêt noire"


def test_a_data_frame_is_a_table():
    frame = pd.DataFrame({"score": [0.1, np.nan, 1 / 3], "rarity": ["epic", "plain", "plain"]})
    with pytest.warns(pcgkit.AnalysisWarning, match="score in 1 of 3"):
        report = pcgkit.measure(frame, metric=["score", "rarity:epic"])
    assert report.table.score.equals(frame.score)
    assert list(report.table["rarity:epic"]) == [1, 0, 0]
    with pytest.raises(pcgkit.Error, match="holds no content"):
        report.content(0)


@pytest.mark.filterwarnings("ignore::pcgkit.AnalysisWarning")
def test_runs_and_steps_count_as_folders_would():
    runs, steps = np.arange(30) // 10, np.arange(30) % 2 * 100
    for number, (cave, run, step) in enumerate(zip(CAVES, runs, steps, strict=True)):
        Path(f"r{run}/s{step}").mkdir(parents=True, exist_ok=True)
        np.save(f"r{run}/s{step}/{number}.npy", cave)
    options = {"metric": "density", "by": "step", "name": ["real", "ours"]}
    in_memory = pcgkit.compare(CAVES[::-1], pcgkit.levels(CAVES, run=runs, step=steps), **options).table
    in_files = pcgkit.compare(CAVES[::-1], "r{run}/s{step}/", **options).table
    columns = ["source", "step", "n", "runs", "mean", "ci_low", "ci_high"]
    pd.testing.assert_frame_equal(in_memory[columns], in_files[columns])
    assert list(in_memory.runs.dropna()) == [3, 3]
    with pytest.raises(pcgkit.Error, match="`run` has 2 values, but the number of levels is 30"):
        pcgkit.measure(pcgkit.levels(CAVES, run=[1, 2]))


def test_requests():
    wanted = np.linspace(0.3, 0.5, 30)
    report = pcgkit.control(pcgkit.levels(CAVES, asked={"wanted": wanted}), ask={"wanted": "density"}, tolerance=0.05)
    assert report.result["asks"][0]["mae"] == pytest.approx(np.abs(DENSITIES - wanted).mean())


def test_the_options_of_a_corpus_apply_and_an_array_can_train_a_generator():
    report = pcgkit.measure(pcgkit.levels(CAVES, window=6), metric="density")
    assert np.array_equal(report.content(3), CAVES[1, :, 6:])
    np.save("caves.npy", CAVES)
    from_array, from_file = (pcgkit.generate("markov", set={"corpus": own}, samples=1) for own in (CAVES, "caves.npy"))
    assert np.array_equal(from_array.content(0), from_file.content(0))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (np.zeros((0, 4, 4)), "holds no level"),
        ([], "is empty"),
        (5, "is no source"),
        (np.zeros(5), "too few axes"),
        ([[0, 1], [1]], "differ in length"),
        (np.zeros((2, 2), complex), "neither numbers nor characters"),
        (np.full((3, 5, 5), 0.5), r"kind='heights'"),
        (lambda seed: seed, "plain function"),
    ],
)
def test_what_is_no_source_is_named(source, message):
    with pytest.raises(pcgkit.Error, match=message):
        pcgkit.measure(source)
