#include "model/builder-private.h"

#include "base/i18n.h"
#include "base/sort.h"

StalProcessId
stal_builder_intern_process (StalBuilder *self, gint64 pid)
{
  StalProcessId id = stal_int_map_get (&self->processes_by_pid, pid);

  if (id == STAL_NONE)
    {
      id = self->trace->processes.len;
      stal_array_push (&self->trace->processes,
                       (StalProcess){ .pid = pid, .name = "", .track = STAL_NONE });
      stal_array_push (&self->threads_by_tid, (StalIntMap){ 0 });
      stal_int_map_set (&self->processes_by_pid, pid, id);
    }
  return id;
}

void
stal_builder_set_process_name (StalBuilder *self, StalProcessId process, StalStringId name)
{
  self->trace->processes.data[process].name = stal_builder_text (self, name);
}

StalThreadId
stal_builder_intern_thread (StalBuilder *self, StalProcessId process, gint64 tid)
{
  StalIntMap *threads = &self->threads_by_tid.data[process];
  StalThreadId id = stal_int_map_get (threads, tid);

  if (id == STAL_NONE)
    {
      id = self->trace->threads.len;
      stal_array_push (
          &self->trace->threads,
          (StalThread){ .tid = tid, .name = "", .process = process, .track = STAL_NONE });
      stal_int_map_set (threads, tid, id);
    }
  return id;
}

void
stal_builder_set_thread_name (StalBuilder *self, StalThreadId thread, StalStringId name)
{
  self->trace->threads.data[thread].name = stal_builder_text (self, name);
}

static const char *
describe_number (StalBuilder *self, const char *kind, gint64 number)
{
  if (number == STAL_NO_NUMBER)
    return "";
  g_autofree char *text = g_strdup_printf ("%s %" G_GINT64_FORMAT, kind, number);
  return stal_builder_keep (self, text);
}

typedef struct
{
  const StalTrace *trace;
  const gsize *process_activity;
} Ordering;

/* The busiest process first; inside it by thread number, which puts the main thread on top. */
static int
compare_threads (gconstpointer a, gconstpointer b, gpointer data)
{
  const Ordering *ordering = data;
  const StalThread *left = &ordering->trace->threads.data[*(const StalThreadId *) a];
  const StalThread *right = &ordering->trace->threads.data[*(const StalThreadId *) b];

  if (left->process == right->process)
    return STAL_COMPARE (left->tid, right->tid);
  int order = STAL_COMPARE (ordering->process_activity[right->process],
                            ordering->process_activity[left->process]);
  return order ? order : STAL_COMPARE (left->process, right->process);
}

static void
add_thread_track (StalBuilder *self, StalThreadId id)
{
  StalTrace *trace = self->trace;
  StalThread *thread = &trace->threads.data[id];
  StalProcess *process = &trace->processes.data[thread->process];

  if (process->track == STAL_NONE)
    {
      process->track = trace->tracks.len;
      stal_array_push (&trace->tracks, (StalTrack){
                                           .kind = STAL_TRACK_PROCESS,
                                           .name = *process->name ? process->name : _ ("Process"),
                                           .detail = describe_number (self, "pid", process->pid),
                                           .parent = STAL_NONE,
                                           .process = thread->process,
                                           .thread = STAL_NONE,
                                       });
    }
  thread->track = trace->tracks.len;
  stal_array_push (&trace->tracks, (StalTrack){
                                       .kind = STAL_TRACK_THREAD,
                                       .name = *thread->name ? thread->name : _ ("Thread"),
                                       .detail = describe_number (self, "tid", thread->tid),
                                       .parent = process->track,
                                       .subtree_end = thread->track + 1,
                                       .depth = 1,
                                       .process = thread->process,
                                       .thread = id,
                                   });
  trace->tracks.data[process->track].subtree_end = trace->tracks.len;
}

void
stal_builder_finish_tracks (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  g_autofree gsize *process_activity = g_new0 (gsize, trace->processes.len + 1);
  g_autofree gboolean *active = g_new0 (gboolean, trace->threads.len + 1);
  g_auto (StalIds) threads = { 0 };

  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      process_activity[trace->threads.data[samples->thread].process] += samples->stack.len;
      active[samples->thread] = TRUE;
    }
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    if (active[id])
      stal_array_push (&threads, id);
  g_qsort_with_data (threads.data, (int) threads.len, sizeof (StalThreadId), compare_threads,
                     &(Ordering){ trace, process_activity });
  STAL_ARRAY_FOREACH (thread, &threads)
    add_thread_track (self, *thread);
}
