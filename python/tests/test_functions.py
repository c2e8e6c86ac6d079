"""Functions as generators, metrics and distances."""

import enum
import os
import threading
import time

import networkx as nx
import numpy as np
import pytest

import pcgkit

pytestmark = pytest.mark.filterwarnings("error::pcgkit.AnalysisWarning")


class Style(enum.Enum):
    OPEN = 0
    WALLED = 1


@pcgkit.generator(fill=(0.0, 1.0), size=(4, 12), style=list(Style), flipped=bool)
def noise(seed, fill=0.45, size=8, style=Style.OPEN, flipped=False):
    np.random.seed(seed)
    level = np.random.random((size, size)) < fill
    level[0] |= style is Style.WALLED
    return level[::-1] if flipped else level


@pytest.mark.parametrize("processes", [False, True])
def test_each_row_is_what_the_function_gives_for_its_seed_and_parameters(processes):
    report = pcgkit.hunt(noise.using(processes=processes), randomize=True, samples=60, where="density >= 0")
    assert set(report.table["param.style"]) == {"OPEN", "WALLED"}
    for _, row in report.table.iterrows():
        level = noise(row.seed, row["param.fill"], row["param.size"], Style[row["param.style"]], row["param.flipped"])
        assert row.density == pytest.approx(level.mean())
    assert np.array_equal(report.content(59), level)


def test_a_sweep_has_the_closed_form():
    table = pcgkit.smoothness(noise.at(size=12), param={"fill": (0.2, 0.8)}, steps=4, metric="density").table
    assert np.allclose(table.value, [0.2, 0.4, 0.6, 0.8])
    assert np.allclose(table["mean"], table.value, atol=0.01)


def test_a_function_runs_in_the_callers_thread_and_does_not_hide_a_built_in():
    threads = set()

    @pcgkit.generator
    def cave(seed):
        threads.add(threading.get_ident())
        return np.ones((40, 40))

    report = pcgkit.diff(cave, "cave", samples=20, metric="density")
    assert report.result["changed"] == 20
    assert threads == {threading.get_ident()}
    assert report.content(0, source=0).all()
    with pytest.raises(pcgkit.Error, match="source=1 for cave"):
        report.content(0)


@pytest.mark.parametrize(
    ("content", "options", "metric", "value"),
    [
        (["##..", "#..."], {}, "density", 3 / 8),
        ("##..\n#...", {"kind": "grid"}, "density", 3 / 8),
        (["ab"], {"legend": {"a": "solid", "b": "passable"}}, "density", 0.5),
        (np.eye(3)[[[0, 2], [0, 0]]], {"onehot": -1}, "density", 0.25),
        (np.eye(2)[None].repeat(2, axis=0), {"kind": "voxels"}, "regions", 2),
        (np.array([[0.5, -1], [-2, -3]]), {}, "land", 0.25),
        (nx.path_graph(5), {}, "diameter", 4),
        ("three small words", {}, "words", 3),
        ({"grid": np.eye(2, dtype=int), "metrics": {"own": np.float32(2.5)}}, {}, "own", 2.5),
    ],
)
def test_what_a_function_may_return(content, options, metric, value):
    constant = pcgkit.generator(lambda seed: content).using(**options)
    assert list(pcgkit.measure(constant, metric=metric, samples=2).table[metric]) == [value] * 2


def test_a_flat_map_among_height_maps_is_one_too():
    hills = pcgkit.generator(lambda seed, height=0.7: np.eye(4) * height, height=(0.0, 1.0))
    assert list(pcgkit.measure(hills, metric="land", samples=2).table.land) == [0.25] * 2
    table = pcgkit.smoothness(hills, metric="land", steps=3, samples=2).table
    assert list(table["mean"]) == [0, 0.25, 0.25]


def test_a_batched_function_gets_many_seeds_though_each_call_is_slow_and_one_seed_fails():
    sizes = []

    @pcgkit.batched(fill=(0.0, 1.0))
    def network(seeds, fill=0.45):
        sizes.append(len(seeds))
        time.sleep(0.02)
        if 33 in seeds:
            raise ValueError("unlucky")
        return np.stack([noise(seed, fill) for seed in seeds])

    with pytest.warns(pcgkit.AnalysisWarning, match="unlucky"):
        table = pcgkit.measure(network.using(batch=100), seeds=range(300), metric="density").table
    assert max(sizes) == 100
    assert len(sizes) < 30
    assert list(table.seed[table.status != "ok"]) == [33]
    assert table.drop(33).density.equals(
        pcgkit.measure(noise, seeds=range(300), metric="density").table.drop(33).density
    )


@pcgkit.generator
def fragile(seed):
    print("a line that is no reply")
    return {}["door"] if seed == 3 else np.eye(3)


@pytest.mark.parametrize("processes", [False, True])
def test_an_exception_is_a_failed_sample_with_its_traceback(processes):
    with pytest.warns(pcgkit.AnalysisWarning, match=r"KeyError: 'door' \(test_functions.py:\d+\)"):
        report = pcgkit.measure(fragile.using(processes=processes), seeds=range(6), metric="density")
    assert list(report.table.status == "error") == [seed == 3 for seed in range(6)]
    [traceback] = report.tracebacks.values()
    assert 'return {}["door"]' in traceback
    with pytest.raises(pcgkit.Error, match="seed 3 fails"):
        report.content(3)


def test_a_function_that_always_fails_is_the_cause_of_the_error():
    with pytest.raises(pcgkit.Error, match="every sample failed") as raised:
        pcgkit.measure(pcgkit.generator(lambda seed: 1 / 0))
    assert isinstance(raised.value.__cause__, ZeroDivisionError)
    with pytest.raises(pcgkit.Error, match="it gave None, which is no array"):
        pcgkit.measure(pcgkit.generator(lambda seed: None))


def test_in_processes_a_hang_times_out_and_a_crash_is_survived():
    @pcgkit.generator
    def wild(seed):
        if seed == 1:
            time.sleep(600)
        if seed == 2:
            os._exit(3)
        return np.eye(3)

    with pytest.warns(pcgkit.AnalysisWarning):
        report = pcgkit.measure(wild.using(processes=True), seeds=range(4), timeout=2, metric="density")
    assert list(report.table.status) == ["ok", "timeout", "crash", "ok"]
    with pytest.warns(pcgkit.AnalysisWarning, match="timeout= does not hold for noise"):
        pcgkit.measure(noise, samples=2, timeout=2)


def test_a_function_that_ignores_its_seed_is_warned_of():
    with pytest.warns(pcgkit.AnalysisWarning, match="not deterministic"):
        pcgkit.measure(pcgkit.generator(lambda seed: np.random.default_rng().random((9, 9)) < 0.5), samples=40)


def test_a_store_never_gives_the_samples_of_an_edited_function():
    def densities(tile, **options):
        edited = pcgkit.generator(lambda seed: np.array([[tile, 1, 0]])).using(**options)
        return set(pcgkit.measure(edited, samples=50, metric="density", store="store").table.density)

    with pytest.warns(pcgkit.AnalysisWarning, match="version"):
        assert [densities(0), densities(1)] == [{1 / 3}, {2 / 3}]
    assert [densities(0, version="a"), densities(1, version="b")] == [{1 / 3}, {2 / 3}]


def test_a_function_of_the_content_is_a_metric():
    def walls(level):
        return (level == "#").mean()

    metrics = [walls, "density", {"undefined": lambda level: None}]
    with pytest.warns(pcgkit.AnalysisWarning, match="undefined values"):
        table = pcgkit.measure("cave", samples=30, metric=metrics, where="walls > 0.47").table
    assert 0 < len(table) < 30
    assert np.allclose(table.walls, table.density)
    assert table.undefined.isna().all()
    with pytest.raises(pcgkit.Error, match="a lambda has no name"):
        pcgkit.measure("cave", metric=lambda level: 1)


@pytest.mark.filterwarnings("ignore::pcgkit.AnalysisWarning")
def test_a_function_of_two_contents_is_a_distance():
    real, made = np.random.default_rng(0).integers(2, size=(2, 25, 6, 7))
    own = pcgkit.diversity(made, reference=real, distance=lambda first, second: (first != second).mean())
    built_in = pcgkit.diversity(made, reference=real, distance="hamming")
    for column in ("nearest_distance", "reference_distance"):
        assert np.allclose(own.table[column], built_in.table[column])
    assert own.result["sources"][0]["vendi"] == pytest.approx(built_in.result["sources"][0]["vendi"])
    with pytest.raises(pcgkit.Error, match="`distance` failed: ZeroDivisionError"):
        pcgkit.diversity(made, distance=lambda first, second: 1 / 0)
    with pytest.raises(pcgkit.Error, match="gave -1.0"):
        pcgkit.diversity(made, distance=lambda first, second: -1)


def test_a_mistaken_declaration_is_named():
    with pytest.raises(pcgkit.Error, match="has no parameter `fil`"):
        pcgkit.generator(lambda seed, fill: 0, fil=(0, 1))
    with pytest.raises(pcgkit.Error, match="must be a range"):
        pcgkit.generator(lambda seed, fill: 0, fill=0.5)
    with pytest.raises(pcgkit.Error, match="fill=2 is outside its range"):
        pcgkit.measure(noise.at(fill=2))
