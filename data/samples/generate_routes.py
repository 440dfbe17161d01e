"""Usage: generate_routes.py OUTPUT

Writes a synthetic Processor Trace of a Swift route planner: every call of a real shortest-path
search, with made-up counts of instructions and cycles. Its heap holds class instances, so each
comparison retains and releases two of them.
"""

import contextlib
import random
import sys
from typing import Iterator

import xctrace_xml as xml

CYCLES_PER_NS = 4
SIDE = 14
PLANNER = xml.binary('/Applications/Routes.app/Contents/MacOS/Routes', 0x100000000)
SWIFT = xml.binary('/usr/lib/swift/libswiftCore.dylib', 0x190000000)
MALLOC = xml.binary('/usr/lib/system/libsystem_malloc.dylib', 0x180000000)
THREAD = xml.thread('Main Thread', 0x51a0, 'Routes', 812)
COLUMNS = [
    ('start', 'Start', 'start-time'),
    ('duration', 'Total duration', 'duration'),
    ('process', 'Process', 'process'),
    ('thread', 'Thread', 'thread'),
    ('depth', 'Depth', 'layout-id'),
    ('self-instructions', 'Instructions', 'uint64'),
    ('self-cycles', 'Cycles', 'uint64'),
    ('backtrace', 'Backtrace', 'text-backtrace'),
]

Place = tuple[int, int]
Stop = tuple[int, Place]  # the minutes to a place, and the place


class Processor:
    def __init__(self) -> None:
        self.random = random.Random(1)
        self.cycle = 0
        self.frames: dict[str, xml.Value] = {}
        self.stack: list[xml.Value] = []
        self.rows: list[xml.Row] = []

    @contextlib.contextmanager
    def call(self, name: str, instructions: int, ipc: float,
             binary: xml.Value = PLANNER) -> Iterator[None]:
        """Half of the function's own work comes before its callees."""
        base = int(dict(binary.attributes)['load-addr'], 16)
        self.stack.append(self.frames.setdefault(
            name, xml.frame(name, base + 0x4000 + 0x200 * len(self.frames), binary)))
        cycles = max(2 * CYCLES_PER_NS, round(instructions / ipc * self.random.uniform(0.8, 1.3)))
        start = self.cycle // CYCLES_PER_NS
        row: xml.Row = {
            'start': xml.time('start-time', start), 'process': xml.process('Routes', 812),
            'thread': THREAD, 'depth': xml.scalar('layout-id', len(self.stack)),
            'self-instructions': xml.scalar('uint64', instructions),
            'self-cycles': xml.scalar('uint64', cycles),
            'backtrace': xml.backtrace('text-backtrace', self.stack)}
        self.rows.append(row)
        self.cycle += cycles // 2
        yield
        self.cycle += cycles - cycles // 2
        row['duration'] = xml.duration(self.cycle // CYCLES_PER_NS - start)
        self.stack.pop()

    def run(self, name: str, instructions: int, ipc: float, binary: xml.Value = PLANNER) -> None:
        with self.call(name, instructions, ipc, binary):
            pass


def comes_first(cpu: Processor, left: Stop, right: Stop) -> bool:
    with cpu.call('static Stop.< infix(_:_:)', 22, 2.8):
        for name in 'swift_retain', 'swift_retain', 'swift_release', 'swift_release':
            cpu.run(name, 14, 0.7, SWIFT)
    return left < right


def push(cpu: Processor, heap: list[Stop], stop: Stop) -> None:
    with cpu.call('Stop.__allocating_init(minutes:place:)', 18, 3):
        with cpu.call('swift_allocObject', 24, 2.5, SWIFT):
            cpu.run('_malloc_zone_malloc', 70, 2, MALLOC)
    with cpu.call('Heap.push(_:)', 46, 3):
        heap.append(stop)
        at = len(heap) - 1
        while at > 0 and comes_first(cpu, heap[at], heap[(at - 1) // 2]):
            heap[at], heap[(at - 1) // 2] = heap[(at - 1) // 2], heap[at]
            at = (at - 1) // 2


def pop(cpu: Processor, heap: list[Stop]) -> Stop:
    with cpu.call('Heap.pop()', 90, 2.6):
        heap[0], heap[-1] = heap[-1], heap[0]
        first, at = heap.pop(), 0
        while (child := 2 * at + 1) < len(heap):
            child += child + 1 < len(heap) and comes_first(cpu, heap[child + 1], heap[child])
            if not comes_first(cpu, heap[child], heap[at]):
                break
            heap[at], heap[child], at = heap[child], heap[at], child
    return first


def plan_route(cpu: Processor, start: Place) -> None:
    heap: list[Stop] = []
    reached: set[Place] = set()
    push(cpu, heap, (0, start))
    while heap:
        minutes, (x, y) = pop(cpu, heap)
        if (x, y) not in reached:
            reached.add((x, y))
            cpu.run('RoadMap.roads(from:)', 60, 0.2)
            for place in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if min(place) >= 0 and max(place) < SIDE and place not in reached:
                    push(cpu, heap, (minutes + cpu.random.randint(1, 9), place))
        with cpu.call('swift_release', 20, 0.9, SWIFT):
            cpu.run('free', 55, 2.2, MALLOC)


def main() -> None:
    cpu = Processor()
    with cpu.call('main', 300, 1.5):
        cpu.run('RoadMap.init(contentsOf:)', 210_000, 3.4)
        for start in (0, 0), (SIDE // 2, SIDE // 2):
            with cpu.call('Planner.route(from:)', 9000, 3):
                plan_route(cpu, start)
            cpu.run('Directions.describe(_:)', 48_000, 2.7)
    xml.write_export(sys.argv[1], [xml.Table('processor-trace-intervals', COLUMNS, cpu.rows)])


if __name__ == '__main__':
    main()
