"""Simulates Swift's cooperative thread pool with one actor. Times are nanoseconds."""

import heapq
import itertools
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import Callable, Iterator, Optional

CREATION_TIME = 6_000
SWITCH_TIME = 2_000


@dataclass
class Span:
    start: int
    state: str
    site: str  # where the task resumed, if it is running; else where it stopped
    executor: str = ''  # 'pool' or 'actor': what it runs on or is queued for
    thread: int = 0
    awaited: Optional['Task'] = None
    end: int = 0


@dataclass(eq=False)
class Task:
    entry: str
    body: Callable[['Task'], Iterator[None]]
    parent: Optional['Task'] = None
    site: str = ''  # where it is created
    in_group: bool = False
    number: int = 0
    creation_thread: Optional[int] = None  # None is the main thread
    thread: int = 0
    spans: list[Span] = field(default_factory=list)
    steps: Iterator[None] = iter(())
    on_end: Optional[Callable[[], None]] = None
    ended: bool = False


@dataclass
class Work:
    start: int
    end: int
    thread: int
    activity: str


class Scheduler:
    """A task's body is a generator, which does `yield from` on the public methods."""

    def __init__(self, n_threads: int, start: int) -> None:
        self.now = start
        self.tasks: list[Task] = []
        self.work: list[Work] = []
        self._events: list[tuple[int, int, Callable[[], None]]] = []
        self._order = itertools.count()
        self._idle_threads = list(reversed(range(n_threads)))
        self._pool_queue: deque[Task] = deque()
        self._actor_queue: deque[Task] = deque()
        self._actor_is_busy = False

    def run(self, root: Task) -> None:
        self._create(root)
        while self._events:
            self.now, _, action = heapq.heappop(self._events)
            action()

    def compute(self, task: Task, activity: str, length: int) -> Iterator[None]:
        self.work.append(Work(self.now, self.now + length, task.thread, activity))
        self._after(length, partial(self._step, task))
        yield

    def spawn(self, task: Task, child: Task) -> Iterator[None]:
        child.parent, child.creation_thread = task, task.thread
        self._create(child)
        yield from self.compute(task, child.site, CREATION_TIME)

    def await_continuation(self, task: Task, site: str, length: int) -> Iterator[None]:
        self._enter(task, Span(self.now, 'Continuation', site))
        self._release(task.thread)
        self._after(length, partial(self._enqueue, task))
        yield

    def await_child(self, task: Task, site: str, child: Task) -> Iterator[None]:
        if child.ended:
            return
        # A group hands over whichever child is done, so the runtime names no awaited task.
        self._enter(task, Span(self.now, 'Suspended', site) if child.in_group
                    else Span(self.now, 'Waiting', site, awaited=child))
        child.on_end = partial(self._enqueue, task)
        self._release(task.thread)
        yield

    def call_actor(self, task: Task, site: str, activity: str, length: int) -> Iterator[None]:
        if self._actor_is_busy:
            self._enter(task, Span(self.now, 'Enqueued', site, 'actor'))
            self._actor_queue.append(task)
            self._release(task.thread)
            yield
        else:
            self._actor_is_busy = True
        self._enter(task, Span(self.now, 'Running', activity, 'actor', task.thread))
        yield from self.compute(task, activity, length)

        # The thread stays with the actor for as long as tasks are queued on it.
        if self._actor_queue:
            successor = self._actor_queue.popleft()
            successor.thread = task.thread
            self._after(SWITCH_TIME, partial(self._step, successor))
            self._enqueue(task, site)
            yield
        else:
            self._actor_is_busy = False
            self._enter(task, Span(self.now, 'Running', site, 'pool', task.thread))

    def _after(self, delay: int, action: Callable[[], None]) -> None:
        heapq.heappush(self._events, (self.now + delay, next(self._order), action))

    def _enter(self, task: Task, span: Span) -> None:
        if task.spans:
            task.spans[-1].end = self.now
        task.spans.append(span)

    def _create(self, task: Task) -> None:
        self.tasks.append(task)
        task.number, task.steps = len(self.tasks), task.body(task)
        self._enter(task, Span(self.now, 'Creating', ''))
        self._after(CREATION_TIME, partial(self._enqueue, task))

    def _enqueue(self, task: Task, site: str = '') -> None:
        self._enter(task, Span(self.now, 'Suspended', site or task.spans[-1].site, 'pool'))
        self._pool_queue.append(task)
        if self._idle_threads:
            self._release(self._idle_threads.pop())

    def _release(self, thread: int) -> None:
        if self._pool_queue:
            self._after(SWITCH_TIME, partial(self._resume, self._pool_queue.popleft(), thread))
        else:
            self._idle_threads.append(thread)

    def _resume(self, task: Task, thread: int) -> None:
        task.thread = thread
        site = task.spans[-1].site or task.entry
        self._enter(task, Span(self.now, 'Running', site, 'pool', thread))
        self._step(task)

    def _step(self, task: Task) -> None:
        for _ in task.steps:
            return
        task.spans[-1].end, task.ended = self.now, True
        self._release(task.thread)
        if task.on_end:
            task.on_end()
