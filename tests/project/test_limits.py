"""Hostile and oversized files, under a cap on memory and CPU time: each ends with a message."""

import gzip
import json
import resource
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI = sys.argv.pop(1)
MEMORY = 400 * 10**6
SECONDS = 120


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))


def export(rows, doctype=""):
    columns = "".join(f"<col><mnemonic>{name}</mnemonic></col>" for name in ("time", "note"))
    return (f'<?xml version="1.0"?>{doctype}<trace-query-result><node xpath="t">'
            f'<schema name="notes">{columns}</schema>{rows}</node></trace-query-result>').encode()


class LimitTest(unittest.TestCase):
    def run_capped(self, content, command, *options):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "input"
        path.write_bytes(content)
        return subprocess.run([CLI, command, path, *options], capture_output=True, text=True,
                              preexec_fn=cap, env={"LC_ALL": "C.UTF-8"})

    def assert_refused(self, content, words):
        result = self.run_capped(content, "info")
        self.assertEqual(1, result.returncode, result.stderr)
        self.assertIn(words, result.stderr)

    def test_a_compression_bomb(self):
        blanks = gzip.compress(b" " * 2**24)
        self.assert_refused(gzip.compress(b'{"traceEvents":[') + blanks * 1000, "times its size")

    def test_a_trace_too_large_for_memory(self):
        events = "".join(f'{{"ph":"X","name":"f","pid":1,"tid":1,"ts":{n},"dur":1}},'
                         for n in range(50000))
        self.assert_refused(gzip.compress(b"[") + gzip.compress(events.encode()) * 1000,
                            "too large for the memory")

    def test_a_line_without_end(self):
        result = self.run_capped(gzip.compress(b"a;b 1\n" * 10)
                                 + gzip.compress(b"x" * 2**24) * 100, "info")
        self.assertEqual(1, result.returncode, result.stderr)
        self.assertRegex(result.stderr, "limit|too large for the memory")

    def test_entities_are_not_expanded(self):
        entities = '<!ENTITY e0 "lol">' + "".join(
            f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
        rows = "<row><sample-time>1</sample-time><string>&e11;</string></row>"
        result = self.run_capped(export(rows, f"<!DOCTYPE t [{entities}]>"), "table", "notes")
        self.assertIn(result.returncode, (0, 1), result.stderr)
        self.assertNotIn("lol", result.stdout)
        self.assertTrue("&e11;" in result.stdout or result.stderr)

    def test_a_huge_declared_length(self):
        sample_type = b"\x0a\x04\x08\x01\x10\x02"
        strings = b"\x32\x00\x32\x03cpu\x32\x05count"
        sample_of_an_exabyte = b"\x12" + b"\x80" * 8 + b"\x10"
        self.assert_refused(sample_type + strings + sample_of_an_exabyte, "damaged at byte 20")

    def test_nodes_that_call_each_other(self):
        nodes = [{"id": 1, "callFrame": {"functionName": "a"}, "children": [2]},
                 {"id": 2, "callFrame": {"functionName": "b"}, "children": [1]}]
        profile = {"nodes": nodes, "startTime": 0, "samples": [2, 1], "timeDeltas": [1, 1]}
        result = self.run_capped(json.dumps(profile).encode(), "tree")
        self.assertIn(result.returncode, (0, 1), result.stderr)
        self.assertNotEqual("", result.stderr)

    def test_a_cell_that_refers_to_itself(self):
        rows = ('<row><sample-time>1</sample-time>'
                '<narrative id="1"><narrative ref="1"/></narrative></row>')
        result = self.run_capped(export(rows), "table", "notes")
        self.assertEqual(0, result.returncode, result.stderr)
        self.assertIn("warning", result.stderr)


if __name__ == "__main__":
    unittest.main()
