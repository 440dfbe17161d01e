"""The inspector's heaviest stack and lines, and the Source page, in the real window."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from driver import launch, main

SAMPLES = [("heavy", "a.c:2")] * 3 + [("heavy", "a.c:9")] * 2 + [("heavy", "gone.c:1")]


class SourceTest(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "a.c").write_text("first\nsecond\n")
        (folder / "perf.txt").write_text("".join(
            f"p 1 {time + 1}.000000: 10 cycles:\n\t10 {name}+0x1 (/p)\n  {folder}/{line}\n"
            "\t20 main+0x1 (/p)\n\n" for time, (name, line) in enumerate(SAMPLES)))
        self.app = self.enterContext(launch([folder / "perf.txt"]))
        self.app.find("Timeline")
        self.app.key("F9")
        self.app.find("Whole Profile")

    def test_picking_a_frame_selects_its_node(self):
        self.app.find("Heaviest Stack").row("heavy").click()
        self.app.find(re.compile("^Total 60.*self 60.*on this path"))

    def test_the_later_selection_is_shown(self):
        self.app.action("select-sample", "(uint32 0, uint32 0)")
        self.app.find("Sampled at")
        self.app.find("Call Tree", role="tree table").row("main").click()
        self.app.find(re.compile("^Total 60.*self 0.*on this path"))

    def test_a_line_opens_its_file_or_says_why_not(self):
        self.app.find("Source", role="page tab").click()
        self.app.poll(lambda: self.app.find("Source Text").text == "first\nsecond")
        self.app.find(re.compile("names line 9, past the end"))
        self.app.find("Lines", role="page tab").click()
        self.app.find("Hottest Lines").row("gone.c:1").double_click()
        self.app.find(re.compile("could not be read from .*gone.c"))


class MovedSourceTest(unittest.TestCase):
    """The trace names a script that is elsewhere, and whose name would be a command to a shell."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.source = self.folder / "src" / "a;b $x.sh"
        self.source.parent.mkdir()
        self.source.write_text("first\nsecond\nthird\n")
        self.trace = self.folder / "perf.txt"
        self.trace.write_text(
            f"p 1 1.000000: 10 cycles:\n\t10 inner+0x1 (/p)\n  /gone/src/{self.source.name}:1\n"
            f"\t20 main+0x1 (/p)\n  /gone/src/{self.source.name}:3\n\n")
        os.utime(self.trace, (1, 1))
        editor = self.folder / "gedit"
        editor.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {self.folder}/arguments\n')
        editor.chmod(0o700)
        applications = self.folder / "applications"
        applications.mkdir()
        (applications / "editor.desktop").write_text(
            f"[Desktop Entry]\nType=Application\nName=Editor\nExec={editor} %U\n")
        (applications / "mimeapps.list").write_text(
            "[Default Applications]\ntext/plain=editor.desktop\n"
            "[Added Associations]\ntext/plain=editor.desktop;\n")

    def launch(self):
        app = launch([self.trace], env={"XDG_DATA_HOME": str(self.folder),
                                        "XDG_CONFIG_HOME": str(self.folder),
                                        "GSETTINGS_BACKEND": "keyfile"})
        app.find("Call Tree", role="tree table")
        return app

    def test_the_folder_is_remembered_and_the_editor_gets_the_line(self):
        with self.launch() as app:
            app.action("page", "'source'")
            app.find("Choose Source Folder…", role="label")
            app.action("add-source-folder", f"'{self.folder}'")
            app.find(re.compile("newer than the recording"))
            app.poll(lambda: any(self.folder.glob("glib-2.0/settings/keyfile")), "the settings")
        with self.launch() as app:
            app.find("Call Tree", role="tree table").row("main").right_click()
            self.assertEqual(app.menu_items()[:2], ["Show Source", "Open in Editor"])
            app.choose("Open in Editor")
            arguments = self.folder / "arguments"
            app.poll(lambda: arguments.exists() and arguments.read_text() == f"+3\n{self.source}\n",
                     "the editor to start")


PROGRAM = """#include <string.h>
char from[1 << 20], to[1 << 20];
__attribute__ ((noinline)) static void copy (int round)
{
  from[round] = round;
  memcpy (to, from, sizeof to - round);
}
int main (void)
{
  for (int round = 0; round < 10000; round++)
    copy (round);
  return 0;
}
"""


class RecordingTest(unittest.TestCase):
    def setUp(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "copy.c").write_text(PROGRAM)
        if not shutil.which("perf"):
            self.skipTest("perf is not installed")
        subprocess.run(["cc", "-g", "-o", "copy", "copy.c"], cwd=folder, check=True)
        record = subprocess.run(
            ["perf", "record", "-N", "-e", "cpu-clock:u", "-F", "299", "--call-graph", "dwarf",
             "-o", "perf.data", "./copy"],
            cwd=folder, env={**os.environ, "HOME": str(folder)}, capture_output=True)
        if record.returncode != 0:
            self.skipTest("the kernel does not allow perf to record")
        self.app = self.enterContext(launch([folder / "perf.data"]))

    def test_three_clicks_lead_to_the_line(self):
        self.app.find("Source", role="page tab").click()
        self.app.find("Line 6 calls")
        self.assertIn("memcpy (to, from", self.app.find("Source Text").text)
        self.app.find("Call Tree", role="page tab").click()

        self.app.find("Call Tree", role="tree table").row("main").right_click()
        self.app.choose("Show Source")
        self.app.find("Line 11 calls")
        self.app.find(re.compile(r"^copy +\d"), role="label").click()
        self.app.find("Line 6 calls")

        self.app.key("alt+Left")
        self.app.find("Line 11 calls")
        self.app.key("Return")
        self.app.find("Line 6 calls")
        self.app.key("Return")
        self.app.find(re.compile("memcpy|memmove|libc"), role="label")
        self.app.key("alt+Left")
        self.app.find("Line 6 calls")

    def test_an_instruction_leads_to_its_line(self):
        self.app.find("Source", role="page tab").click()
        self.app.find("Line 6 calls")
        self.app.poll(lambda: self.app.find("Instructions").rows(1), "the disassembly")
        next(iter(self.app.find("Instructions").row_widgets())).click()
        self.app.find(re.compile("^Line [45]$"))


if __name__ == "__main__":
    main()
