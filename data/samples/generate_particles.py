"""Writes a synthetic Metal System Trace export of a particle demo."""

import argparse
import random
from typing import Iterator

import particles
import xctrace_xml as xml
from call_tree import CallTree
from particles import Frame, Span
from xctrace_xml import Row

SEED = 1
PID = 5230
SAMPLE_PERIOD = 1_000_000
NO_OBJECT = 2**64 - 1
BUFFER_LABEL = 'Particles'
ENCODER_LABELS = {'simulate': 'Simulate Particles', 'draw': 'Draw Particles'}
CHANNEL_ENCODERS = {'Compute': 'simulate', 'Vertex': 'draw', 'Fragment': 'draw'}
# What has an id of its own in each frame.
OBJECTS = ('buffer', *ENCODER_LABELS, *CHANNEL_ENCODERS, 'wait', 'driver', 'surface')

COLUMNS = {column[0]: column for column in [
    ('start', 'Creation', 'start-time'),
    ('timestamp', 'Timestamp', 'start-time'),
    ('duration', 'Duration', 'duration'),
    ('thread', 'Thread', 'thread'),
    ('process', 'Process', 'process'),
    ('gpu', 'Metal Device', 'metal-device-name'),
    ('frame-number', 'Frame', 'gpu-frame-number'),
    ('cmdbuffer-label', 'Command Buffer', 'metal-object-label'),
    ('cmdbuffer-label-indexed', 'Command Buffer (Indexed)', 'metal-object-label'),
    ('encoder-label', 'Encoder', 'metal-object-label'),
    ('encoder-label-indexed', 'Encoder (Indexed)', 'metal-object-label'),
    ('event-type', 'Event Type', 'metal-event-name'),
    ('cmdbuffer-id', 'Command Buffer Id', 'metal-command-buffer-id'),
    ('encoder-id', 'Encoder Id', 'metal-command-buffer-id'),
    ('event-depth', 'Depth', 'metal-nesting-level'),
    ('event-label', 'Label', 'formatted-label'),
    ('event-priority', 'Priority', 'metal-workload-priority'),
    ('connection-UUID', 'Connection UUID', 'connection-uuid64'),
    ('color', 'Color', 'render-buffer-depth'),
    ('gpu-driver-name', 'GPU Driver Name', 'gpu-driver-name'),
    ('object-id', 'Object ID', 'metal-command-buffer-id'),
    ('lane', 'Lane', 'formatted-label'),
    ('root-id', 'Root ID', 'uint64'),
    ('block-id', 'Block ID', 'uint64'),
    ('channel-name', 'Channel Name', 'gpu-channel-name'),
    ('start-latency', 'CPU to GPU Latency', 'duration'),
    ('state', 'State', 'gpu-state'),
    ('channel-subtitle', 'Channel Subtitle', 'metal-object-label'),
    ('iosurface-accesses', 'IOSurface Accesses', 'formatted-label'),
    ('bytes', 'Bytes', 'size-in-bytes'),
    ('gpu-submission-id', 'GPU Submission Id', 'uint64'),
    ('cpu-to-display-latency', 'CPU to Display Latency', 'duration'),
    ('display-name', 'Display Name', 'display-name'),
    ('surface-id', 'Surface ID', 'uint64'),
    ('pixel-format', 'Pixel Format', 'string'),
    ('category', 'Category', 'display-event-name'),
    ('direct-to-display', 'Direct to Display', 'boolean'),
    ('event', 'Event', 'vsync-event'),
]}
# The mnemonics of each table, with the engineering type where it is not the usual one.
SCHEMAS = {
    'metal-application-encoders-list': '''start duration thread process gpu frame-number
        cmdbuffer-label cmdbuffer-label-indexed encoder-label encoder-label-indexed event-type
        cmdbuffer-id encoder-id''',
    'metal-application-intervals': '''start duration process gpu event-depth event-label
        event-priority connection-UUID color thread event-type cmdbuffer-id encoder-id''',
    'metal-driver-intervals': '''start duration gpu-driver-name event-type:metal-object-label
        event-depth event-label event-priority connection-UUID color process thread gpu object-id
        lane''',
    'metal-visual-highlight-chain-driver': 'timestamp root-id block-id',
    'metal-gpu-intervals': '''start duration channel-name frame-number start-latency event-depth
        event-label state connection-UUID color process gpu channel-subtitle iosurface-accesses
        bytes cmdbuffer-id encoder-id gpu-submission-id''',
    'displayed-surfaces-interval': '''start duration cpu-to-display-latency display-name
        connection-UUID surface-id pixel-format color event-priority event-label:narrative
        category event-depth direct-to-display''',
    'display-vsyncs-interval': 'timestamp duration display-name color event-label:narrative event',
}

PROCESS = xml.process(particles.NAME, PID)
THREAD = xml.thread('Main Thread', 0x62b10, particles.NAME, PID)
# The cells that are the same in every table that has them.
COMMON: Row = {
    'process': PROCESS, 'thread': THREAD, 'gpu': xml.scalar('metal-device-name', 'Synthetic GPU'),
    'display-name': xml.scalar('display-name', 'Built-In Display'),
    'event-depth': xml.scalar('metal-nesting-level', 0),
    'event-priority': xml.scalar('metal-workload-priority', 0, '0x0')}


def make_table(schema: str, rows: Iterator[Row]) -> xml.Table:
    columns = []
    for word in SCHEMAS[schema].split():
        mnemonic, _, kind = word.partition(':')
        columns.append((mnemonic, COLUMNS[mnemonic][1], kind or COLUMNS[mnemonic][2]))
    return xml.Table(schema, columns, rows)


def object_id(frame: Frame, name: str) -> int:
    return 0x1000 + frame.number * len(OBJECTS) + OBJECTS.index(name)


def id_value(number: int) -> xml.Value:
    return xml.scalar('metal-command-buffer-id', number, hex(number))


def label(text: str) -> xml.Value:
    return xml.scalar('metal-object-label', text)


def interval_row(frame: Frame, span: Span, name: str) -> Row:
    return {
        **COMMON,
        'start': xml.time('start-time', span.start),
        'duration': xml.duration(span.end - span.start),
        'frame-number': xml.scalar('gpu-frame-number', frame.number, f'Frame {frame.number}'),
        'color': xml.scalar('render-buffer-depth', frame.number % particles.N_DRAWABLES),
        'connection-UUID': xml.scalar('connection-uuid64', object_id(frame, name)),
        'cmdbuffer-id': id_value(object_id(frame, 'buffer'))}


def encoder_rows(frames: list[Frame]) -> Iterator[Row]:
    for frame in frames:
        for index, (name, text) in enumerate(ENCODER_LABELS.items()):
            yield {
                **interval_row(frame, frame.cpu[name], name),
                'cmdbuffer-label': label(BUFFER_LABEL),
                'cmdbuffer-label-indexed': label(f'[0] {BUFFER_LABEL}'),
                'encoder-label': label(text), 'encoder-label-indexed': label(f'[{index}] {text}'),
                'event-type': xml.scalar('metal-event-name', 'Encoding'),
                'encoder-id': id_value(object_id(frame, name))}


def wait_rows(frames: list[Frame]) -> Iterator[Row]:
    for frame in frames:
        if frame.wait.end > frame.wait.start:
            yield {
                **interval_row(frame, frame.wait, 'wait'),
                'event-type': xml.scalar('metal-event-name', 'Wait for Next Drawable'),
                'event-label': xml.narrative('Wait for Next Drawable', tag='formatted-label')}


def driver_rows(frames: list[Frame]) -> Iterator[Row]:
    for frame in frames:
        yield {
            **interval_row(frame, frame.driver, 'driver'),
            'gpu-driver-name': xml.scalar('gpu-driver-name', 'Driver Processing'),
            'event-type': label('Command Buffer'), 'object-id': id_value(NO_OBJECT),
            'event-label': xml.narrative(label(BUFFER_LABEL), ' (', THREAD, ')',
                                         tag='formatted-label')}


def chain_rows(frames: list[Frame]) -> Iterator[Row]:
    for frame in frames:
        yield {'timestamp': xml.time('start-time', frame.driver.start),
               'root-id': xml.scalar('uint64', object_id(frame, 'buffer')),
               'block-id': xml.scalar('uint64', object_id(frame, 'driver'))}


def gpu_rows(frames: list[Frame]) -> Iterator[Row]:
    for frame in frames:
        for channel, span in frame.gpu.items():
            encoder = CHANNEL_ENCODERS[channel]
            submission = object_id(frame, channel)
            yield {
                **interval_row(frame, span, channel),
                'channel-name': xml.scalar('gpu-channel-name', channel),
                'start-latency': xml.duration(span.start - frame.driver.start),
                'event-label': xml.narrative(
                    xml.scalar('string', f'{BUFFER_LABEL}:{ENCODER_LABELS[encoder]}'), ' (',
                    PROCESS, ') ', xml.scalar('metal-encoder-id', submission, hex(submission)),
                    tag='formatted-label'),
                'state': xml.scalar('gpu-state', 'Active'),
                'encoder-id': id_value(object_id(frame, encoder)),
                'gpu-submission-id': xml.scalar('uint64', submission)}


def surface_rows(frames: list[Frame], rate: int) -> Iterator[Row]:
    ends = [frame.vsync for frame in frames[1:]] + [frames[-1].vsync + 1]
    for frame, end in zip(frames, ends):
        span = Span(particles.vsync_time(frame.vsync, rate), particles.vsync_time(end, rate))
        surface = xml.scalar('uint64', 11 + frame.number % particles.N_DRAWABLES)
        yield {
            **interval_row(frame, span, 'surface'),
            'cpu-to-display-latency': xml.duration(span.start - frame.driver.start),
            'surface-id': surface, 'category': xml.scalar('display-event-name', 'Display'),
            'direct-to-display': xml.scalar('boolean', 1, 'Yes'),
            'event-label': xml.narrative('Surface ', surface, ' (', PROCESS, ':Frame ',
                                         xml.scalar('uint64', frame.number), ':Surface ', surface,
                                         ')')}


def vsync_rows(count: int, rate: int) -> Iterator[Row]:
    for number in range(1, count + 1):
        time = xml.time('start-time', particles.vsync_time(number, rate))
        yield {**COMMON, 'timestamp': time, 'duration': xml.duration(1),
               'color': xml.scalar('render-buffer-depth', 2),
               'event-label': xml.narrative('VSync Request ', time),
               'event': xml.scalar('vsync-event', 'VSYNC')}


def sample_rows(frames: list[Frame], rng: random.Random) -> Iterator[Row]:
    calls = CallTree(particles.CALL_TREE, particles.PLACES)
    for frame in frames:
        for activity, (start, end) in frame.cpu.items():
            for time in range(start + -start % SAMPLE_PERIOD, end, SAMPLE_PERIOD):
                yield xml.sample_row(time, SAMPLE_PERIOD, THREAD, 0, calls.sample(activity, rng))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('variant', choices=particles.GPU_LOADS)
    parser.add_argument('output', metavar='OUTPUT.xml.gz')
    parser.add_argument('--seconds', type=float, default=4)
    parser.add_argument('--rate', type=int, default=60, help='of the display, in hertz')
    options = parser.parse_args()
    if options.rate < 1 or not options.seconds * options.rate > 1:
        parser.error('--seconds and --rate must allow for more than one vsync')

    rng = random.Random(SEED)
    frames = particles.simulate(options.variant, options.seconds, options.rate, rng)
    xml.write_export(options.output, [
        make_table('metal-application-encoders-list', encoder_rows(frames)),
        make_table('metal-application-intervals', wait_rows(frames)),
        make_table('metal-driver-intervals', driver_rows(frames)),
        make_table('metal-visual-highlight-chain-driver', chain_rows(frames)),
        make_table('metal-gpu-intervals', gpu_rows(frames)),
        make_table('displayed-surfaces-interval', surface_rows(frames, options.rate)),
        make_table('display-vsyncs-interval', vsync_rows(frames[-1].vsync + 1, options.rate)),
        xml.Table('time-profile', xml.SAMPLE_COLUMNS, sample_rows(frames, rng)),
    ])


if __name__ == '__main__':
    main()
