"""Runs a file's cases, and once more those that only waited in vain.

On a busy machine, a click or a key is sometimes without effect. A crash, a critical or a wrong
value fails at once.
"""

import sys
import unittest

from session import TimedOut


class Result(unittest.TextTestResult):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.repeated = set()
        self.is_due = False

    def addFailure(self, test, error):
        if issubclass(error[0], TimedOut) and test.id() not in self.repeated:
            self.repeated.add(test.id())
            self.is_due = True
            print(f"{error[1]}; trying once more", file=sys.stderr)
        else:
            super().addFailure(test, error)

    def stopTest(self, test):
        super().stopTest(test)
        if self.is_due:
            self.is_due = False
            self.testsRun -= 1
            type(test)(test.id().rpartition(".")[2]).run(self)


class Runner(unittest.TextTestRunner):
    resultclass = Result


def main():
    unittest.main(testRunner=Runner)
