"""Write a synthetic Perfetto trace of track events, shaped as Chromium's are: interned names,
a clock of differences, and arguments on one slice in three."""

import random

from generate_pprof import field, message

THREADS = 8
NAMES = 500
INCREMENTAL_CLOCK = 64
BOOT_CLOCK = 6
BEGIN, END = 1, 2
CLEARS_STATE, NEEDS_STATE = 1, 2


def describe(thread):
    """The packets that start a thread's sequence."""
    clocks = (field(1, message(f1=BOOT_CLOCK, f2=0))
              + field(1, message(f1=INCREMENTAL_CLOCK, f2=0, f3=1, f4=1000)))
    defaults = message(f58=INCREMENTAL_CLOCK, f11=message(f11=thread))
    track = message(f1=thread, f4=message(f1=1, f2=thread, f5=b"worker %d" % thread))
    interned = field(1, message(f1=1, f2=b"toplevel")) + field(3, message(f1=1, f2=b"id"))
    interned += field(3, message(f1=2, f2=b"source"))
    interned += b"".join(field(2, message(f1=name, f2=b"Module::Step%d" % name))
                         for name in range(1, NAMES + 1))
    return (field(1, message(f10=thread, f13=CLEARS_STATE, f6=clocks, f59=defaults))
            + field(1, message(f10=thread, f60=track, f12=interned)))


def events(chance, thread, count):
    """Whole slices, so that the result can be repeated."""
    depth = 0
    while count > 0 or depth > 0:
        begins = count > 0 and (depth == 0 or (depth < 12 and chance.random() < 0.5))
        event = message(f9=BEGIN, f3=1, f10=chance.randint(1, NAMES)) if begins else message(f9=END)
        if begins and count % 3 == 0:
            event += field(4, message(f1=1, f3=chance.getrandbits(24)))
            event += field(4, message(f1=2, f6=b"../../base/task/source%d.cc" % (count % 97)))
        yield field(1, message(f8=chance.randint(1, 200), f11=event, f13=NEEDS_STATE, f10=thread,
                               f3=1000, f79=1))
        depth += 1 if begins else -1
        count -= begins


def write(path, megabytes):
    chance = random.Random(1)
    threads = range(1, THREADS + 1)
    block = b"".join(packet for thread in threads for packet in events(chance, thread, 1000))
    with open(path, "wb") as out:
        size = out.write(b"".join(map(describe, threads)))
        while size < megabytes * 1e6:
            size += out.write(block)
