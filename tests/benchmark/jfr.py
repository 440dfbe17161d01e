"""Loading a real flight recording of javac against `jfr print --json`, and ten of it joined."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from load import FACTOR, require
from measure import compare
from table import print_head, print_row

CLI = Path(sys.argv[1]).resolve()
SKIPPED = 77
CLASSES = 2500
OPTIONS = "settings=profile,jdk.ExecutionSample#period=1ms,allocation-profiling=maximum"
SOURCE = """import java.util.*;
class Step{0} {{
  Map<String, List<Integer>> run(List<Step{1}> steps) {{
    Map<String, List<Integer>> result = new TreeMap<>();
    steps.stream().map(Step{1}::toString).filter(name -> name.length() > {0})
        .forEach(name -> result.computeIfAbsent(name, key -> new ArrayList<>()).add({0}));
    return result;
  }}
}}
"""


def record(folder, file):
    for number in range(CLASSES):
        (folder / f"Step{number}.java").write_text(SOURCE.format(number, number // 2))
    subprocess.check_output(["javac", f"-J-XX:StartFlightRecording={OPTIONS},filename={file}",
                             *folder.glob("*.java")])


if not shutil.which("jfr") or not shutil.which("javac"):
    sys.exit(SKIPPED)
with tempfile.TemporaryDirectory() as scratch:
    usual, large = Path(scratch, "usual.jfr"), Path(scratch, "large.jfr")
    record(Path(scratch), usual)
    large.write_bytes(usual.read_bytes() * FACTOR)
    commands = {("`stalactite-cli top`", usual): [CLI, "top", usual],
                ("`jfr print --json`", usual): ["jfr", "print", "--json", usual],
                ("`stalactite-cli top`", large): [CLI, "top", large]}
    print_head("Size", "Reader", "Time", "Peak memory")
    for (reader, file), cost in compare(commands, 3).items():
        print_row([f"{file.stat().st_size / 1e6:.0f} MB", reader, f"{require(cost).seconds:.2f} s",
                   f"{cost.megabytes:.0f} MB"])
