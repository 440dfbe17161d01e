"""Pasting in the real window: text, a copied file, nothing, and into an entry."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import session
from driver import launch, main, wait_for


@unittest.skipUnless(shutil.which("xclip"), "needs xclip")
class PasteTest(unittest.TestCase):
    def launch_with(self, text, target="UTF8_STRING"):
        """GTK learns what kind of thing was copied some time later, so the copy comes first."""
        session.start()
        self.copy(text, target)
        self.app = self.enterContext(launch())
        # xclip answers in order, so after this it has answered the application too.
        self.wait_for_clipboard(text, target)

    def wait_for_clipboard(self, text, target):
        command = ["xclip", "-selection", "clipboard", "-t", target, "-o"]
        wait_for(lambda: subprocess.run(command, capture_output=True).stdout == text.encode(),
                 "the clipboard")

    def copy(self, text, target="UTF8_STRING"):
        command = ["xclip", "-selection", "clipboard", "-t", target]
        subprocess.run(command, input=text.encode(), check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.wait_for_clipboard(text, target)

    def test_text_opens_unless_an_entry_has_the_focus(self):
        self.launch_with("bake;knead 3\nbake;rest 4\n")
        self.app.key("ctrl+v")
        self.app.find("Call Tree", role="tree table")
        self.app.find("Pasted Text")
        self.app.key("ctrl+f")
        self.app.find("Search by Name")
        self.copy("knead")
        self.app.key("ctrl+v")
        self.app.poll(lambda: self.app.find("Search by Name").text == "knead", "the entry")
        self.assertEqual(len(self.app.windows()), 1)
        self.app.action("paste")
        self.app.poll(lambda: len(self.app.windows()) == 2, "a second window")

    def test_a_copied_differential_file_opens_as_a_comparison(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "both.txt"
        path.write_text("bake;knead 3 10\nbake 4 4\n")
        self.launch_with(path.as_uri() + "\r\n", "text/uri-list")
        self.app.key("ctrl+v")
        table = self.app.find("Changes by Function")
        self.app.poll(lambda: [(r[2], r[3]) for r in table.rows(1)] == [("+7", "knead")], "knead")

    def test_blank_text_is_refused(self):
        self.launch_with(" \n")
        self.app.action("paste")
        self.app.poll(lambda: any("Cannot Paste" in w.labels() for w in self.app.windows()),
                      "the message")


if __name__ == "__main__":
    main()
