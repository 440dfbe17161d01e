"""Loading a real heaptrack recording of 10 million allocations, against heaptrack_print."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CLI = Path(sys.argv[1]).resolve()
SKIPPED = 77
# With the plain allocator, every object of Python is a malloc, of many sizes and stacks.
WORK = """
import json
kept = []
for i in range(270000):
    kept.append(json.loads(json.dumps({"id": i, "text": "x" * (i % 900), "tags": [str(i), i / 3]})))
    del kept[:-5000]
"""


def measure(title, command):
    runs = [subprocess.run(["/usr/bin/time", "-f", "%U %S %M", *command], check=True, text=True,
                           stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr.split()[-3:]
            for _ in range(3)]
    seconds, kib = min((float(user) + float(system), int(kib)) for user, system, kib in runs)
    print(f"| {title} | {seconds:.2f} s | {kib * 1024 / 1e6:.0f} MB |", flush=True)


if not shutil.which("heaptrack"):
    sys.exit(SKIPPED)
with tempfile.TemporaryDirectory() as folder:
    file = Path(folder, "run")
    subprocess.run([CLI, "record", "-t", "allocations", "-o", file, "--env=PYTHONMALLOC=malloc",
                    "--", sys.executable, "-c", WORK], check=True)
    print(file.read_bytes().count(b"\n+ "), "allocations\n\n| Reader | CPU | Peak |\n|---|---|---|")
    measure("`stalactite-cli top`", [CLI, "top", file])
    measure("`heaptrack_print`", ["heaptrack_print", file])
