"""`populate` as a whole process: a large landscape beside SciPy's distance transform, and a million characters."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage
from timing import fastest, pcgkit

SIDE = 2048
# Water, fertile land, grassland and mountain in the standard colours.
COLOURS = np.array([[0, 0, 255], [255, 255, 0], [0, 255, 0], [128, 128, 128]], dtype=np.uint8)
PROTOTYPES = ("large_military", "extra_large", "small_food", "small_mining", "small_raider")
MILLION = ",".join(
    [
        *(f"characters_{prototype}=40000" for prototype in PROTOTYPES),
        "intra_district_relation_chance=1.6e-4",
        "inter_district_relation_chance=1e-4",
        "inter_settlement_relation_chance=2.4e-5",
    ]
)


def million_characters() -> None:
    for files, options in (("CSV", ["--no-graphml"]), ("CSV and GraphML", [])):
        cost = pcgkit("populate", "--set", MILLION, *options, repeats=3)
        print(f"A million characters as {files}: {cost.seconds:.2f} s, {cost.megabytes:.0f} MB")


def large_landscape(folder: Path) -> None:
    hills = ndimage.zoom(np.random.default_rng(0).random((32, 32)), SIDE // 32).clip(0, 1)
    types = np.digitize(hills, [0.3, 0.45, 0.7])
    Image.fromarray((hills * 65535).astype(np.uint16)).save(folder / "heights.png")
    Image.fromarray(COLOURS[types]).save(folder / "types.png")
    terrain = f"{folder}/heights.png:types={folder}/types.png,height_range=0..20"
    ours = pcgkit("populate", "--terrain", terrain, "--format", "csv").seconds
    theirs = fastest(lambda: [ndimage.distance_transform_edt(types != kind) for kind in (0, 1, 3)], repeats=3)
    print(f"The whole run from two PNGs of {SIDE} x {SIDE}, without figures: {ours:.2f} s")
    print(f"SciPy's three distance maps alone: {theirs:.2f} s, {theirs / ours:.1f} times as long")


def main() -> None:
    print(f"The medieval preset with all its files: {pcgkit('populate').seconds:.2f} s")
    million_characters()
    with tempfile.TemporaryDirectory() as folder:
        large_landscape(Path(folder))


if __name__ == "__main__":
    main()
