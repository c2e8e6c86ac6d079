"""What pcgkit raises and warns with."""


class Error(Exception):
    """A run was refused or could not finish. The message names the cause."""

    __module__ = "pcgkit"


class AnalysisWarning(UserWarning):
    """A reason to doubt a result."""

    __module__ = "pcgkit"
