"""The Tables page, on synthetic Instruments exports."""

import tempfile
import unittest
from pathlib import Path

from driver import launch, main


def table(name, types, rows):
    columns = "".join(f"<col><mnemonic>{kind}</mnemonic><name>{kind.title()}</name>"
                      f"<engineering-type>{kind}</engineering-type></col>" for kind in types)
    body = "".join("<row>" + "".join(f"<{kind}>{cell}</{kind}>" for kind, cell in zip(types, row))
                   + "</row>" for row in rows)
    return f"<node><schema name='{name}'>{columns}</schema>{body}</node>"


DEVICES = table("devices", ["string", "size"],
                [("small", 9), ("huge", 2**64 - 1), ("negative", -3), ("large", 10)])
STEPS = table("steps", ["string", "start-time", "duration"],
              [("Load", 0, 1000), ("Draw", 2000, 1000), ("Upload", 2500, 100)])
SAMPLES = table("time-profile", ["sample-time", "weight"], [(5000, 1)]).replace(
    "<mnemonic>sample-time", "<mnemonic>time").replace(
    "</schema>", "<col><mnemonic>stack</mnemonic></col></schema>").replace(
    "</row>", "<sentinel/></row>")


class TablesTest(unittest.TestCase):
    def open(self, *tables):
        path = Path(self.enterContext(tempfile.TemporaryDirectory())) / "export.xml"
        path.write_text(f"<trace-query-result>{''.join(tables)}</trace-query-result>")
        self.app = self.enterContext(launch([path]))

    def rows(self):
        return self.app.find("Rows", role="tree table")

    def expect(self, *names):
        self.app.poll(lambda: tuple(row[0] for row in self.rows().rows()) == names, str(names))

    def test_tables_without_times_open_sort_and_filter(self):
        self.open(DEVICES)
        self.expect("small", "huge", "negative", "large")
        self.assertEqual(list(self.app.find_all("Timeline")), [])
        self.rows().find("Size").click()
        self.expect("huge", "large", "small", "negative")
        self.app.find("Filter Rows").click()
        self.app.type("GE")
        self.expect("huge", "large")
        self.app.find("2 of 4 rows")

    def test_rows_follow_and_set_the_range(self):
        self.open(DEVICES, STEPS, SAMPLES)
        self.app.find("Timeline")
        self.app.action("page", "'tables'")
        self.app.find("Tables", role="tree table").row("steps").click()
        self.expect("Load", "Draw", "Upload")
        self.rows().row("Draw").double_click(x=30)
        self.expect("Draw", "Upload")
        self.app.key("Escape")
        self.expect("Load", "Draw", "Upload")
        self.rows().row("Load").right_click(x=30)
        self.app.choose("Set Range")
        self.expect("Load")


if __name__ == "__main__":
    main()
