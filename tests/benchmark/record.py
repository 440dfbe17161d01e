"""How much longer real programs take under each template of stalactite-cli record."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLI = Path(sys.argv[1]).resolve()
SAMPLES = Path(__file__).resolve().parents[2] / "data/samples"
CC = ["cc", "-O2", "-D_GNU_SOURCE"]
RUNS = 5
UNITS = {"ms": 1e-3, "s": 1}


def time_alone(command):
    start = time.monotonic()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.monotonic() - start


def time_recorded(template, command):
    """The program's own time, and how long the recorder went on afterwards and before."""
    start = time.monotonic()
    said = subprocess.run([CLI, "record", "-t", template, "--force", "-o", "run", "--", *command],
                          check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                          env={"PATH": "/usr/bin:/bin", "LC_ALL": "C.UTF-8", "HOME": "."}).stderr
    number, unit = re.search(r"Recorded ([\d.]+) (m?s)", said).groups()
    seconds = float(number) * UNITS[unit]
    return seconds, time.monotonic() - start - seconds


def measure(template, title, command, plain=None):
    pairs = [(time_alone(plain or command), *time_recorded(template, command)) for _ in range(RUNS)]
    alone, recorded, around = map(min, zip(*pairs))
    print(f"| `{template}` | {title} | {alone:.3f} s | {100 * (recorded / alone - 1):+.0f}% | "
          f"{around:.2f} s | {Path('run').stat().st_size / 1e6:.0f} MB |", flush=True)


def main():
    compiler = subprocess.check_output(["cc", "-print-prog-name=cc1"], text=True).strip()
    Path("input").write_bytes(Path(compiler).read_bytes()[:6 * 10**6])
    xz = ["xz", "-kc", "-T2", "--block-size=1M", "input"]
    print("| Template | Program | Alone | Recorded | Before and after | File |")
    print("|---" * 6 + "|")
    for template in "time", "waits":
        measure(template, "xz, two threads", xz)
        measure(template, "GCC", [*CC, "-g", "-c", SAMPLES / "lisp.c"])
    if shutil.which("uftrace"):
        for name, flags in ("plain", []), ("traced", ["-pg"]):
            subprocess.run([*CC, *flags, SAMPLES / "lisp.c", "-o", name], check=True)
        measure("calls", "the sample `lisp.c`", ["./traced"], ["./plain"])


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    main()
