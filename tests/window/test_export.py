"""Exporting and copying in the real window, with names that must stay text."""

import csv
import gzip
import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from driver import launch, main
from session import run
from test_symbols import choose_in_dialog, find_in_dialog
from test_tables import table

NAMES = ["<script>", "a&b", "=cmd()"]
SVG = "{http://www.w3.org/2000/svg}"


def perf_script():
    stack = "".join(f"\t1000 {name}+0x1 (/opt/app)\n" for name in reversed(["main", *NAMES]))
    return "".join(f"<b>&app 7/7 5.00{ms}000: 1000000 cpu-clock:\n{stack}\n" for ms in range(4))


class ExportTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.bundle = self.folder / "bundle"
        self.bundle.mkdir()

    def open(self):
        self.trace = self.bundle / "profile.txt"
        self.trace.write_text(perf_script())
        self.app = self.enterContext(launch([self.trace]))
        self.tree = self.app.find("Call Tree", role="tree table")
        self.tree.row("=cmd()")

    def expect_toast(self, text):
        self.app.poll(lambda: any(text in label.name for label in self.app.find_all(role="label")),
                      f"a toast with {text!r}")

    def export(self, kind, name):
        path = self.folder / name
        self.app.action(f"export-{kind}-to", f"'{path}'")
        self.app.poll(path.exists, name)
        return path

    def test_sharing_offers_the_range_or_the_whole_trace(self):
        self.open()
        self.app.action("range", "(int64 0, int64 1500000)")
        limited = self.export("sharing", "limited.json.gz")
        self.app.action("export-sharing")
        find_in_dialog(self.app, "It leaves out")
        choose_in_dialog(self.app, "Export for Sharing", "alt+o")
        self.app.key("alt+e")
        find_in_dialog(self.app, "^Name")
        self.app.poll(lambda: run("xdotool", "getwindowfocus") in self.app.popups(), "the focus")
        whole = self.folder / "whole.json.gz"
        self.app.key("ctrl+a")
        self.app.type(str(whole))
        # The chooser ignores Return until it has looked at the name.
        self.app.poll(lambda: whole.exists() or self.app.key("Return"), whole.name)
        for path, times in (limited, [0, 1]), (whole, [0, 1, 2, 3]):
            thread, = json.loads(gzip.decompress(path.read_bytes()))["threads"]
            self.assertEqual(times, thread["samples"]["time"])

    def paste(self, wanted):
        def read():
            text = subprocess.run(["xclip", "-o", "-selection", "clipboard"],
                                  capture_output=True, text=True).stdout
            return text if wanted(text) else None

        return self.app.poll(read, "the clipboard")

    def copy(self, key, wanted):
        self.app.key(key)
        return self.paste(wanted)

    def test_table_and_stacks(self):
        self.open()
        with self.export("table", "tree.csv").open() as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        self.assertLessEqual({"<script>", "a&b", "'=cmd()"}, set(cells))
        self.assertNotIn("=cmd()", cells)
        self.assertIn("main;<script>;a&b;=cmd() 4", self.export("folded", "a&b").read_text())
        self.expect_toast("Exported “a&b”")
        self.assertFalse(self.app.describe_action("export-picture")[0])

    def test_pictures(self):
        self.open()
        self.app.action("page", "'flame-graph'")
        self.app.poll(lambda: any(area.description for area in self.app.find_all("Flame Graph")))
        for kind, names in ("picture", NAMES), ("timeline", ["<b>&app"]):
            root = ElementTree.parse(self.export(kind, kind + ".svg"))
            titles = " ".join(title.text for title in root.iter(SVG + "title"))
            for name in names:
                self.assertIn(name, titles)
            self.assertEqual([], [*root.iter(SVG + "script"), *root.iter(SVG + "b")])
        self.assertEqual(b"\x89PNG", self.export("picture", "flame.png").read_bytes()[:4])
        pdf = self.export("picture", "flame.pdf")
        self.assertEqual(b"%PDF", pdf.read_bytes()[:4])
        if shutil.which("pdftotext"):
            text = subprocess.check_output(["pdftotext", pdf, "-"], text=True)
            self.assertLessEqual(set(NAMES), set(text.split()))
        self.assertFalse(self.app.describe_action("export-table")[0])

    def test_each_export_holds_the_operations_before_it_and_no_later_one(self):
        self.open()
        paths = [self.folder / name for name in ("first.csv", "second.csv", "third.svg")]
        self.app.actions(("add-operation", "('charge', ['=cmd()'])"),
                         ("export-table-to", f"'{paths[0]}'"),
                         ("add-operation", "('charge', ['a&b'])"),
                         ("export-table-to", f"'{paths[1]}'"),
                         ("page", "'flame-graph'"),
                         ("export-picture-to", f"'{paths[2]}'"),
                         ("undo", None))
        self.app.poll(lambda: all(path.exists() for path in paths), "the exports")
        texts = [path.read_text() for path in paths[:2]]
        texts.append(" ".join(ElementTree.parse(paths[2]).getroot().itertext()))
        self.assertEqual([NAMES[:2], NAMES[:1], NAMES[:1]],
                         [[name for name in NAMES if name in text] for text in texts])

    @unittest.skipUnless(shutil.which("xclip"), "needs xclip")
    def test_a_copy_holds_the_operation_before_it(self):
        self.open()
        self.app.poll(lambda: self.app.describe_action("copy-rows")[0], "rows to copy")
        self.app.actions(("add-operation", "('charge', ['=cmd()'])"), ("copy-rows", None))
        self.assertNotIn("cmd", self.paste(lambda text: "a&b" in text))

    def test_the_trace_is_never_written_to(self):
        self.open()
        (self.folder / "link").symlink_to(self.bundle)
        self.app.action("export-table-to", f"'{self.folder}/link/profile.txt'")
        self.expect_toast("would replace the open trace")
        self.assertEqual(perf_script(), self.trace.read_text())
        self.app.action("export-table-to", f"'{self.folder}/missing/tree.csv'")
        self.expect_toast("Cannot export “tree.csv”")
        self.expect_toast("would replace the open trace")

    def test_a_long_table_from_a_folder_is_saved_only_outside_it(self):
        names = [f"row{number}" for number in range(100000)]
        rows = table("devices", ["string"], [[name] for name in names])
        (self.bundle / "export.xml").write_text(f"<trace-query-result>{rows}</trace-query-result>")
        self.app = self.enterContext(launch([self.bundle]))
        self.app.find("Rows", role="tree table").row("row1").select()
        self.app.action("export-table-to", f"'{self.bundle}/rows.csv'")
        self.expect_toast("part of the open trace")
        self.assertEqual(names, self.export("table", "rows.csv").read_text().split()[1:])
        self.assertFalse((self.bundle / "rows.csv").exists())

    @unittest.skipUnless(shutil.which("xclip"), "needs xclip")
    def test_copy(self):
        self.open()
        self.tree.row("=cmd()").select()
        row = self.copy("ctrl+c", lambda text: "cmd" in text)
        self.assertRegex(row, r"(^|\t) +'=cmd\(\)[\t\n]")
        rows = self.copy("ctrl+shift+c", lambda text: "a&b" in text)
        self.assertIn(" <script>", rows)
        self.assertTrue(rows.endswith(row))
        self.app.key("alt+3")
        graph = self.app.find("Flame Graph", role="image")
        self.app.poll(lambda: graph.description.startswith("=cmd()"), "the selection")
        self.copy("ctrl+c", lambda text: text == "=cmd()")


if __name__ == "__main__":
    main()
