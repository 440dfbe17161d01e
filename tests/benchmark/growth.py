"""Read each format that targets.py leaves out at a usual size and at ten times that, and print how
time and memory grow."""

import argparse
import gzip
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import generate_perfetto
import generate_pprof
from load import FACTOR, require
from measure import compare
from table import print_head, print_row

HERE = Path(__file__).parent
FUNCTIONS = [f"module{i % 12}::function{i}" for i in range(6000)]


def walk(count):
    """The nodes of a seeded call tree in preorder, as (depth, function, weight)."""
    chance = random.Random(1)
    depth = -1
    for index in range(count):
        depth = min(depth + 1, max(1, depth + chance.choice([-2, -1, 0, 1, 1, 1])), 30)
        yield depth, index * 7 % len(FUNCTIONS), chance.randint(1, 9)


def stacks(count):
    stack = []
    for depth, function, weight in walk(count):
        stack[depth:] = [function]
        yield stack, weight


def write_folded(out, size):
    for stack, weight in stacks(size // 330):
        out.write(f"{';'.join(FUNCTIONS[f] for f in stack)} {weight}\n")


def write_speedscope(out, size):
    count = size // 90
    out.write('{"$schema":"https://www.speedscope.app/file-format-schema.json","shared":')
    json.dump({"frames": [{"name": name} for name in FUNCTIONS]}, out)
    out.write(',"profiles":[{"type":"sampled","name":"main","unit":"milliseconds",'
              f'"startValue":0,"endValue":{count},"samples":[')
    out.write(",".join(str(stack) for stack, _ in stacks(count)))
    out.write(f'],"weights":{[1] * count}}}]}}')


def write_cpuprofile(out, size):
    nodes, path = [], []
    for depth, function, _ in walk(max(2, size // 200)):
        node = {"id": len(nodes) + 1, "children": [], "callFrame": {
            "functionName": FUNCTIONS[function] if depth else "(root)", "url": "file:///app.js",
            "scriptId": "1", "lineNumber": function, "columnNumber": 0}}
        path[depth:] = [node]
        if depth:
            path[-2]["children"].append(node["id"])
        nodes.append(node)
    samples = [node["id"] for node in nodes[1:]] * 2
    out.write(json.dumps({"nodes": nodes, "startTime": 0, "endTime": 100 * (len(samples) + 1),
                          "samples": samples, "timeDeltas": [100] * len(samples)}))


def write_deep_copy(out, size):
    rows = list(walk(size // 65))
    totals, below = [], [0] * 32
    for depth, _, weight in reversed(rows):
        totals.append(weight + below[depth + 1])
        below[depth + 1] = 0
        below[depth] += totals[-1]
    out.write("Weight\tSelf Weight\t\tSymbol Name\n")
    for (depth, function, weight), total in zip(rows, reversed(totals)):
        out.write(f"{total}.00 ms  {100 * total / totals[-1]:.1f}%\t{weight}.00 ms\t \t"
                  f"{' ' * depth}{FUNCTIONS[function]}\n")


WRITERS = {"folded": write_folded, "cpuprofile": write_cpuprofile,
           "speedscope": write_speedscope, "deep-copy": write_deep_copy}
USUAL_MEGABYTES = {"go": 2, "pprof": 1, "folded": 10, "cpuprofile": 5, "speedscope": 5,
                   "deep-copy": 2, "perfetto": 100, "firefox": 10}


def write_firefox(cli, megabytes, path):
    """Exports synthetic samples, which take less room than they do in speedscope."""
    source = path.with_suffix(".json")
    with source.open("w") as out:
        write_speedscope(out, megabytes * 5 * 10**6)
    packed = path.with_suffix(".json.gz")
    subprocess.check_output([cli, "export", source, "-o", packed], stderr=subprocess.STDOUT)
    path.write_bytes(gzip.decompress(packed.read_bytes()))


def generate(name, megabytes, path, cli):
    if name == "go":
        subprocess.check_call(["go", "run", HERE / "pipeline.go", str(megabytes), path],
                              stdout=subprocess.DEVNULL)
    elif name == "perfetto":
        generate_perfetto.write(path, megabytes)
    elif name == "firefox":
        write_firefox(cli, megabytes, path)
    elif name == "pprof":
        generate_pprof.write(path, megabytes)
    else:
        with path.open("w") as out:
            WRITERS[name](out, megabytes * 10**6)


def run_sizes(name, usual, options):
    """For each size, the input's megabytes, and the seconds and peak megabytes of reading it."""
    with tempfile.TemporaryDirectory(prefix="stalactite-") as folder:
        commands = {}
        for megabytes in (usual, usual * FACTOR):
            path = Path(folder) / str(megabytes)
            generate(name, megabytes, path, options.cli)
            commands[path] = [options.cli, "info", path]
            info = json.loads(subprocess.check_output([*commands[path], "--format", "json"]))
            if info["warnings"]:
                print(f"{name}: {info['warnings']}", file=sys.stderr)
        return [(path.stat().st_size / 1e6, require(cost).seconds, cost.megabytes)
                for path, cost in compare(commands, options.runs).items()]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", type=os.path.abspath)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", nargs="+", choices=USUAL_MEGABYTES, default=USUAL_MEGABYTES)
    parser.add_argument("--megabytes", type=int, help="the smaller size, in place of the usual")
    options = parser.parse_args()

    os.environ["CGO_ENABLED"] = "0"
    print_head("Format", "Size", "Ratio", "Time", "Ratio", "Peak memory", "Ratio")
    for name in options.only:
        if name == "go" and not shutil.which("go"):
            print("Skipped the Go trace: go is not on the PATH.", file=sys.stderr)
            continue
        usual = options.megabytes or USUAL_MEGABYTES[name]
        pairs = list(zip(*run_sizes(name, usual, options)))
        ratios = [large / small for small, large in pairs]
        cells = [name]
        for (small, large), ratio, unit in zip(pairs, ratios, ["MB", "s", "MB"]):
            cells += [f"{small:.2f} to {large:.2f} {unit}", f"{ratio:.1f}"]
        print_row(cells)


if __name__ == "__main__":
    main()
