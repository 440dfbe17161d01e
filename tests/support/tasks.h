/* Traces of async tasks for tests and benchmarks. */
#pragma once

#include "model/trace.h"

/* A line for each task: its number, its function, then properties and spans, in nanoseconds.
 *
 *   1 main Running:0-10,thread=7 Waiting:10-50,awaits=2,waker=2,reason=chan_receive,stack=main;wait
 *   2 parse parent=1 site=main;spawn Enqueued:5-20,actor=Cache Running:20-50,actor=Cache ended
 *
 * Of a task: parent=N, awaiter=N or same-thread=N (inferred parents), site=STACK, thread=TID (of
 * its creation), name=TEXT, pid=N (1 by default), predates, ended, is-main.
 * Of a span: thread=TID, actor=NAME, pool=NAME, awaits=N, waker=N, stack=STACK, resumes=FUNCTION,
 * reason=TEXT, waker-stack=STACK, inferred (its waker), measured (it is a sample of waiting too).
 * In a text, "_" stands for a space. A frame such as parse@12 is at that line of a.c, and +parse@12
 * is inlined. The functions rt.lock, rt.send, rt.receive, rt.collect, rt.join, rt.read, rt.sleep,
 * rt.condition, rt.socket (a poller) and rt.fetch (a request) are a runtime's, and wait for what
 * they say; rt.allocate is its allocator. Other lines are samples of CPU time, a nanosecond apart,
 * facts about functions, and intervals, which are unfinished if they have no end:
 *
 *   sample main;parse 30 thread=7 count=5
 *   function parse start=10 library
 *   interval GET 10-50 task=2 source=Requests
 *
 * The states Creating, Running, Syscall, Runnable, Enqueued, Waiting, Continuation and Suspended
 * have their phases, and any other is STAL_PHASE_OTHER. Time starts at 0, and tasks get their ids
 * in the order of their lines. */
const StalTrace *stal_test_build_tasks (const char *text);

/* A forest of @n_tasks, numbered from 1, with @n_spans spans in all (at least one each), 8 threads,
 * 4 actors and 50 functions. Some parents have many children. The same for the same @seed. */
const StalTrace *stal_test_generate_tasks (guint32 n_tasks, guint32 n_spans, guint32 seed);
