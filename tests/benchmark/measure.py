"""The time and peak memory of commands."""

import shutil
import signal
import statistics
import subprocess
import tempfile
import time
from typing import NamedTuple

# A command that has taken this long in all is not repeated.
ENOUGH_SECONDS = 15


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    runs: int = 1


class Failure(Exception):
    """Why a command has no figures, in words that fit a table's cell."""


def explain(status, output):
    errors = [line for line in output.splitlines() if line.lower().startswith(("error", "fatal"))]
    if errors:
        return errors[0].removeprefix("Error: ")
    if 128 < status < 160:
        return signal.strsignal(status - 128)
    return " ".join(output.split())[:200] or f"exit status {status}"


def measure(command):
    """The cost of one run. Raises Failure."""
    if not shutil.which(command[0]):
        raise Failure(f"{command[0]} is not installed")
    with tempfile.NamedTemporaryFile("r") as usage:
        start = time.perf_counter()
        # A child's peak starts from its parent's size, and GNU time is far smaller than Python.
        result = subprocess.run(["time", "-q", "-f", "%U %S %M", "-o", usage.name, *command],
                                stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                stderr=subprocess.PIPE, text=True, errors="replace")
        seconds = time.perf_counter() - start
        if result.returncode:
            raise Failure(f"failed: {explain(result.returncode, result.stderr)}")
        user, system, kibibytes = map(float, usage.read().split())
    return Cost(seconds, user + system, kibibytes * 1024 / 1e6)


def summarize(costs):
    seconds, cpu_seconds, megabytes, _ = zip(*costs)
    return Cost(statistics.median(seconds), statistics.median(cpu_seconds), max(megabytes),
                len(costs))


def compare(commands, runs):
    """Run the commands in turn, so that the machine's moods hit all alike. Gives each key its
    median times and largest peak, or its Failure."""
    costs = {key: [] for key in commands}
    failures = {}
    for _ in range(runs):
        for key, command in commands.items():
            if key not in failures and sum(cost.seconds for cost in costs[key]) < ENOUGH_SECONDS:
                try:
                    costs[key].append(measure(command))
                except Failure as failure:
                    failures[key] = failure
    return {key: failures.get(key) or summarize(costs[key]) for key in commands}
