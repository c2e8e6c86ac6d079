"""Analyse procedural content generators: what a parameter does, which seeds break, how output compares.

There is a function for each command of the `pcgkit` program. It takes the command's sources as positional arguments and
its options as keywords, and returns a `Report`:

    report = pcgkit.measure(levels, metric=["density", "regions"])
    report.table
"""

from . import _commands, _native
from ._errors import AnalysisWarning as AnalysisWarning
from ._errors import Error as Error
from ._generator import Generator as Generator
from ._generator import batched as batched
from ._generator import generator as generator
from ._levels import Levels as Levels
from ._levels import levels as levels
from ._report import Figure as Figure
from ._report import Report as Report

__version__ = _native.VERSION

globals().update(_commands.functions())
