"""The `pcgkit` program."""

import signal
import sys

from . import _native


def main() -> None:
    # The program keeps its finished samples on Ctrl-C, and Python's own handler would get in the way.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.command_line(["pcgkit", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
