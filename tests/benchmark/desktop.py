"""The window tests' private desktop."""

import sys
from pathlib import Path


def start_desktop():
    sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "window"))
    import session

    session.start()
