"""Populating a world: settlements, characters, and a large landscape beside SciPy's distance transform."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from .job import Goal, Job, Peer
from .program import command, library
from .timing import Work, in_python

SIDES = {1: 648, 10: 2048}
# Water, fertile land, grassland and mountain in the standard colours.
COLOURS = np.array([[0, 0, 255], [255, 255, 0], [0, 255, 0], [128, 128, 128]], dtype=np.uint8)
PROTOTYPES = ("large_military", "extra_large", "small_food", "small_mining", "small_raider")
# Per character of a settlement, so that each has about eleven relations at any size.
RELATIONS = {"intra_district": 6.4, "inter_district": 4.0, "inter_settlement": 0.96}


def characters(scale: int) -> str:
    each = 4000 * scale
    counts = [f"characters_{prototype}={each}" for prototype in PROTOTYPES]
    chances = [f"{kind}_relation_chance={relations / each}" for kind, relations in RELATIONS.items()]
    return f"populate --set {','.join(counts + chances)}"


def land(scale: int) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Heights from 0 to 1, and the index of each cell's colour."""
    heights = ndimage.zoom(np.random.default_rng(0).random((32, 32)), SIDES[scale] / 32).clip(0, 1)
    return heights, np.digitize(heights, [0.3, 0.45, 0.7])


def landscape(scale: int) -> str:
    heights, types = land(scale)
    Image.fromarray((heights * 65535).astype(np.uint16)).save("heights.png")
    Image.fromarray(COLOURS[types]).save("types.png")
    return "populate --terrain heights.png:types=types.png,height_range=0..20 --format csv"


def transforming(scale: int) -> Work:
    _, types = land(scale)
    return lambda: [ndimage.distance_transform_edt(types != kind) for kind in (0, 1, 3)]


JOBS = [
    Job(
        "world-settlements",
        "Place **25** settlements and run 50 generations, in process",
        library("world-settlements"),
        goals=(Goal(seconds=0.02), Goal(growth=20, scale=10)),
    ),
    Job(
        "world-characters",
        "`populate` with **100,000** characters, as CSV and GraphML",
        command(characters),
        goals=(Goal(seconds=5, megabytes=1000, scale=10),),
    ),
    Job(
        "world-terrain",
        "`populate` from two PNGs of **648 x 648** cells, without figures",
        command(landscape),
        Peer("SciPy, three distance maps alone", lambda scale: in_python(transforming, scale), scales=True),
        (Goal(seconds=1, scale=10),),
    ),
]
