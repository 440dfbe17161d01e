"""A synthetic recording with three runs in the real window: switching, Trace Info, comparing."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main
from recordings import write_bundle

PRIVATE = ["SECRET_TOKEN", "hunter2", "Private Mac", "bystander"]
COLUMNS = [("time", "sample-time"), ("thread", "thread"), ("weight", "weight"),
           ("stack", "backtrace")]


def toc_run(number):
    return f"""<run number='{number}'><info><target>
        <device platform='macOS' model='Mac mini' name='Private Mac' os-version='15.1'/>
        <process name='app' pid='7'/>
        <environment><item key='SECRET_TOKEN' value='hunter2'/></environment></target>
        <summary><duration>{number}</duration><template-name>&lt;b&gt;Template {number}
        </template-name></summary></info>
        <processes><process name='bystander' pid='9' path='/bin/bystander'/></processes></run>"""


def profile(number, function):
    columns = "".join(f"<col><mnemonic>{name}</mnemonic><engineering-type>{kind}"
                      "</engineering-type></col>" for name, kind in COLUMNS)
    return (f"<trace-query-result><node xpath='//trace-toc[1]/run[{number}]/data[1]/table[1]'>"
            f"<schema name='time-profile'>{columns}</schema><row><sample-time>5</sample-time>"
            f"<sentinel/><weight>{number}000000</weight><backtrace><frame name='{function}'/>"
            "</backtrace></row></node></trace-query-result>")


class RunsTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "toc.xml").write_text(
            f"<trace-toc>{toc_run(1)}{toc_run(2)}{toc_run(3)}</trace-toc>")
        (self.folder / "1.xml").write_text(profile(1, "earlier"))
        (self.folder / "2.xml").write_text(profile(2, "later"))
        self.app = self.enterContext(launch([self.folder]))
        self.expect_run(2, "later")

    def expect_run(self, number, function):
        self.app.poll(lambda: self.app.describe_action("run") == (True, number), f"run {number}")
        self.app.find("Call Tree", role="tree table").row(function)

    def find_dialog(self, text):
        """All the text of the dialog that has this heading."""
        return self.app.poll(lambda: next(
            ("\n".join(w.labels()) for w in self.app.windows() if text in w.labels()), None), text)

    def test_another_run_gets_a_fresh_view(self):
        self.app.action("invert")
        self.app.poll(lambda: self.app.describe_action("undo")[0], "something to undo")
        self.app.find("Run 2", role="label").click()
        self.app.choose("Run 1")
        self.expect_run(1, "earlier")
        self.assertFalse(self.app.describe_action("undo")[0])
        target = self.folder.parent / f"{self.folder.name}.folded"
        self.addCleanup(target.unlink, missing_ok=True)
        self.app.action("export-folded-to", repr(str(target)))
        self.app.poll(target.exists, "the export")
        self.assertEqual(target.read_text(), "earlier 1000000\n")
        self.app.action("run", "uint32 2")
        self.expect_run(2, "later")

    def save_view(self):
        view = Path(self.enterContext(tempfile.TemporaryDirectory())) / "view.json"
        self.app.action("save-view-to", repr(str(view)))
        self.app.poll(view.exists, "the view")
        return view

    def test_a_view_of_the_default_run_follows_a_new_one(self):
        self.app.action("invert")
        (self.folder / "3.xml").write_text(profile(3, "newest"))
        self.app.action("reload")
        self.expect_run(3, "newest")

    def test_a_view_keeps_a_run_only_if_it_was_chosen(self):
        default = self.save_view()
        self.assertNotIn("run", json.loads(default.read_text()))
        self.app.action("run", "uint32 1")
        self.expect_run(1, "earlier")
        self.assertEqual(json.loads(self.save_view().read_text())["run"], 1)
        (self.folder / "3.xml").write_text(profile(3, "newest"))
        self.app.action("open-view-from", repr(str(default)))
        self.expect_run(3, "newest")

    def test_an_empty_run_leaves_the_open_one(self):
        self.app.action("run", "uint32 99")
        self.app.action("run", "uint32 3")
        self.assertIn("No table of run 3", self.find_dialog("Cannot Show Run 3"))
        self.expect_run(2, "later")

    def test_trace_info_leaves_out_what_is_private(self):
        self.app.key("alt+Return")
        shown = self.find_dialog("Trace Info")
        for text in ["<b>Template 2", "app (7)", "Mac mini", "macOS 15.1", "2.00 s",
                     "1, 2, 3 (showing run 2)"]:
            self.assertIn(text, shown)
        for text in PRIVATE:
            self.assertNotIn(text, shown)
        self.app.key("Escape")
        self.app.poll(lambda: len(self.app.windows()) == 1, "the dialog to close")

    def test_compare_with_another_run(self):
        self.app.action("run", "uint32 1")
        self.expect_run(1, "earlier")
        self.app.action("compare-run", "uint32 2")
        table = self.app.find("Changes by Function")
        self.app.poll(lambda: {r[3]: r[2].replace("−", "-") for r in table.rows()}
                      == {"earlier": "+1.00 ms", "later": "-2.00 ms"}, "both runs")


class BundleTest(unittest.TestCase):
    def test_form_template_stands_for_its_bundle(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        bundle = write_bundle(folder / "small.trace")
        store = bundle / "corespace/run1/core/stores/indexed-store-0"
        app = self.enterContext(launch([bundle / "form.template"]))
        app.find("small.trace", role="label")
        app.find(re.compile("^Instruments recording"), role="label")
        app.poll(lambda: app.describe_action("export-table")[0], "a table")
        app.action("export-table-to", repr(str(store / "things.csv")))
        app.find(re.compile("That folder is part of the open trace"))
        self.assertFalse((store / "things.csv").exists())


if __name__ == "__main__":
    main()
