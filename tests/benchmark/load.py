"""Measure how long stalactite-cli takes over large synthetic files, and print a Markdown table."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Case(NamedTuple):
    title: str
    format: str
    megabytes: int
    target_seconds: float
    command: tuple = ("top",)
    # The count in `info` that must equal what the generator wrote.
    counted: str = "samples"
    # The target for peak memory, as a share of the size.
    memory_share: float = 1.0


CASES = [
    Case("xctrace time-profile", "xctrace", 100, 1.0),
    Case("perf script", "perf", 100, 1.0),
    Case("Trace Event JSON", "trace-event", 100, 1.0, counted="slices", memory_share=0.5),
    Case("Trace Event JSON, 1 GB", "trace-event", 1000, 10.0, counted="slices", memory_share=0.5),
]
COLUMNS = ["Input", "Size", "Events", "Command", "Time", "Target", "Peak memory", "Target", "Met"]


def measure(command):
    """Wall-clock seconds and peak resident megabytes of one run."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return seconds, usage.ru_maxrss * 1024 / 1e6


def run_case(case, options):
    with tempfile.TemporaryDirectory(prefix="stalactite-") as folder:
        path = Path(folder) / "input"
        count = int(subprocess.check_output(
            [options.generator, case.format, str(case.megabytes), path]))
        info = json.loads(subprocess.check_output([options.cli, "info", path, "--format", "json"]))
        if info[case.counted] != count or info["warnings"]:
            sys.exit(f"{case.title}: read {info[case.counted]} of {count}; {info['warnings']}")
        runs = [measure([options.cli, *case.command, path]) for _ in range(options.runs)]
    seconds = statistics.median(seconds for seconds, _ in runs)
    memory = max(memory for _, memory in runs)
    allowed = case.megabytes * case.memory_share
    met = seconds < case.target_seconds and memory < allowed
    return [case.title, f"{case.megabytes} MB", f"{count:,}", f"`{' '.join(case.command)}`",
            f"{seconds:.2f} s", f"< {case.target_seconds:g} s",
            f"{memory:.1f} MB", f"< {allowed:g} MB", "yes" if met else "**no**"]


def print_row(cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generator", type=os.path.abspath)
    parser.add_argument("cli", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--only", default="", help="run the cases whose title contains this")
    options = parser.parse_args()

    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    for case in CASES:
        if options.only in case.title:
            print_row(run_case(case, options))


if __name__ == "__main__":
    main()
