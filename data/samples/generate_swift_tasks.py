"""Writes the synthetic Swift Concurrency export. Usage: generate_swift_tasks.py OUTPUT.xml.gz"""

import random
import sys
from typing import Iterator, Optional, Union

import mdsite
import xctrace_xml as xml
from call_tree import CallTree
from swift_scheduler import Scheduler, Span, Task
from xctrace_xml import Row

SEED = 1
PID = 4821
MAIN_TID = 0x51a20
N_THREADS = 8
SAMPLE_PERIOD = 1_000_000
ACTOR_ADDRESS = 0x6000_0231_c0e0

STATE_COLUMNS = [
    ('start', 'Start', 'start-time'),
    ('duration', 'Duration', 'duration'),
    ('task', 'Swift Task', 'analysis-core-swift-task'),
    ('enqueued-actor', 'Enqueued on Actor', 'swift-actor'),
    ('actor', 'Acquired Actor', 'swift-actor'),
    ('state', 'Task State', 'swift-task-state'),
    ('priority', 'Task Priority', 'swift-task-priority'),
    ('resume-function', 'Resume Function', 'text-symbol'),
    ('waiting-for', 'Waiting For', 'analysis-core-swift-task'),
    ('backtrace', 'Creation Backtrace', 'text-backtrace'),
    ('suspend-backtrace', 'Suspend Backtrace', 'text-backtrace'),
    ('process', 'Process', 'process'),
    ('thread', 'Thread', 'thread'),
    ('narrative', 'Narrative', 'narrative'),
]
LIFETIME_COLUMNS = STATE_COLUMNS[:3] + [('process', 'Process', 'process')]
SIGNPOST_COLUMNS = [
    ('time', 'Timestamp', 'event-time'),
    ('thread', 'Thread', 'thread'),
    ('process', 'Process', 'process'),
    ('event-type', 'Event Type', 'event-type'),
    ('scope', 'Scope', 'string'),
    ('identifier', 'Signpost identifier', 'os-signpost-identifier'),
    ('name', 'Name', 'signpost-name'),
    ('format-string', 'Format String', 'format-string'),
    ('backtrace', 'Backtrace', 'text-backtrace'),
    ('subsystem', 'Subsystem', 'subsystem'),
    ('category', 'Category', 'category'),
    ('message', 'Message', 'os-log-metadata'),
    ('emit-location', 'Emit Location', 'return-location'),
]

CALLS = CallTree(mdsite.CALL_TREE, mdsite.PLACES)
PROCESS = xml.process(mdsite.NAME, PID)
PRIORITY = xml.compound('swift-task-priority', 'Medium (21)', xml.scalar('string', 'Medium'),
                        xml.scalar('uint32', 21))
EXECUTORS = {
    'pool': xml.compound('swift-actor', 'Global Concurrent Executor',
                         xml.scalar('swift-actor-id', 0, '0x0'), None, xml.scalar('uint64', 0),
                         None, None),
    'actor': xml.compound('swift-actor', f'{mdsite.ACTOR} ({ACTOR_ADDRESS:#x})',
                          xml.scalar('swift-actor-id', ACTOR_ADDRESS, hex(ACTOR_ADDRESS)),
                          xml.scalar('swift-actor-class', mdsite.ACTOR), xml.scalar('uint64', 1),
                          None, None),
}


def thread_value(index: Optional[int]) -> xml.Value:
    if index is None:
        return xml.thread('Main Thread', MAIN_TID, mdsite.NAME, PID)
    return xml.thread(mdsite.NAME, MAIN_TID + 1 + index, mdsite.NAME, PID)


def function_at(site: str) -> tuple[str, int]:
    frame = dict(CALLS.sites[site][-1].attributes)
    return frame['name'], int(frame['addr'], 16)


def symbol_value(site: str) -> xml.Value:
    name, address = function_at(site)
    return xml.compound('text-symbol', f'{name} {mdsite.NAME}', PROCESS,
                        xml.scalar('text-address', address, hex(address)))


def task_value(task: Task) -> xml.Value:
    label = f'{function_at(task.entry)[0]} ({task.number})'
    return xml.compound('analysis-core-swift-task', label,
                        xml.scalar('swift-task-id', task.number), PROCESS)


def narrate(span: Span) -> xml.Value:
    length = xml.duration(span.end - span.start)
    article = xml.scalar('string', 'actor ' if span.executor == 'actor' else '')
    if span.state == 'Running':
        return xml.narrative('Ran for ', length, ' on ', article, EXECUTORS[span.executor],
                             ' on thread ', thread_value(span.thread), ' with priority ',
                             PRIORITY, ' resuming in ', symbol_value(span.site))
    if span.state == 'Enqueued':
        return xml.narrative('Was enqueued on ', article, EXECUTORS['actor'], ' for ', length)
    if span.state == 'Continuation':
        return xml.narrative('Ran continuation for ', length, ' that ended without any errors')
    if span.awaited:
        return xml.narrative('Waited on ', task_value(span.awaited), ' task for ', length)
    return xml.narrative(f'{span.state} for ', length)


def interval_row(task: Task, start: int, end: int) -> Row:
    return {'start': xml.time('start-time', start), 'duration': xml.duration(end - start),
            'task': task_value(task), 'process': PROCESS}


def state_rows(tasks: list[Task]) -> Iterator[Row]:
    spans = [(task, span) for task in tasks for span in task.spans]
    for task, span in sorted(spans, key=lambda pair: pair[1].start):
        row = interval_row(task, span.start, span.end)
        row |= {'state': xml.scalar('swift-task-state', span.state), 'priority': PRIORITY,
                'backtrace': xml.backtrace('text-backtrace', CALLS.sites[task.site]),
                'narrative': narrate(span)}
        if span.state == 'Running':
            row |= {'actor': EXECUTORS[span.executor], 'thread': thread_value(span.thread),
                    'resume-function': symbol_value(span.site)}
        else:
            row['enqueued-actor'] = EXECUTORS.get(span.executor)
            if span.site:
                row['suspend-backtrace'] = xml.backtrace('text-backtrace', CALLS.sites[span.site])
            if span.awaited:
                row['waiting-for'] = task_value(span.awaited)
        yield row


def lifetime_signpost(task: Task, kind: str, time: int, thread: Optional[int],
                      fields: dict[str, int]) -> tuple[int, Row]:
    pieces: list[Union[str, xml.Value]] = []
    for name, number in fields.items():
        pieces += [f' {name}=' if pieces else f'{name}=', xml.scalar('uint64', number)]
    return time, {
        'time': xml.time('event-time', time), 'thread': thread_value(thread), 'process': PROCESS,
        'event-type': xml.scalar('event-type', kind), 'scope': xml.scalar('string', 'Process'),
        'identifier': xml.scalar('os-signpost-identifier', task.number, hex(task.number)),
        'name': xml.scalar('signpost-name', 'task_lifetime'),
        'format-string': xml.scalar('format-string', ' '.join(f'{name}=%llu' for name in fields)),
        'subsystem': xml.scalar('subsystem', 'com.apple.swift.concurrency'),
        'category': xml.scalar('category', 'Task'),
        'message': xml.narrative(*pieces, tag='os-log-metadata')}


def signpost_rows(tasks: list[Task]) -> list[Row]:
    events = []
    for task in tasks:
        is_async_let = int(task.parent is not None and not task.in_group)
        events.append(lifetime_signpost(task, 'Begin', task.spans[0].start, task.creation_thread, {
            'task': task.number, 'resumefn': function_at(task.entry)[1], 'jobPriority': 21,
            'isChildTask': int(task.parent is not None), 'isFuture': 1,
            'isGroupChildTask': int(task.in_group), 'isAsyncLetTask': is_async_let,
            'parent': task.parent.number if task.parent else 0,
            'group': 0x1_3580_4a10 * task.in_group, 'asyncLet': 0x1_3580_4620 * is_async_let}))
        events.append(lifetime_signpost(task, 'End', task.spans[-1].end, task.thread,
                                        {'task': task.number}))
    return [row for _, row in sorted(events, key=lambda event: event[0])]


def sample_rows(scheduler: Scheduler, rng: random.Random) -> Iterator[Row]:
    ticks = []
    for work in scheduler.work:
        # Each core has a timer of its own, a little out of step with the others.
        first = work.start + (work.thread * 37_000 - work.start) % SAMPLE_PERIOD
        ticks += [(time, work.thread, work.activity)
                  for time in range(first, work.end, SAMPLE_PERIOD)]
    for time, thread, activity in sorted(ticks):
        yield xml.sample_row(time, SAMPLE_PERIOD, thread_value(thread), thread,
                             CALLS.sample(activity, rng))


def main(output: str) -> None:
    rng = random.Random(SEED)
    scheduler = Scheduler(N_THREADS, start=4_000_000)
    mdsite.Program(scheduler, rng).run()
    tasks = scheduler.tasks
    xml.write_export(output, [
        xml.Table('SwiftTaskStateTable', STATE_COLUMNS, state_rows(tasks)),
        xml.Table('SwiftTaskLifetime', LIFETIME_COLUMNS,
                  (interval_row(t, t.spans[0].start, t.spans[-1].end) for t in tasks)),
        xml.Table('os-signpost', SIGNPOST_COLUMNS, signpost_rows(tasks)),
        xml.Table('time-profile', xml.SAMPLE_COLUMNS, sample_rows(scheduler, rng)),
    ])


if __name__ == '__main__':
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
