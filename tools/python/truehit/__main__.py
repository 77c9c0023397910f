"""The `truehit` command, which is the program inside the package."""

import os
import sys
from pathlib import Path


def main() -> None:
    """Replaces this process with the program."""
    os.execv(Path(__file__).parent / "bin" / "truehit", ["truehit", *sys.argv[1:]])


if __name__ == "__main__":
    main()
