"""The asyncio shim on small programs, read back through the command line."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

CLI = Path(sys.argv.pop(1)).resolve()
SHIMS = Path(__file__).resolve().parents[2] / "src/record/shims"


class ShimTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def record(self, program, status=0):
        path = self.folder / "program.py"
        path.write_text("import asyncio, os, time\n" + textwrap.dedent(program))
        result = subprocess.run(
            [sys.executable, "-B", path], capture_output=True, text=True, timeout=120,
            env={**os.environ, "PYTHONPATH": f"{SHIMS}:{self.folder}",
                 "STALACTITE_TRACE_FOLDER": self.folder})
        self.assertEqual(status, result.returncode, result.stderr)
        self.traces = sorted(self.folder.glob("*.json"), key=lambda trace: -trace.stat().st_size)
        return result

    def ask(self, command, *words):
        return json.loads(subprocess.run([CLI, command, self.traces[0], "--format=json", *words],
                                         stdout=subprocess.PIPE, check=True).stdout)

    def tasks(self, *words):
        return {task["name"]: task for task in self.ask("tasks", *words)["tasks"]}

    def causes(self, name):
        steps = self.ask("tasks", "--narrative", str(self.tasks()[name]["id"]))["steps"]
        return [step["cause"]["function"] for step in steps if step.get("cause")]

    def test_the_holder_of_a_lock_is_the_cause(self):
        self.record("""
            async def refresh():
                await asyncio.sleep(.3)
            async def holder(lock, secret):
                async with lock:
                    await refresh()
            async def waiter(lock):
                async with lock:
                    pass
            async def main():
                lock = asyncio.Lock()
                await asyncio.gather(asyncio.create_task(holder(lock, "hunter2")),
                                     asyncio.create_task(waiter(lock), name='a "name"'))
            asyncio.run(main())""")
        tasks = self.tasks()
        self.assertEqual(tasks["main"]["id"], tasks["holder"]["parent"])
        self.assertIn("lock", tasks['a "name"']["waits"])
        self.assertIn("refresh", self.causes('a "name"'))
        top = self.ask("hotspots")["hotspots"][0]
        self.assertEqual(("refresh", "lock"), (top["function"], top["class"]))
        self.assertEqual(0o600, self.traces[0].stat().st_mode & 0o777)
        self.assertNotIn("hunter2", self.traces[0].read_text())

    def test_a_blocking_call_is_not_blamed_on_the_holder_that_it_delays(self):
        self.record("""
            def block():
                time.sleep(.5)
            async def hog():
                block()
            async def user(lock):
                async with lock:
                    await asyncio.sleep(0)
            async def main():
                lock = asyncio.Lock()
                await asyncio.gather(user(lock), user(lock), hog())
            asyncio.run(main())""")
        self.assertIn("block", self.causes("user"))
        first = self.ask("hotspots")["hotspots"][0]
        self.assertEqual(("block", "syscall"), (first["function"], first["class"]))
        self.assertIn("blocks the event loop", first["fixes"][0])

    def test_the_path_goes_into_an_executor(self):
        self.record("""
            def work():
                time.sleep(.2)
            async def main():
                await asyncio.to_thread(work)
            asyncio.run(main())""")
        self.assertIn("work", self.causes("main"))

    def test_leaks(self):
        self.record("""
            import gc
            async def collected():
                await asyncio.Future()
            async def piled_up():
                await asyncio.Event().wait()
            async def idle(queue):
                await queue.get()
            async def main():
                kept = [asyncio.create_task(idle(asyncio.Queue()))]
                asyncio.create_task(collected())
                for _ in range(4):
                    kept.append(asyncio.create_task(piled_up()))
                    await asyncio.sleep(.1)
                gc.collect()
            asyncio.run(main())""")
        self.assertEqual({"collected", "piled_up"}, set(self.tasks("--leaked")))

    def test_a_killed_program_leaves_its_trace(self):
        self.record("""
            import glob
            async def main():
                traces = os.path.dirname(__file__) + "/*.json"
                while not any('"run"' in open(path).read() for path in glob.glob(traces)):
                    time.sleep(.01)
                os.kill(os.getpid(), 9)
            asyncio.run(main())""", status=-9)
        self.assertIsNone(self.tasks()["main"]["end_ns"])

    def test_forks_and_threads(self):
        result = self.record("""
            import threading
            async def nap():
                await asyncio.sleep(0)
            async def other():
                await nap()
            asyncio.run(nap())
            if os.fork() == 0:
                asyncio.run(nap())
                os._exit(0)
            os.wait()
            threading.Thread(target=asyncio.run, args=[other()]).start()""")
        self.assertEqual(("", 2), (result.stderr, len(self.traces)))
        self.assertLessEqual({"nap", "other"}, set(self.tasks()))
        del self.traces[0]
        self.assertEqual({"nap"}, {"nap", "other"} & set(self.tasks()))

    def test_the_program_outlives_a_full_disk(self):
        result = self.record("""
            import resource
            resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))
            async def main():
                for _ in range(1000):
                    await asyncio.sleep(0)
            asyncio.run(main())
            print("done")""")
        self.assertEqual("done\n", result.stdout)
        self.assertIn("The recording stops here", result.stderr)
        self.assertIn("main", self.tasks())

    def test_a_shadowed_sitecustomize_runs(self):
        (self.folder / "sitecustomize.py").write_text(
            "import sys; print('asyncio' in sys.modules)")
        self.assertEqual("False\n", self.record("").stdout)
        self.assertEqual([], self.traces)


if __name__ == "__main__":
    unittest.main()
