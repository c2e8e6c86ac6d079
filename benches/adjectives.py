"""Training an adjective model and searching it. The work is in `library/adjectives.rs`."""

from .job import Goal, Job
from .program import library

JOBS = [
    Job(
        "adjectives-train",
        "Train and cross-validate on **500** examples, 49 parameters and 22 adjectives, in process",
        library("adjectives-train"),
        goals=(Goal(seconds=5),),
    ),
    Job(
        "adjectives-search",
        "Search that model for **2** words, in process",
        library("adjectives-search"),
        goals=(Goal(seconds=0.3), Goal(seconds=0.3, scale=10)),
    ),
]
