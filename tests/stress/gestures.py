"""Random input for the active window, as xdotool's words."""

from parameters import NAMES

KEYS = """Up Down Down Down Left Right Right Home End Page_Up Page_Down Return Return space Tab Tab
    shift+Tab Escape BackSpace Menu shift+Up shift+Down shift+Left shift+Right alt+Up alt+Down
    asterisk greater less minus w s a d z m n r i o p c shift+a shift+d shift+h alt+0 alt+1 alt+2
    alt+3 alt+4 alt+5 alt+6 alt+7 alt+8 alt+r alt+Return ctrl+Return ctrl+z ctrl+shift+z ctrl+c
    ctrl+shift+c ctrl+v ctrl+f ctrl+g ctrl+i ctrl+e ctrl+question F4 F5 F7 F8 F9 F10""".split()
SIZES = [(360, 300), (800, 500), (1024, 600), (1200, 760), (1400, 900)]
# Input below this stays clear of the title bar, where a drag would move the window.
TITLE_BAR_HEIGHT = 50


def _move(random, size, top=TITLE_BAR_HEIGHT):
    return ["getactivewindow", "mousemove", "--window", "%1",
            random.randrange(size[0]), random.randrange(top, max(size[1], top + 1)), "sleep", 0.02]


def _held(random, words):
    key = random.choice([None, None, None, None, "ctrl", "shift", "alt"])
    return ["keydown", key, *words, "keyup", key] if key else words


def click(random, size):
    return _move(random, size, top=0) + _held(random, ["click", 1])


def double_click(random, size):
    return _move(random, size) + ["click", "--repeat", 2, "--delay", 40, 1]


def use_menu(random, size):
    return _move(random, size) + ["click", 3, "sleep", 0.1, "key",
                                  *["Down"] * random.randrange(8), "Return"]


def drag(random, size):
    """Half of them are interrupted by a key."""
    keys = ["key", random.choice(KEYS)] if random.random() < 0.5 else []
    return _move(random, size) + _held(random, [
        "mousedown", 1, *_move(random, size), *keys, *_move(random, size), "mouseup", 1])


def scroll(random, size):
    return _move(random, size) + _held(random, [
        "click", "--repeat", random.randint(1, 8), "--delay", 5, random.choice([4, 5, 5, 6, 7])])


def hover(random, size):
    """Long enough for a tooltip."""
    return _move(random, size) + ["sleep", 0.6]


def press(random, size):
    return ["key", *random.choices(KEYS, k=random.randint(1, 4))]


def type_text(random, size):
    return ["type", "--", random.choice(NAMES + ["(", "*", "\\"])]


def resize(random, size):
    return ["getactivewindow", "windowmove", "%1", 0, 0, "windowsize", "%1", *random.choice(SIZES)]


WEIGHTS = {click: 30, double_click: 8, use_menu: 10, drag: 10, scroll: 8, hover: 1, press: 28,
           type_text: 3, resize: 2}
