"""Records asyncio's tasks as Trace Event JSON, with no change to the program.

Python imports this file at its start if its folder is on PYTHONPATH. Each process that has tasks
then writes $STALACTITE_TRACE_FOLDER/PID.json. docs/formats/trace-event.md describes the events.
"""

from __future__ import annotations

import _thread
import os
import sys
from time import clock_gettime_ns, monotonic_ns as now, pthread_getcpuclockid, sleep

# A program without asyncio must not pay for importing typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any, Callable

    # What made a callback due: a task or 0, its stack, the time, and the kind of wait it ends.
    Origin = tuple[int, int, int, str]

FOLDER = os.environ.get("STALACTITE_TRACE_FOLDER", "")
SAMPLE_SECONDS = 0.002
FLUSH_NS = 50_000_000
# A step or a callback this long is worth a sample, and a callback a task of its own.
NOTABLE_NS = 1_000_000
# The functions that make a handle which is due at once.
SCHEDULERS = {"BaseEventLoop._call_soon", "BaseEventLoop.call_soon",
              "BaseEventLoop.call_soon_threadsafe", "_ThreadSafeHandle.__init__"}
# What a task waits for, by the function or else the file of asyncio in which it stops.
KINDS = {"Lock.acquire": "lock", "locks.py": "condition", "queues.py": "channel", "sleep": "sleep",
         "tasks.py": "task", "taskgroups.py": "task", "threads.py": "task",
         "streams.py": "network", "selector_events.py": "network"}


def warn(text: str) -> None:
    try:
        os.write(2, f"stalactite: {text}\n".encode(errors="replace"))
    except OSError:
        pass


class TaskState:
    """What is known of a task. It does not refer to the task, which would keep that alive."""

    __slots__ = ("id", "function", "waits_since", "has_run", "is_main", "is_left_over")

    def __init__(self, number: int, function: int) -> None:
        self.id = number
        self.function = function
        self.waits_since = 0
        self.has_run = self.is_main = self.is_left_over = False


class ThreadState:
    def __init__(self) -> None:
        self.tid = _thread.get_native_id()
        self.head = f'"cat":"stalactite.task","pid":{os.getpid()},"tid":{self.tid}'
        self.task: TaskState | None = None
        self.origin: Origin | None = None
        self.sampled_until = 0  # 0 between steps
        self.sampled_stack = 0  # the latest of this step
        self.unsampled = 0
        self.cpu_clock = pthread_getcpuclockid(_thread.get_ident())
        self.cpu_time = 0  # at the latest sample
        self.is_worker = False  # of an executor, so it has no event loop to block

    def is_blocked(self) -> bool:
        """Whether it has not run since this was last asked, and is not just waiting for a core."""
        try:
            before, self.cpu_time = self.cpu_time, clock_gettime_ns(self.cpu_clock)
            if before != self.cpu_time:
                return False
            with open(f"/proc/self/task/{self.tid}/stat", "rb") as file:
                is_runnable = file.read().rpartition(b") ")[2].startswith(b"R")
            return not is_runnable and before == clock_gettime_ns(self.cpu_clock)
        except OSError:  # It has just ended.
            return False


class Recorder:
    def __init__(self, asyncio: Any) -> None:
        import itertools
        import json
        import threading

        self.asyncio = asyncio
        self.threading = threading
        self.quote = json.dumps
        self.library = os.path.dirname(asyncio.__file__)
        self.task_ids = itertools.count(1)
        self.frame_ids = itertools.count(1)
        self.outermost: set[int] = set()  # the ids of the code at which a task's stack ends
        self.is_stopped = self.has_warned = False
        self.reset()

    def reset(self) -> None:
        """Starts the trace of this process, which may be a fork of another."""
        self.path = ""
        self.size = 0
        self.lines: list[str] = []
        self.held_back: list[str] = []
        self.frames: dict[tuple[int, int, int, bool], int] = {}
        self.codes: dict[int, CodeType] = {}  # so that no other code gets the same id
        self.kinds: dict[int, str] = {}
        self.local = self.threading.local()
        self.threads: dict[int, ThreadState] = {}
        self.writing = self.threading.RLock()
        self.sampling = _thread.allocate_lock()
        self.wants_samples = False

    # The file

    def flush(self) -> None:
        with self.writing:
            lines = self.lines[:]
            del self.lines[:len(lines)]
            if lines and not self.is_stopped:
                try:
                    self.append("".join(lines).encode())
                except OSError as error:
                    self.is_stopped = True
                    warn(f"The recording stops here, and the program goes on: {error.strerror}")

    def append(self, data: bytes) -> None:
        """Opens the file each time, since a program may close or reuse any descriptor."""
        flags = os.O_WRONLY | os.O_APPEND
        if not self.path:
            self.path = os.path.join(FOLDER, f"{os.getpid()}.json")
            if os.path.exists(self.path):  # from before an exec
                self.path = os.path.join(FOLDER, f"{os.getpid()}-{now()}.json")
            flags |= os.O_CREAT | os.O_EXCL
            data = b"[" + self.describe("process_name", "python").encode() + data
        with open(os.open(self.path, flags, 0o600), "wb", buffering=0) as file:
            try:
                done = 0
                while done < len(data):
                    done += file.write(data[done:])
            except OSError:
                file.truncate(self.size + data.rfind(b"\n", 0, done) + 1)
                raise
        self.size += len(data)

    def describe(self, what: str, name: str) -> str:
        return (f'{{"ph":"M","name":"{what}","pid":{os.getpid()},"tid":{_thread.get_native_id()},'
                f'"args":{{"name":{self.quote(name)}}}}},\n')

    def add(self, thread: ThreadState, name: str, time: int, task: int, args: str = "") -> None:
        self.lines.append(f'{{"ph":"i",{thread.head},"name":"{name}","ts":{time}e-3,"id":{task},'
                          f'"args":{{{args}}}}},\n')

    def get_thread(self) -> ThreadState:
        try:
            thread: ThreadState = self.local.state
        except AttributeError:
            thread = self.local.state = self.threads[_thread.get_ident()] = ThreadState()
            self.lines.append(self.describe("thread_name", self.threading.current_thread().name))
        return thread

    # Stacks

    def intern(self, caller: int, code: CodeType, frame: FrameType | None,
               leaves_block: bool = False) -> int:
        key = (caller, id(code), frame.f_lasti if frame else -1, leaves_block)
        number = self.frames.get(key)
        if number is None:
            number = next(self.frame_ids)
            line = frame and frame.f_lineno or code.co_firstlineno
            # Python puts the end of a "with" on its first line, where no lock is held yet.
            if frame and leaves_block:
                line = max(at or 0 for start, _, at in code.co_lines() if start <= frame.f_lasti)
            self.lines.append(
                f'{{"ph":"M","cat":"stalactite.task","name":"frame","pid":{os.getpid()},'
                f'"id":{number},"args":{{"function":{self.quote(code.co_qualname)},'
                f'"file":{self.quote(code.co_filename)},"line":{line},"caller":{caller}}}}},\n')
            folder, file = os.path.split(code.co_filename)
            if folder == self.library:
                self.kinds[number] = KINDS.get(code.co_qualname, KINDS.get(file, ""))
            self.codes[id(code)] = code
            self.frames[key] = number
        return number

    def intern_blocked(self, caller: int, thread: ThreadState) -> int:
        """A function in C has no frame, so this one stands for any that waits."""
        key = (caller, 0, 0, thread.is_worker)
        if key not in self.frames:
            name = "blocking call" if thread.is_worker else "blocking call in the event loop"
            self.frames[key] = next(self.frame_ids)
            self.lines.append(
                f'{{"ph":"M","cat":"stalactite.task","name":"frame","pid":{os.getpid()},'
                f'"id":{self.frames[key]},"args":{{"function":"{name}","caller":{caller}}}}},\n')
        return self.frames[key]

    def intern_calls(self, frame: FrameType | None) -> int:
        frames: list[FrameType] = []
        while frame and id(frame.f_code) not in self.outermost:
            if frame.f_globals is not globals():
                frames.append(frame)
            frame = frame.f_back
        stack = 0
        while frames:
            frame = frames.pop()
            stack = self.intern(stack, frame.f_code, frame,
                                bool(frames) and frames[-1].f_code.co_name == "__aexit__")
        return stack

    def intern_awaits(self, awaited: Any) -> int:
        stack = 0
        while awaited is not None:
            kind = type(awaited).__name__
            if kind == "coroutine":
                frame, awaited = awaited.cr_frame, awaited.cr_await
            elif kind == "generator":
                frame, awaited = awaited.gi_frame, awaited.gi_yieldfrom
            elif kind == "async_generator":
                frame, awaited = awaited.ag_frame, awaited.ag_await
            elif kind in ("coroutine_wrapper", "async_generator_asend", "async_generator_athrow"):
                import gc  # Nothing else tells what these wrap.
                frame, awaited = None, next(iter(gc.get_referents(awaited)), None)
            else:
                break
            if frame:
                stack = self.intern(stack, frame.f_code, frame)
        return stack

    # Samples

    def start_sampler(self) -> None:
        if self.sampling.acquire(blocking=False):
            self.wants_samples = True
            # The sampler sees only steps that last until it is given the interpreter.
            sys.setswitchinterval(min(sys.getswitchinterval(), NOTABLE_NS / 1e9))
            try:
                _thread.start_new_thread(self.run_sampler, ())
            except RuntimeError:
                self.sampling.release()
                self.wants_samples = False
                self.flush()

    def stop_sampler(self) -> None:
        """Python warns of a fork in a process with threads. The next step starts it again."""
        self.wants_samples = False
        if self.sampling.acquire(timeout=1):
            self.sampling.release()
        self.flush()

    def run_sampler(self) -> None:
        import signal

        try:
            signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            flushed = 0
            while self.wants_samples:
                for ident, thread in self.threads.copy().items():
                    if thread.sampled_until:
                        self.sample(ident, thread)
                if now() - flushed > FLUSH_NS:
                    self.flush()
                    flushed = now()
                sleep(SAMPLE_SECONDS)
        finally:
            self.sampling.release()

    def sample(self, ident: int, thread: ThreadState) -> None:
        since, time = thread.sampled_until, now()
        # A short step is seen only where it lets go of the interpreter, which would blame I/O.
        if time - since < NOTABLE_NS:
            return
        stack = self.intern_calls(sys._current_frames().get(ident))
        if stack and thread.is_blocked():
            stack = self.intern_blocked(stack, thread)
        if stack and since and since == thread.sampled_until:
            thread.sampled_until, thread.sampled_stack = time, stack
            self.add_sample(thread, since, time - since, stack)

    def add_sample(self, thread: ThreadState, time: int, length: int, stack: int) -> None:
        self.lines.append(f'{{"ph":"P",{thread.head},"name":"sample","ts":{time}e-3,'
                          f'"dur":{length}e-3,"args":{{"stack":{stack}}}}},\n')

    def begin_samples(self, thread: ThreadState) -> int:
        if not self.wants_samples:
            self.start_sampler()
        thread.sampled_stack = 0
        thread.sampled_until = time = now()
        return time

    def end_samples(self, thread: ThreadState, function: int) -> int:
        """Steps that the sampler missed count for @function, which was surely on their stack."""
        since, thread.sampled_until = thread.sampled_until, 0
        time = now()
        if since and thread.sampled_stack:
            self.add_sample(thread, since, time - since, thread.sampled_stack)
        elif since and function:
            thread.unsampled += time - since
            if thread.unsampled >= NOTABLE_NS:
                self.add_sample(thread, since, thread.unsampled, function)
                thread.unsampled = 0
        return time

    # Tasks

    def create(self, thread: ThreadState, body: Any, caller: FrameType | None,
               time: int = 0, is_main: bool = False) -> TaskState:
        """@body is a coroutine or anything that can be called."""
        import functools

        while isinstance(body, functools.partial):
            # This is how asyncio.to_thread() wraps its function.
            is_wrapper = getattr(body.func, "__qualname__", "") == "Context.run" and body.args
            body = body.args[0] if is_wrapper else body.func
        code = getattr(body, "cr_code", None) or getattr(body, "__code__", None)
        function = self.intern(0, code, None) if code and type(code).__name__ == "code" else 0
        name = getattr(body, "__qualname__", None)
        parent = thread.task.id if thread.task else thread.origin[0] if thread.origin else 0
        state = TaskState(next(self.task_ids), function)
        state.is_main = is_main
        self.add(thread, "create", time or now(), state.id,
                 f'"name":{self.quote(name if type(name) is str else type(body).__qualname__)},'
                 f'"parent":{parent},"function":{function},"stack":{self.intern_calls(caller)}'
                 + (',"main":true' if is_main else ""))
        return state

    def find_origin(self, thread: ThreadState, caller: FrameType | None) -> Origin:
        if thread.task:
            return (thread.task.id, self.intern_calls(caller), now(), "task")
        return thread.origin or (0, 0, now(), "")

    def wake(self, thread: ThreadState, state: TaskState, origin: Origin) -> None:
        waker, stack, time, kind = origin
        if state.waits_since and not state.is_left_over:
            self.add(thread, "wake", max(time, state.waits_since), state.id,
                     f'"by":{waker},"stack":{stack},"kind":"{kind}"')
            state.waits_since = 0

    def end_step(self, thread: ThreadState, task: Any, state: TaskState, start: int) -> int:
        time = self.end_samples(thread, state.function)
        if not state.has_run:
            state.has_run = True
            name = task.get_name()
            if type(name) is str and not name.startswith("Task-"):
                self.add(thread, "name", start, state.id, f'"name":{self.quote(name)}')
        if state.is_left_over:
            state.is_left_over = False
            if task.cancelled() and time - start < NOTABLE_NS:
                self.held_back.append(f'{{"ph":"i",{thread.head},"name":"end","ts":{time}e-3,'
                                      f'"id":{state.id}}},\n')
                return time
            self.add(thread, "run", start, state.id)
        if task.done():
            self.add(thread, "end", time, state.id)
            if state.is_main:  # A child of multiprocessing exits with no atexit handlers.
                self.flush()
            return time
        stack = self.intern_awaits(task.get_coro())
        if task._fut_waiter is None:
            self.add(thread, "yield", time, state.id, f'"stack":{stack}')
        else:
            state.waits_since = time
            self.add(thread, "wait", time, state.id,
                     f'"stack":{stack},"kind":"{self.kinds.get(stack, "")}"')
        return time

    def begin_step(self, thread: ThreadState, state: TaskState, args: str = "") -> int:
        thread.task = state
        state.waits_since = 0
        time = self.begin_samples(thread)
        if not state.is_left_over:
            self.add(thread, "run", time, state.id, args)
        return time

    def end_callback(self, thread: ThreadState, callback: Any, start: int) -> None:
        """A long callback holds up the loop as a task would, so it becomes one."""
        if now() - start < NOTABLE_NS and not thread.sampled_stack:
            thread.sampled_until = 0
            return
        state = self.create(thread, callback, None, start)
        self.add(thread, "run", start, state.id)
        self.add(thread, "end", self.end_samples(thread, state.function), state.id)


def patch_loop(recorder: Recorder, asyncio: Any) -> None:
    """Every step of a task is a handle, which is scheduled when the task is woken."""
    import weakref

    run_handle = asyncio.Handle._run
    make_handle = asyncio.Handle.__init__
    task_class = asyncio.Task
    origins: weakref.WeakKeyDictionary[Any, Origin] = weakref.WeakKeyDictionary()

    def find_state(callback: Any) -> TaskState | None:
        """The state of the task that @callback resumes, if it does."""
        kind = type(callback).__name__
        if kind == "TaskStepMethWrapper" or (
                kind == "builtin_function_or_method" and callback.__name__ == "task_wakeup"):
            if isinstance(callback.__self__, task_class):
                return getattr(callback.__self__, "_stalactite", None)
        return None

    def __init__(handle: Any, callback: Any, args: Any, loop: Any, context: Any = None) -> None:
        make_handle(handle, callback, args, loop, context)
        if handle._source_traceback:
            del handle._source_traceback[-1]
        state = find_state(callback)
        if recorder.is_stopped or (state and not state.waits_since):
            return
        caller: FrameType | None = sys._getframe(1)
        is_due = False
        while caller and caller.f_code.co_qualname in SCHEDULERS:
            is_due, caller = True, caller.f_back
        if is_due:
            thread = recorder.get_thread()
            origin = recorder.find_origin(thread, caller)
            if state:
                recorder.wake(thread, state, origin)
            else:
                origins[handle] = origin

    def _run(handle: Any) -> None:
        if recorder.is_stopped:
            run_handle(handle)
            return
        thread = recorder.get_thread()
        callback = handle._callback
        state = find_state(callback)
        outer = thread.task, thread.origin
        if state:
            start = recorder.begin_step(thread, state)
        else:
            start = recorder.begin_samples(thread)
            thread.task = None
            if isinstance(handle, asyncio.TimerHandle):
                late = min(max(handle._loop.time() - handle.when(), 0), start / 1e9)
                thread.origin = (0, 0, start - int(late * 1e9), "sleep")
            else:
                # Only the selector's handles are neither timers nor scheduled.
                thread.origin = origins.pop(handle, None) or (0, 0, start, "network")
        try:
            run_handle(handle)
        finally:
            if state:
                recorder.end_step(thread, callback.__self__, state, start)
            else:
                recorder.end_callback(thread, callback, start)
            thread.task, thread.origin = outer

    recorder.outermost |= {id(run_handle.__code__), id(_run.__code__)}
    asyncio.Handle._run = _run
    asyncio.Handle.__init__ = __init__


def patch_tasks(recorder: Recorder, asyncio: Any) -> None:
    """Only a subclass sees an eager task, whose first step runs inside its constructor."""
    base: Any = asyncio.Task
    cancel_all = asyncio.runners._cancel_all_tasks

    def is_main_thread() -> bool:
        return bool(_thread.get_ident() == recorder.threading.main_thread().ident)

    def start_eagerly(task: Any, thread: ThreadState, coro: Any, options: Any) -> None:
        state, parent, was_sampling = task._stalactite, thread.task, thread.sampled_until
        time = recorder.end_samples(thread, parent.function if parent else 0)
        if parent:
            stack = recorder.intern_calls(sys._getframe(2))
            recorder.add(thread, "wait", time, parent.id, f'"stack":{stack},"kind":"task"')
        start = recorder.begin_step(thread, state)
        try:
            base.__init__(task, coro, **options)
            recorder.end_step(thread, task, state, start)
        finally:
            thread.task, thread.sampled_until = parent, 0
            if parent:
                recorder.begin_step(thread, parent, f'"by":{state.id}')
            elif was_sampling:
                recorder.begin_samples(thread)

    class Task(base):  # type: ignore[misc]
        def __init__(self, coro: Any, **options: Any) -> None:
            running = asyncio._get_running_loop()
            loop = options.get("loop") or running
            is_seen = loop is None or isinstance(loop, asyncio.BaseEventLoop)
            if not is_seen and not recorder.has_warned:
                recorder.has_warned = True
                warn(f"The tasks of {type(loop).__module__} are not recorded. "
                     "Run the program with asyncio’s own event loop.")
            if not is_seen or recorder.is_stopped or not asyncio.iscoroutine(coro):
                base.__init__(self, coro, **options)
                return
            thread = recorder.get_thread()
            code = getattr(coro, "cr_code", None)
            is_main = not running and is_main_thread() and not (
                code and os.path.dirname(code.co_filename) == recorder.library)
            if is_main:  # The program goes on, so the tasks that were left over did end.
                recorder.lines.extend(recorder.held_back)
                recorder.held_back.clear()
            self._stalactite = recorder.create(thread, coro, sys._getframe(1), is_main=is_main)
            if options.get("eager_start") and running and loop is running:
                start_eagerly(self, thread, coro, options)
            else:
                base.__init__(self, coro, **options)

        def __del__(self) -> None:
            state = getattr(self, "_stalactite", None)
            if state and state.waits_since and not self.done() and not self._loop.is_closed():
                recorder.add(recorder.get_thread(), "leak", now(), state.id)
            base.__del__(self)

    def _cancel_all_tasks(loop: Any) -> None:
        """asyncio.run() cancels what is left. Those tasks stay waiting, so that leaks show."""
        for task in asyncio.all_tasks(loop) if is_main_thread() else ():
            state = getattr(task, "_stalactite", None)
            if state and state.waits_since:
                state.is_left_over = True
        cancel_all(loop)

    Task.__module__, Task.__qualname__ = base.__module__, base.__qualname__
    recorder.outermost.add(id(start_eagerly.__code__))
    asyncio.Task = asyncio.tasks.Task = Task
    asyncio.runners._cancel_all_tasks = _cancel_all_tasks
    if hasattr(asyncio, "eager_task_factory"):
        asyncio.eager_task_factory = asyncio.create_eager_task_factory(Task)
        asyncio.tasks.eager_task_factory = asyncio.eager_task_factory


def patch_executor(recorder: Recorder, asyncio: Any) -> None:
    """A function that the loop hands to a thread is a task too."""
    from concurrent.futures import ThreadPoolExecutor

    submit = ThreadPoolExecutor.submit
    run_in_executor = asyncio.BaseEventLoop.run_in_executor.__code__

    def run_job(state: TaskState, function: Callable[..., Any], *args: Any) -> Any:
        thread = recorder.get_thread()
        thread.is_worker = True
        recorder.begin_step(thread, state)
        try:
            return function(*args)
        finally:
            time = recorder.end_samples(thread, state.function)
            recorder.add(thread, "end", time, state.id)
            thread.task, thread.origin = None, (state.id, 0, time, "task")

    def submit_job(executor: Any, function: Any, /, *args: Any, **options: Any) -> Any:
        caller = sys._getframe(1)
        # A subclass may send its jobs to another interpreter.
        if (caller.f_code is not run_in_executor or type(executor) is not ThreadPoolExecutor
                or recorder.is_stopped):
            return submit(executor, function, *args, **options)
        state = recorder.create(recorder.get_thread(), function, caller)

        def end_unstarted(done: Any) -> None:
            if done.cancelled():
                recorder.add(recorder.get_thread(), "end", now(), state.id)

        future = submit(executor, run_job, state, function, *args)
        future.add_done_callback(end_unstarted)
        return future

    recorder.outermost.add(id(run_job.__code__))
    setattr(ThreadPoolExecutor, "submit", submit_job)


def record(asyncio: Any) -> None:
    import atexit

    if sys.version_info < (3, 11):
        warn("Recording asyncio’s tasks needs Python 3.11 or later.")
        return
    recorder = Recorder(asyncio)
    patch_loop(recorder, asyncio)
    patch_tasks(recorder, asyncio)
    patch_executor(recorder, asyncio)
    atexit.register(recorder.stop_sampler)
    os.register_at_fork(before=recorder.stop_sampler, after_in_child=recorder.reset)


class AsyncioFinder:
    """Waits for the program to import asyncio."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "asyncio":
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def exec_module(module: Any) -> None:
                execute(module)
                if hasattr(module, "BaseEventLoop") and self in sys.meta_path:
                    sys.meta_path = [other for other in sys.meta_path if other is not self]
                    record(module)

            spec.loader.exec_module = exec_module
        return spec


def import_shadowed() -> None:
    """Runs the sitecustomize that the program would have had."""
    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]
    shim = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, shim)


if FOLDER and "asyncio" in sys.modules:
    record(sys.modules["asyncio"])
elif FOLDER:
    sys.meta_path.insert(0, AsyncioFinder())
import_shadowed()
