"""stalactite-cli record, on a small program that is built here."""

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
NOBODY = 65534
PROGRAM = r"""
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
volatile long sum;
__attribute__ ((noinline)) void SPIN (void) { for (long i = 0; i < 1000000; i++) sum += i; }
int main (int argc, char **argv)
{
  char mode = argv[1][0];
  if (mode == 'd')
    signal (SIGINT, SIG_IGN), signal (SIGTERM, SIG_IGN);
  pid_t child = mode == 'f' ? fork () : 0;
  while (mode == 'f' && child == 0)
    pause ();
  while (clock () < CLOCKS_PER_SEC / 10)
    SPIN ();
  printf ("%d %d [%s] [%s]\n", child ? child : getpid (), geteuid (), argv[argc - 1],
          getenv ("WORD") ? getenv ("WORD") : "");
  fflush (stdout);
  while (mode == 'l' || mode == 'd')
    SPIN ();
  if (mode == 'c')
    abort ();
  return 0;
}
"""


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o777)
        self.cli = shutil.copy(CLI, self.folder)
        self.environment = {"PATH": f"{self.folder}:/usr/bin:/bin", "HOME": str(self.folder),
                            "LC_ALL": "C.UTF-8"}
        self.output = self.folder / "run.trace"
        self.build("spin")

    def build(self, name, *flags):
        subprocess.run(["cc", "-O1", "-g", *flags, f"-DSPIN={name}", "-xc", "-", "-o", "a program"],
                       input=PROGRAM, text=True, cwd=self.folder, check=True)

    def start(self, *arguments, **options):
        return subprocess.Popen([self.cli, "record", "-o", self.output, *arguments], text=True,
                                cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options)

    def record(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        printed, said = process.communicate()
        if "does not let you record" in said or "does not allow recording" in said:
            self.skipTest("the kernel gives no permission to record")
        self.assertEqual(process.returncode, status, said)
        return printed, said

    def list_functions(self):
        done = subprocess.run([self.cli, "top", self.output, "--format=json"], check=True,
                              capture_output=True, env=self.environment)
        return [row["name"] for row in json.loads(done.stdout)["functions"]]

    def install(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)


class RefusalTest(Case):
    def test_a_missing_program_or_recorder_is_named_and_leaves_no_file(self):
        self.assertIn("no program “absent”", self.record("--", "absent", status=1)[1])
        self.environment["PATH"] = str(self.folder)
        self.assertIn("linux-perf", self.record("--", "./a program", "n", status=1)[1])
        self.assertIn("package uftrace",
                      self.record("-t", "calls", "--", "./a program", "n", status=1)[1])
        self.assertFalse(self.output.exists())

    def test_an_earlier_file_is_left_alone(self):
        self.output.write_text("precious")
        printed, said = self.record("--", "./a program", "n", status=1)
        self.assertEqual((printed, self.output.read_text()), ("", "precious"))
        self.assertIn("exists already", said)
        self.record("--force", "-t", "tasks", "--", "true", status=1)
        self.assertEqual(self.output.read_text(), "precious")

    def test_wrong_calls(self):
        for call in [], ["--pid=1", "--", "true"], ["-t", "x", "--", "true"], ["--env=A", "true"]:
            self.record(*call, status=2)
        self.record("-t", "calls", "--pid=1", status=2)


class PerfTest(Case):
    def setUp(self):
        super().setUp()
        self.record("--no-ask", "--", "./a program", "n")
        self.output.unlink()

    def test_arguments_reach_the_program_as_they_are(self):
        printed, _ = self.record("--env", "WORD=a b", "--", "./a program", "n", "$(x) '; *")
        self.assertTrue(printed.endswith(" [$(x) '; *] [a b]\n"), printed)
        self.assertEqual(self.output.stat().st_mode & 0o777, 0o600)

    def test_names_outlive_a_rebuild(self):
        self.record("--", "./a program", "n")
        self.build("renamed")
        self.assertEqual(self.list_functions()[0], "spin")

    def test_a_crash_keeps_what_was_recorded(self):
        self.assertIn("ended by a signal", self.record("--", "./a program", "c")[1])
        self.assertIn("spin", self.list_functions())

    def test_a_file_that_cannot_be_run(self):
        (self.folder / "a program").chmod(0o644)
        self.assertIn("cannot be started", self.record("--", "./a program", status=1)[1])
        self.assertFalse(self.output.exists())

    def test_a_stopped_program_is_ended_even_if_it_is_deaf(self):
        process = self.start("--", "./a program", "d")
        pid = process.stdout.readline().split()[0]
        process.send_signal(signal.SIGINT)
        process.communicate()
        self.assertEqual((process.returncode, is_alive(pid)), (0, False))
        self.assertIn("spin", self.list_functions())

    def test_what_the_program_left_running_is_ended(self):
        printed, said = self.record("--", "./a program", "f")
        self.assertIn("left other processes", said)
        self.assertFalse(is_alive(printed.split()[0]))

    def test_a_running_process_goes_on(self):
        with subprocess.Popen([self.folder / "a program", "l"], stdout=subprocess.PIPE) as program:
            try:
                self.record(f"--pid={program.pid}", "--seconds=1")
                self.assertIsNone(program.poll())
            finally:
                program.kill()
        self.assertIn("spin", self.list_functions())

    def test_a_full_disk_ends_the_run_and_keeps_its_start(self):
        def confine():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))
            # Each core has its own buffer, and the file has room for the start of only one.
            os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])

        _, said = self.record("--", "./a program", "l", preexec_fn=confine)
        self.assertIn("cut short", said)
        self.assertIn("spin", self.list_functions())


class OrdinaryUserTest(Case):
    def record_as_user(self, *arguments):
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        if os.access("/sys/kernel/tracing/events", os.R_OK) and not user:
            self.skipTest("this user needs no permission for wake-ups")
        return self.record(*arguments, "--", "./a program", "n", **user)

    def test_samples_need_no_question(self):
        self.install("pkexec", "touch asked; exit 126")
        self.record_as_user()
        self.assertFalse((self.folder / "asked").exists())
        self.assertIn("main", self.list_functions())

    def test_declining_records_what_is_possible(self):
        self.install("pkexec", "touch asked; exit 126")
        _, said = self.record_as_user("-t", "waits")
        self.assertTrue((self.folder / "asked").exists())
        self.assertIn("administrator’s permission", said)
        self.assertIn("spin", self.list_functions())

    def test_only_the_recorder_is_elevated(self):
        """The stand-in has no rights, so it leaves out what needs them."""
        self.install("pkexec", """printf '%s\\n' "$@" >asked
            for word; do
              shift
              case $word in *sched:* | --mmap*) ;; *) set -- "$@" "$word"; esac
            done
            exec "$@" --all-user --user-callchains""")
        printed, said = self.record_as_user("-t", "waits")
        asked = (self.folder / "asked").read_text()
        self.assertNotIn("permission", said)
        self.assertIn("sched:sched_waking", asked)
        self.assertNotIn("a program", asked)
        self.assertNotIn("run.trace", asked)
        self.assertEqual(int(printed.split()[1]), self.output.stat().st_uid)
        self.assertNotEqual(self.output.stat().st_uid, 0)


class OtherRecorderTest(Case):
    @unittest.skipUnless(shutil.which("uftrace"), "uftrace is not installed")
    def test_every_call(self):
        self.assertIn("-pg", self.record("-t", "calls", "--", "./a program", "n", status=1)[1])
        self.build("spin", "-pg")
        (self.folder / "a program").rename(self.folder / "program")
        self.record("-t", "calls", "--", "./program", "n")
        self.assertIn("spin", self.list_functions())

    @unittest.skipUnless(shutil.which("heaptrack"), "heaptrack is not installed")
    def test_allocations_leave_the_output_to_the_program(self):
        printed, _ = self.record("-t", "allocations", "--", "./a program", "n")
        self.assertRegex(printed, r"^\d+ \d+ \[n\] \[\]\n$")
        self.assertIn("main", self.list_functions())

    def test_go_test_is_asked_for_a_trace(self):
        sample = Path(__file__).resolve().parents[2] / "data/samples/thumbnails.trace.gz"
        self.environment["SAMPLE"] = str(sample)
        self.install("go", 'cp "$SAMPLE" "${2#-trace=}"; echo "$1 ${3%%=*} $5"')
        printed, _ = self.record("-t", "tasks", "--", "go", "test", "./pkg")
        self.assertEqual(printed, "test -cpuprofile ./pkg\n")
        self.assertEqual(self.output.read_bytes(), sample.read_bytes())
        self.install("go", 'cp "$SAMPLE" "${4#-trace=}"; echo "$2 $3"')
        printed, _ = self.record("--force", "-t", "tasks", "--", "go", "test", "-C", "pkg")
        self.assertEqual(printed, "-C pkg\n")

    def test_javas_waits_and_allocations_come_from_its_flight_recorder(self):
        self.install("java", 'echo "$JAVA_TOOL_OPTIONS"; work=${JAVA_TOOL_OPTIONS#*filename=}\n'
                             'echo "main;lookUp 5" >"${work%%,*}/app.jfr"')
        for template, option in [("waits", "locking-threshold"), ("allocations", "allocation-")]:
            printed, _ = self.record("--force", "-t", template, "--", "java", "App")
            self.assertIn(option, printed)
            self.assertIn("EnvironmentVariable#enabled=false", printed)
            self.assertIn("lookUp", self.list_functions())


if __name__ == "__main__":
    unittest.main(verbosity=2)
