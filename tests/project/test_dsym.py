"""Name synthetic exports from dSYMs that LLVM makes here, and hold that against llvm-symbolizer."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

# Debian keeps ld64.lld and llvm-lipo off the PATH, beside Clang's real file.
TOOLS = Path(shutil.which("clang") or "/").resolve().parent
NEEDED = ("clang", "ld64.lld", "dsymutil", "llvm-lipo", "llvm-objdump", "llvm-symbolizer")
TEXT = 0x100000000
LOADED = 0x104A00000
SOURCE = """
volatile int sum;
static inline __attribute__ ((always_inline)) void inner (int i) {
  sum += i * 3;
}
static inline __attribute__ ((always_inline)) void outer (int i) {
  inner (i);
  sum ^= i;
}
static __attribute__ ((noinline)) void leaf (int n) {
  for (int i = 0; i < n; i++)
    outer (i);
}
int main (int n, char **words) {
  leaf (n);
  return sum;
}
"""
PROCESS = '<process fmt="App (7)"><pid>7</pid></process>'


def tool(name, *arguments):
    return subprocess.run([TOOLS / name, *arguments], text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def table(schema, columns, rows):
    head = "".join("<col><mnemonic>{}</mnemonic><engineering-type>{}</engineering-type></col>"
                   .format(*column.split(":")) for column in columns.split())
    body = "".join(f"<row>{row}</row>" for row in rows)
    return ('<?xml version="1.0"?><trace-query-result><node xpath="//trace-toc[1]/run[1]/data[1]/'
            f'table[1]"><schema name="{schema}">{head}</schema>{body}</node></trace-query-result>')


class Build:
    def __init__(self, folder, arch):
        folder.mkdir()
        (folder / "app.c").write_text(SOURCE)
        self.arch, self.program, self.dsym = arch, folder / "App", folder / "App.dSYM"
        self.dwarf = self.dsym / "Contents/Resources/DWARF/App"
        tool("clang", f"--target={arch}-apple-macos11", "-O1", "-g", "-c",
             folder / "app.c", "-o", folder / "app.o")
        tool("ld64.lld", "-arch", arch, "-platform_version", "macos", "11", "11",
             folder / "app.o", "-o", self.program)
        tool("dsymutil", self.program)
        self.uuid = re.findall(r"uuid (\S+)", tool("llvm-objdump", "-p", self.program))[0]
        self.code = {int(address, 16): text for address, text in re.findall(
            r"^ *([0-9a-f]+): (.*)", tool("llvm-objdump", "-d", self.program), re.M)}

    def symbolize(self, address):
        """The function and line of each frame, the innermost first."""
        words = tool("llvm-symbolizer", f"--obj={self.dwarf}", hex(address)).split()
        return [(name, int(place.split(":")[-2])) for name, place in zip(words[::2], words[1::2])]

    def export(self, stacks):
        """Instruments gives a leaf's address plus one, and the return address of a caller."""
        def frame(address):
            address += LOADED - TEXT
            return (f'<frame name="{address:#x}" addr="{address:#x}"><binary name="App" '
                    f'UUID="{self.uuid}" arch="{self.arch}" load-addr="{LOADED:#x}" '
                    'path="/Applications/App.app/App"/></frame>')

        columns = "time:sample-time thread:thread process:process weight:weight stack:backtrace"
        return table("time-profile", columns, (
            f'<sample-time>{i + 1}000</sample-time><thread fmt="Main Thread 0x1 (App, pid: 7)">'
            f"<tid>1</tid>{PROCESS}</thread>{PROCESS}<weight>1</weight><backtrace>"
            f"{frame(leaf + 1)}{''.join(map(frame, callers))}</backtrace>"
            for i, (leaf, *callers) in enumerate(stacks)))


class Dsyms(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.built = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.arm = Build(cls.built / "arm", "arm64")
        cls.intel = Build(cls.built / "intel", "x86_64")
        if "STAL_SEEDS" in os.environ:
            os.makedirs(seeds := Path(os.environ["STAL_SEEDS"], "dsym"), exist_ok=True)
            shutil.copy(cls.intel.dwarf, seeds)

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.trace = self.folder / "run"
        self.trace.mkdir()
        self.write(self.arm, [[address] for address in self.arm.code])

    def write(self, build, stacks):
        (self.trace / "profile.xml").write_text(build.export(stacks))

    def read(self, command, symbols, form="json"):
        done = subprocess.run([CLI, command, self.trace, "--symbols", symbols, "--format", form],
                              text=True, capture_output=True, timeout=60)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def write_dsym(self, contents):
        path = self.folder / "App.dSYM/Contents/Resources/DWARF/App"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
        return self.folder / "App.dSYM"

    def check_every_instruction(self, build, symbols):
        self.write(build, [[address] for address in build.code])
        frames = [build.symbolize(address) for address in build.code]
        done = self.read("tree", symbols, "folded")
        self.assertEqual(done.stderr, "")
        self.assertIn("leaf;outer;inner ", done.stdout)
        self.assertEqual({line.split()[0]: int(line.split()[1])
                          for line in done.stdout.splitlines()},
                         Counter(";".join(name for name, _ in stack[::-1]) for stack in frames))
        self.assertEqual(self.lines(symbols),
                         Counter(frame for stack in frames for frame in stack if frame[1]))

    def lines(self, symbols):
        return {(row["function"], row["line"]): row["total"]
                for row in json.loads(self.read("lines", symbols).stdout)["lines"] if row["line"]}

    def test_dsym_itself(self):
        self.check_every_instruction(self.arm, self.arm.dsym)

    def test_folder_of_builds(self):
        self.check_every_instruction(self.intel, self.built)

    def test_fat_file(self):
        tool("llvm-lipo", "-create", self.arm.dwarf, self.intel.dwarf, "-output",
             self.folder / "fat")
        dsym = self.write_dsym((self.folder / "fat").read_bytes())
        (self.folder / "fat").unlink()
        for build in self.arm, self.intel:
            self.check_every_instruction(build, dsym)

    def test_caller_is_at_its_call(self):
        for build in self.arm, self.intel:
            addresses = list(build.code)
            call = next(at for at in addresses if "<_leaf>" in build.code[at])
            self.write(build, [[addresses[-1], addresses[addresses.index(call) + 1]]])
            self.assertIn(("main", 15), self.lines(build.dsym))

    def test_task_is_named(self):
        start = next(at for at in self.arm.code if self.arm.symbolize(at)[-1][0] == "leaf")
        start += LOADED - TEXT
        (self.trace / "tasks.xml").write_text(table(
            "SwiftTaskStateTable", "start:start-time duration:duration task:swift-task "
            "state:swift-task-state process:process",
            [f'<start-time>0</start-time><duration>900</duration><swift-task fmt="{start:#x} (4)">'
             f'<swift-task-id>4</swift-task-id><text-symbol fmt="{start:#x} App">{PROCESS}'
             f"<text-address>{start}</text-address></text-symbol></swift-task>"
             f'<swift-task-state fmt="Running">Running</swift-task-state>{PROCESS}']))
        for symbols, name in (self.arm.dsym, "leaf"), (self.intel.dsym, hex(start)):
            tasks = json.loads(self.read("tasks", symbols).stdout)["tasks"]
            self.assertEqual([task["name"] for task in tasks], [name])

    def test_other_build_gives_no_names(self):
        done = self.read("tree", self.intel.dsym, "folded")
        self.assertRegex(done.stderr, f"another build of App.*{self.arm.uuid}")
        self.assertRegex(done.stdout, r"\A(0x\w+ 1\n)+\Z")

    def test_program_is_no_dsym(self):
        shutil.copy(self.arm.program, self.folder)
        done = self.read("tree", self.folder, "folded")
        self.assertRegex(done.stderr, f"Add symbols from its dSYM.*{self.arm.uuid}")

    def test_cut_file(self):
        whole = self.arm.dwarf.read_bytes()
        for size in 0, 20, 200, 4100:
            self.assertIn("is damaged", self.read("top", self.write_dsym(whole[:size])).stderr)
        done = self.read("tree", self.write_dsym(whole[:whole.rindex(b"clang version")]), "folded")
        self.assertIn("is damaged", done.stderr)
        self.assertEqual({line.split()[0] for line in done.stdout.splitlines()}, {"leaf", "main"})

    def test_changed_bytes(self):
        whole = self.arm.dwarf.read_bytes()
        used = [at for at, byte in enumerate(whole) if byte]
        chance = random.Random(1)
        for _ in range(60):
            changed = bytearray(whole)
            for at in chance.sample(used, 8):
                changed[at] = chance.choice((0, 0x7F, 0xFF, chance.randrange(256)))
            top = json.loads(self.read("top", self.write_dsym(changed)).stdout)
            self.assertEqual(top["total"], len(self.arm.code))


if __name__ == "__main__":
    CLI = os.path.abspath(sys.argv.pop(1))
    if not all((TOOLS / name).exists() for name in NEEDED):
        print("Skipped: this needs clang, lld and llvm.")
        sys.exit(77)
    unittest.main(verbosity=2)
