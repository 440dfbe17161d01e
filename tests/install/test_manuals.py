"""The man pages and the bash completion keep up with --help."""

import re
import subprocess
import unittest
from pathlib import Path

from installation import install
from session import run

BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")
# Outside a real completion, compopt fails and compgen does not undo the quoting of a word.
COMPLETE = """
source "$1"; source "$2"; shift 2
compopt() { :; }
_quote_readline_by_ref() { printf -v "$2" %s "$1"; }
COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE="$*"
COMP_LINE=${COMP_LINE// = /=}
COMP_POINT=${#COMP_LINE}
name=${1##*/}
"_${name//-/_}" "$1"
printf '%s\\n' "${COMPREPLY[@]}"
"""


def help_of(program, *command):
    return run("env", "LC_ALL=C.UTF-8", "LANGUAGE=", install() / "bin" / program, *command,
               "--help")


def commands():
    return re.findall(r"^  ([a-z-]+) ", help_of("stalactite-cli"), re.M)


def options(*call):
    return set(re.findall(r"^  (?:-., )?(--[a-z-]+)", help_of(*call), re.M))


def complete(program, *words):
    script = install() / "share/bash-completion/completions" / program
    return set(subprocess.run(
        ["bash", "-c", COMPLETE, "bash", BASH_COMPLETION, script, install() / "bin" / program,
         *words], cwd=install() / "share/man/man1", capture_output=True, text=True).stdout.split())


class ManualTest(unittest.TestCase):
    def words(self, program):
        page = install() / f"share/man/man1/{program}.1"
        checked = subprocess.run(["groff", "-man", "-ww", "-z", page], capture_output=True)
        self.assertEqual((checked.returncode, checked.stderr), (0, b""))
        headings = "".join(re.findall(r"^\.B.*\n", page.read_text(), re.M))
        return set(re.findall(r"[a-z-]+", headings.replace("\\-", "-")))

    def test_the_command_line(self):
        self.assertIn("tree", commands())
        wanted = set(commands()).union(*(options("stalactite-cli", name) for name in commands()))
        self.assertEqual(wanted - self.words("stalactite-cli"), set(),
                         "Add these to data/shell/stalactite-cli.1")

    def test_the_window(self):
        self.assertEqual(options("stalactite") - self.words("stalactite"), set())


@unittest.skipUnless(BASH_COMPLETION.exists(), "needs bash-completion")
class CompletionTest(unittest.TestCase):
    def test_commands_and_options(self):
        self.assertEqual(complete("stalactite-cli", ""), {*commands(), "--help", "--version"})
        for name in commands():
            self.assertEqual(complete("stalactite-cli", name, "--"),
                             options("stalactite-cli", name))
        self.assertEqual(complete("stalactite", "--"), options("stalactite"))

    def test_values(self):
        for words, wanted in [
            (["tree", "--format", ""], {"text", "json", "csv", "folded"}),
            (["top", "--format", ""], {"text", "json", "csv"}),
            (["top", "--format", "=", "j"], {"json"}),
            (["tasks", "--group", "s"], {"site"}),
            (["top", "--thread", ""], set()),
        ]:
            self.assertEqual(complete("stalactite-cli", *words), wanted, words)

    def test_files(self):
        for words in (["stalactite"], ["stalactite-cli", "top"], ["stalactite-cli", "flame", "-o"],
                      ["stalactite-cli", "top", "--invert"]):
            self.assertEqual(complete(*words, "stalactite-"), {"stalactite-cli.1"}, words)


if __name__ == "__main__":
    unittest.main()
