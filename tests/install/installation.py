"""The finished build, installed into a scratch folder."""

import atexit
import functools
import os
import shutil
import tempfile
from pathlib import Path

from session import run

BUILD = Path(os.environ["STALACTITE_BUILD"])
PREFIX = os.environ["STALACTITE_PREFIX"].strip("/")


@functools.cache
def install():
    """Returns the folder that holds bin and share."""
    folder = Path(tempfile.mkdtemp(prefix="stalactite-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    run("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", folder)
    return folder / PREFIX
