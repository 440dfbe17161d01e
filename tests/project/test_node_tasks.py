"""The shim that records node's tasks, on small programs. $NODE chooses another node."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CLI = Path(sys.argv.pop(1)).resolve()
SHIM = Path(__file__).resolve().parents[2] / "src/record/shims/node-tasks.cjs"
NODE = shutil.which(os.environ.get("NODE", "node"))

SPIN = "function spin(ms) { const end = Date.now() + ms; while (Date.now() < end); }\n"
SHOP = SPIN + """\
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
async function bake() { await pause(5); await 'a secret'; await pause(5); spin(600); }
async function forgotten() { await new Promise(() => {}); }
async function serve() { forgotten(); await bake(); await Promise.race([pause(1), never]); }
const never = new Promise(() => {});
serve();
"""


class NodeTasksTest(unittest.TestCase):
    def start(self, text, name="program.js", **options):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / name).write_text(text)
        environment = {"NODE_OPTIONS": f'--require "{SHIM}"',
                       "STALACTITE_TRACE_FOLDER": self.folder}
        process = self.enterContext(subprocess.Popen(
            [NODE, name], cwd=self.folder, env=environment, text=True, stdout=subprocess.PIPE,
            stderr=subprocess.PIPE, **options))
        self.addCleanup(process.kill)
        self.trace = self.folder / f"{process.pid}.json"
        return process

    def ask(self, command, *words):
        result = subprocess.run([CLI, command, self.trace, "--format=json", *words], check=True,
                                capture_output=True, text=True)
        self.assertEqual("", result.stderr)
        return json.loads(result.stdout)

    def sampled(self):
        return {row["name"] for row in self.ask("top", "--measure=cpu-time")["functions"]}

    def test_tasks(self):
        process = self.start(SHOP)
        self.assertEqual(("", ""), process.communicate())
        self.assertEqual({"program.js", self.trace.name}, set(os.listdir(self.folder)))
        self.assertEqual(0o600, self.trace.stat().st_mode & 0o777)
        text = self.trace.read_text()
        self.assertNotIn("secret", text)
        self.assertNotIn(SHIM.name, text)
        self.assertIn("spin", self.sampled())
        leaks = self.ask("tasks", "--leaked")["tasks"]
        self.assertEqual(["forgotten"], [task["name"] for task in leaks])

        self.assertLessEqual({"bake", "spin"}, {
            row["name"] for row in self.ask("top", "--measure=critical-path")["functions"]})

        events = json.loads(text)
        self.assertEqual(1, sum(event["name"] == "Profile" for event in events))
        frames = {event["id"]: event["args"] for event in events if event["name"] == "frame"}
        created = [event for event in events if event["name"] == "create"]
        [bake], [serve] = ([event for event in created if event["args"]["name"] == name]
                           for name in ("bake", "serve"))
        site = frames[bake["args"]["stack"]]
        self.assertEqual([("bake", 3), ("serve", 5)], [
            (frame["function"], frame["line"]) for frame in (site, frames[site["caller"]])])
        wake = next(event for event in events
                    if event["name"] == "wake" and event["id"] == serve["id"])
        self.assertEqual(bake["id"], wake["args"]["by"])

    def test_endings(self):
        for ending, code in (("process.exit(3)", 3), ("throw new Error()", 1),
                             ("Promise.reject(1)", 1),
                             ("process.kill(process.pid, 'SIGTERM')", -signal.SIGTERM)):
            with self.subTest(ending):
                self.assertEqual(code, self.start(f"{SPIN}spin(200); {ending}").wait())
                self.assertIn("spin", self.sampled())

    def test_interrupt(self):
        ready = "console.log(process.listenerCount('SIGINT'));"
        idle = ready + "setInterval(() => {}, 99)"
        for rest, code in ((ready + "for (;;);", -signal.SIGINT), (idle, -signal.SIGINT),
                           ("process.once('SIGINT', () => process.exit(7));" + idle, 7)):
            with self.subTest(rest):
                process = self.start(f"{SPIN}spin(200); {rest}")
                self.assertEqual(f"{int(code > 0)}\n", process.stdout.readline())
                process.send_signal(signal.SIGINT)
                self.assertEqual(("", ""), process.communicate())
                self.assertEqual(code, process.returncode)
                self.assertIn("spin", self.sampled())

    def test_kill(self):
        process = self.start(SHOP + """
            (async () => { await pause(700); await pause(1); console.log(); for (;;); })()""")
        process.stdout.readline()
        process.kill()
        process.wait()
        self.assertIn("bake", [task["name"] for task in self.ask("tasks")["tasks"]])

    def test_full_disk(self):
        process = self.start(
            "(async () => { for (let i = 0; i < 9999; i++) await i; console.log('done'); })()",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200000, 200000)))
        output, errors = process.communicate()
        self.assertEqual(("done\n", 0), (output, process.returncode))
        self.assertIn("recording of node stopped", errors)
        self.assertGreater(len(json.loads(self.trace.read_text())), 100)

    def test_only_programs_are_recorded(self):
        self.assertEqual(0, self.start("", name="npm-cli.js").wait())
        self.assertEqual(["npm-cli.js"], os.listdir(self.folder))
        process = self.start(
            "new (require('worker_threads').Worker)('console.log(1)', { eval: true })")
        self.assertEqual(("1\n", ""), process.communicate())
        self.assertEqual(2, len(os.listdir(self.folder)))


if __name__ == "__main__":
    if not NODE:
        print("Skipped: node is not installed.")
        sys.exit(77)
    unittest.main()
