"""The window speaks the language of the locale."""

import unittest

from driver import SAMPLE, launch, main


class Language(unittest.TestCase):
    def test_layouts_and_code_are_translated(self):
        with launch([SAMPLE], locale="es_ES") as app:
            self.assertTrue(app.find("Menú principal"))
            self.assertTrue(app.find("Árbol de llamadas", role="tree table"))


if __name__ == "__main__":
    main()
