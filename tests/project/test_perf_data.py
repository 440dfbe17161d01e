"""Record with the real perf, and compare with `perf report`. Skipped where perf cannot record."""

import json
import re
import shutil
import subprocess
import sys
import tempfile

BUSY = ["sh", "-c", "i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done"]


def main(cli):
    with tempfile.TemporaryDirectory() as folder:
        path = folder + "/perf.data"
        record = ["perf", "record", "-q", "-N", "-g", "-e", "cpu-clock", "-o", path, "--", *BUSY]
        if not shutil.which("perf") or subprocess.run(record).returncode:
            print("Skipped: perf cannot record here.")
            return 77
        report = subprocess.check_output(["perf", "report", "--stats", "-i", path], text=True)
        info = json.loads(subprocess.check_output([cli, "info", path, "--format", "json"]))
    expected = int(re.search(r"SAMPLE events: +(\d+)", report)[1])
    print(f"Read {info['samples']} of {expected} samples as {info['format']}.")
    return int((info["samples"], info["format"]) != (expected, "perf-data"))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
