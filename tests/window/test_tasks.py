"""From the Task Summary to a pinned track and its Narrative, on a synthetic node trace."""

import json
import re
import tempfile
import unittest
from pathlib import Path

from driver import launch, main


def resource(name, number, creator, created, started, ended):
    common = {"pid": 1, "tid": 1, "cat": "node,node.async_hooks", "id": hex(number)}
    origin = {"data": {"executionAsyncId": creator, "triggerAsyncId": creator}}
    return [{**common, "ph": "b", "name": name, "ts": created, "args": origin},
            {**common, "ph": "b", "name": name + "_CALLBACK", "ts": started},
            {**common, "ph": "e", "name": name + "_CALLBACK", "ts": ended},
            {**common, "ph": "e", "name": name, "ts": ended}]


EVENTS = resource("<b>&Boss", 2, 0, 0, 1000, 3000) + resource("Timeout", 3, 2, 2000, 7000, 9000)


class TasksTest(unittest.TestCase):
    def test_pin_a_task_read_its_narrative_and_follow_a_link(self):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "node.json"
        path.write_text(json.dumps({"traceEvents": EVENTS}))
        app = self.enterContext(launch([path]))
        app.find("Timeline")
        app.action("page", "'tasks'")
        app.find("Task Summary", role="tree table").row("Timeout").right_click(80)
        app.choose("Pin Track")
        pins = app.find("Pinned Tracks")
        app.poll(lambda: "Timeout" in pins.description, "the pinned task")

        narrative = app.find("Narrative", role="list")
        narrative.find(re.compile(r"^Ran for 2\.00\sms on thread"))
        narrative.find(re.compile(r"^Ended 7\.00\sms after it was created"))
        creation = narrative.find(re.compile(r"^Was created by <b>&Boss \(2\)"))
        creation.click(130, 8)
        narrative.find(re.compile(r"^Ended 3\.00\sms after it was created"))


if __name__ == "__main__":
    main()
