"""Write a synthetic, uncompressed pprof CPU profile of about the given size, and print the number
of its records."""

import argparse
import random

FUNCTIONS = 5000
LOCATIONS = 20000


def varint(value):
    data = bytearray()
    while value > 127:
        data.append(value & 127 | 128)
        value >>= 7
    return bytes(data) + bytes([value])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def message(**fields):
    """Keywords are f1, f2 and so on, after the fields' numbers."""
    return b"".join(field(int(name[1:]), value) for name, value in fields.items())


def tables(rng):
    strings = ["", "samples", "count", "cpu", "nanoseconds", "/opt/synthetic"]
    parts = [field(1, message(f1=1, f2=2)), field(1, message(f1=3, f2=4)),
             field(3, message(f1=1, f3=1 << 32, f5=5, f7=1))]
    for number in range(1, FUNCTIONS + 1):
        parts.append(field(5, message(f1=number, f2=len(strings), f4=len(strings) + 1)))
        package = f"example.org/synthetic/part{number % 50}"
        strings += [f"{package}.step{number}", f"{package}/file{number % 400}.go"]
    for number in range(1, LOCATIONS + 1):
        lines = b"".join(field(4, message(f1=rng.randint(1, FUNCTIONS), f2=rng.randint(1, 900)))
                         for _ in range(2 if number % 5 == 0 else 1))
        parts.append(field(4, message(f1=number, f2=1, f3=0x400000 + 16 * number) + lines))
    return b"".join(parts + [field(6, text.encode()) for text in strings])


def write(path, megabytes):
    """Each stack keeps the callers of the one before and differs near the leaf."""
    rng = random.Random(1)
    ids = [varint(number) for number in range(1, LOCATIONS + 1)]
    values = [field(2, varint(count) + varint(count * 10_000_000)) for count in range(1, 9)]
    stack, records = [], 0
    with open(path, "wb") as out:
        size = out.write(tables(rng))
        while size < megabytes * 1e6 or not records:
            del stack[:rng.randint(1, 6)]
            while len(stack) < 20 + records % 7:
                stack.insert(0, ids[(len(stack) * 769 + rng.getrandbits(6)) % LOCATIONS])
            size += out.write(field(2, field(1, b"".join(stack)) + values[records % 8]))
            records += 1
            if records % 200 == 0:
                stack.clear()
    return records


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("megabytes", type=float)
    parser.add_argument("path")
    options = parser.parse_args()
    print(write(options.path, options.megabytes))


if __name__ == "__main__":
    main()
