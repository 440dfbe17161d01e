/* Collects processes, threads and tracks. */
#include "base/i18n.h"
#include "base/sort.h"
#include "model/builder-private.h"

/* Fewer sampled processes or idle threads than this are easier to read without a group. */
#define LEAST_GATHERED 3
/* A thread is idle if it did less than this share of what the busiest of its process did. */
#define IDLE_SHARE 0.02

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
      stal_array_push (&self->trace->threads, (StalThread){ .tid = tid,
                                                            .name = "",
                                                            .recorded_name = "",
                                                            .process = process,
                                                            .track = STAL_NONE,
                                                            .task = STAL_NONE });
      stal_int_map_set (threads, tid, id);
    }
  return id;
}

void
stal_builder_set_thread_name (StalBuilder *self, StalThreadId thread, StalStringId name)
{
  self->trace->threads.data[thread].name = stal_builder_text (self, name);
}

void
stal_builder_set_recorded_thread_name (StalBuilder *self, StalThreadId thread, StalStringId name)
{
  self->trace->threads.data[thread].recorded_name = stal_builder_text (self, name);
}

/* Tracks are drafts, in the order they were asked for, until the end puts them in the order shown.
 */

StalTrackId
stal_builder_add_draft (StalBuilder *self, StalTrack track)
{
  track.counter.unit = STAL_UNIT_COUNT;
  if (track.parent != STAL_NONE)
    {
      const StalTrack *parent = &self->drafts.data[track.parent].track;
      track.depth = parent->depth + 1;
      track.process = track.process == STAL_NONE ? parent->process : track.process;
    }
  g_assert (self->drafts.data || self->drafts.capacity == 0);
  stal_array_push (&self->drafts, (StalTrackDraft){ .track = track, .id = STAL_NONE });
  return self->drafts.len - 1;
}

StalTrackId
stal_builder_get_process_track (StalBuilder *self, StalProcessId process)
{
  StalTrackId *track = &self->trace->processes.data[process].track;

  if (*track == STAL_NONE)
    *track = stal_builder_add_draft (self, (StalTrack){ STAL_TRACK_PROCESS, .parent = STAL_NONE,
                                                        .process = process, .thread = STAL_NONE });
  return *track;
}

StalTrackId
stal_builder_get_thread_track (StalBuilder *self, StalThreadId id)
{
  StalThread *thread = &self->trace->threads.data[id];

  if (thread->track == STAL_NONE)
    thread->track = stal_builder_add_draft (
        self, (StalTrack){ STAL_TRACK_THREAD,
                           .parent = stal_builder_get_process_track (self, thread->process),
                           .process = thread->process, .thread = id });
  return thread->track;
}

StalTrackId
stal_builder_intern_track (StalBuilder *self, StalTrackId parent, StalTrackKind kind,
                           StalStringId name)
{
  StalIntMap *tracks = &self->tracks_by_name[kind];
  guint64 key = stal_pair (parent, stal_builder_get_key (self, name));
  StalTrackId id = stal_int_map_get (tracks, key);

  if (id == STAL_NONE)
    {
      id = stal_builder_add_draft (self,
                                   (StalTrack){ kind, stal_builder_text (self, name), "", parent,
                                                .process = STAL_NONE, .thread = STAL_NONE });
      stal_int_map_set (tracks, key, id);
    }
  return id;
}

void
stal_builder_set_track_detail (StalBuilder *self, StalTrackId track, const char *detail)
{
  self->drafts.data[track].track.detail = stal_builder_keep (self, detail);
}

void
stal_builder_set_track_rank (StalBuilder *self, StalTrackId track, gint64 rank)
{
  self->drafts.data[track].rank = rank;
}

void
stal_builder_collapse_track (StalBuilder *self, StalTrackId track)
{
  self->drafts.data[track].track.starts_collapsed = TRUE;
}

void
stal_builder_set_counter_unit (StalBuilder *self, StalTrackId track, StalUnit unit)
{
  self->drafts.data[track].track.counter.unit = unit;
}

void
stal_track_draft_clear (StalTrackDraft *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->slices); i++)
    {
      stal_lane_clear (&self->slices[i].columns);
      stal_array_clear (&self->slices[i].depth);
    }
  stal_lane_clear (&self->edges);
  stal_array_clear (&self->track.counter.time);
  stal_array_clear (&self->track.counter.value);
}

gsize
stal_track_draft_count_events (const StalTrackDraft *self)
{
  gsize count = self->edges.start.len + self->track.counter.time.len + self->n_vsyncs;

  for (gsize i = 0; i < G_N_ELEMENTS (self->slices); i++)
    count += self->slices[i].columns.start.len;
  return count;
}

gboolean
stal_builder_is_empty (const StalBuilder *self)
{
  STAL_ARRAY_FOREACH (draft, &self->drafts)
    if (stal_track_draft_count_events (draft) > 0)
      return FALSE;
  return self->trace->n_samples == 0 && self->trace->task_spans.len == 0 &&
         !self->trace->raw_tables;
}

/* A track with no events in it or below it is left out. */
static void
count_events (StalBuilder *self)
{
  STAL_ARRAY_FOREACH (samples, &self->trace->samples)
    {
      StalTrackId track = stal_builder_get_thread_track (self, samples->thread);
      self->drafts.data[track].n_events += samples->stack.len;
      self->drafts.data[track].track.has_samples =
          self->drafts.data[self->drafts.data[track].track.parent].track.has_samples = TRUE;
    }
  for (gsize id = self->drafts.len; id-- > 0;)
    {
      StalTrackDraft *draft = &self->drafts.data[id];
      draft->n_events += stal_track_draft_count_events (draft);
      draft->track.in_pipeline |=
          draft->n_vsyncs > 0 || draft->slices[STAL_LANE_CALLS].columns.part.len > 0;
      if (draft->track.parent == STAL_NONE)
        continue;
      self->drafts.data[draft->track.parent].n_events += draft->n_events;
      self->drafts.data[draft->track.parent].track.in_pipeline |= draft->track.in_pipeline;
    }
}

/* Groups that gather processes or threads. They are added last, so that importers know nothing of
 * them. */

static StalTrackId
add_gathering (StalBuilder *self, StalTrackId parent, const char *name, gint64 rank)
{
  StalTrackId id = stal_builder_add_draft (
      self, (StalTrack){ STAL_TRACK_GROUP, name, "", parent, .process = STAL_NONE,
                         .thread = STAL_NONE, .starts_collapsed = parent != STAL_NONE });

  self->drafts.data[id].rank = rank;
  return id;
}

static void
gather (StalBuilder *self, StalTrackId group, StalTrackId member)
{
  self->drafts.data[member].track.parent = group;
  self->drafts.data[group].n_events += self->drafts.data[member].n_events;
  self->drafts.data[group].track.has_samples |= self->drafts.data[member].track.has_samples;
}

/* How long a thread ran or was in calls, where a nested call counts again. */
static double
sum_busy_time (const StalBuilder *self, const StalTrackDraft *draft)
{
  const StalLane *calls = &draft->slices[STAL_LANE_CALLS].columns;
  const StalLane *states = &draft->slices[STAL_LANE_STATES].columns;
  double sum = 0;

  for (gsize i = 0; i < calls->start.len; i++)
    sum += MAX (
        (double) MIN (calls->end.data[i], self->covered.end) - (double) calls->start.data[i], 0);
  for (gsize i = 0; i < states->start.len; i++)
    if (g_str_equal (stal_trace_get_function (self->trace, states->stack.data[i])->name, "Running"))
      sum += MAX ((double) MIN (states->end.data[i], self->covered.end) -
                      (double) states->start.data[i],
                  0);
  return sum;
}

/* The work of a thread in one measure, or in its busy time if that is STAL_NONE. */
typedef struct
{
  StalThreadId thread;
  StalMeasureId measure;
  double amount;
} Work;

/* With each call's time on the CPU, a thread that only waits in its calls is known to be idle. */
static gboolean
knows_cpu_of_calls (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (measure, &trace->measures)
    if (measure->kind == STAL_MEASURE_LISTED && measure->meaning == STAL_MEANS_CPU_TIME)
      return TRUE;
  return FALSE;
}

/* For each thread, its greatest share of the busiest sibling's work; -1 if nothing measures it. */
static double *
dup_work_shares (const StalBuilder *self)
{
  const StalTrace *trace = self->trace;
  double *shares = g_new (double, trace->threads.len + 1);
  STAL_ARRAY (Work) works = { 0 };
  g_auto (StalIntMap) busiest = { 0 };
  gboolean is_cpu_known = knows_cpu_of_calls (trace);

  for (StalThreadId id = 0; id < trace->threads.len; id++)
    {
      StalTrackId track = trace->threads.data[id].track;
      shares[id] = is_cpu_known && track != STAL_NONE ? 0 : -1;
      if (!is_cpu_known && track != STAL_NONE &&
          (self->drafts.data[track].slices[STAL_LANE_CALLS].columns.start.len > 0 ||
           self->drafts.data[track].slices[STAL_LANE_STATES].columns.start.len > 0))
        stal_array_push (&works,
                         (Work){ id, STAL_NONE, sum_busy_time (self, &self->drafts.data[track]) });
    }
  STAL_ARRAY_FOREACH (samples, &trace->samples)
    {
      Work work = { samples->thread, samples->measure };
      if (trace->measures.data[samples->measure].kind == STAL_MEASURE_WAIT)
        continue;
      STAL_ARRAY_FOREACH (weight, &samples->weight)
        work.amount += (double) ABS (*weight);
      stal_array_push (&works, work);
    }
  STAL_ARRAY_FOREACH (work, &works)
    {
      guint64 key = stal_pair (trace->threads.data[work->thread].process, work->measure);
      guint32 other = stal_int_map_get (&busiest, key);
      if (other == STAL_NONE || work->amount > works.data[other].amount)
        stal_int_map_set (&busiest, key, work - works.data);
    }
  STAL_ARRAY_FOREACH (work, &works)
    {
      guint64 key = stal_pair (trace->threads.data[work->thread].process, work->measure);
      double most = works.data[stal_int_map_get (&busiest, key)].amount;
      if (most > 0)
        shares[work->thread] = MAX (shares[work->thread], work->amount / most);
    }
  stal_array_clear (&works);
  return shares;
}

/* A main thread always shows. So does one with calls whose lengths are not known yet. */
static gboolean
may_be_folded (const StalBuilder *self, const StalThread *thread)
{
  const StalTrackDraft *draft = &self->drafts.data[thread->track];

  return thread->tid != STAL_NO_NUMBER &&
         thread->tid != self->trace->processes.data[thread->process].pid &&
         !g_str_equal (thread->name, "Main Thread") && !draft->track.in_pipeline &&
         (draft->edges.start.len == 0 || knows_cpu_of_calls (self->trace));
}

static void
gather_idle_threads (StalBuilder *self)
{
  const StalTrace *trace = self->trace;
  g_autofree double *shares = dup_work_shares (self);
  g_autofree StalIds *idle = g_new0 (StalIds, trace->processes.len + 1);

  for (StalThreadId id = 0; id < trace->threads.len; id++)
    if (shares[id] >= 0 && shares[id] < IDLE_SHARE &&
        may_be_folded (self, &trace->threads.data[id]))
      stal_array_push (&idle[trace->threads.data[id].process], trace->threads.data[id].track);
  for (StalProcessId id = 0; id < trace->processes.len; id++)
    {
      if (idle[id].len >= LEAST_GATHERED)
        {
          StalTrackId group =
              add_gathering (self, trace->processes.data[id].track,
                             stal_builder_mark_own (self, N_ ("Mostly Idle")), G_MAXINT64);
          STAL_ARRAY_FOREACH (track, &idle[id])
            gather (self, group, *track);
        }
      stal_array_clear (&idle[id]);
    }
}

/* For each process, whether it has more than the samples and states that a closed group sums up. */
static guint8 *
dup_eventful_processes (const StalBuilder *self)
{
  guint8 *eventful = g_malloc0 (self->trace->processes.len + 1);

  STAL_ARRAY_FOREACH (draft, &self->drafts)
    if (draft->track.process != STAL_NONE &&
        (draft->slices[STAL_LANE_CALLS].columns.start.len > 0 || draft->edges.start.len > 0 ||
         (draft->track.kind == STAL_TRACK_EVENTS && draft->n_events > 0)))
      eventful[draft->track.process] = TRUE;
  return eventful;
}

static void
free_ids (gpointer ids)
{
  stal_array_clear ((StalIds *) ids);
  g_free (ids);
}

/* Moves the processes of @total that run the same command into a group for each command. */
static void
gather_commands (StalBuilder *self, StalTrackId total, gsize n_processes)
{
  g_autofree guint8 *eventful = dup_eventful_processes (self);
  g_autoptr (GHashTable) commands = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_ids);

  STAL_ARRAY_FOREACH (process, &self->trace->processes)
    {
      if (process->track == STAL_NONE || !self->drafts.data[process->track].track.has_samples ||
          !*process->name || eventful[process - self->trace->processes.data])
        continue;
      if (!g_hash_table_contains (commands, process->name))
        g_hash_table_insert (commands, (gpointer) process->name, g_new0 (StalIds, 1));
      StalIds *tracks = g_hash_table_lookup (commands, process->name);
      stal_array_push (tracks, process->track);
    }
  STAL_ARRAY_FOREACH (process, &self->trace->processes)
    {
      const StalIds *tracks = g_hash_table_lookup (commands, process->name);
      if (!tracks || tracks->data[0] != process->track || tracks->len == 1 ||
          tracks->len == n_processes)
        continue;
      StalTrackId group =
          add_gathering (self, total, process->name, self->drafts.data[process->track].rank);
      STAL_ARRAY_FOREACH (track, tracks)
        gather (self, group, *track);
    }
}

/* A pipeline places its processes among its other tracks, so they stay where they are. */
static void
gather_processes (StalBuilder *self)
{
  g_auto (StalIds) tracks = { 0 };
  gsize n_sampled = 0;

  STAL_ARRAY_FOREACH (process, &self->trace->processes)
    {
      if (process->track == STAL_NONE || self->drafts.data[process->track].n_events == 0)
        continue;
      if (self->drafts.data[process->track].track.in_pipeline)
        return;
      n_sampled += self->drafts.data[process->track].track.has_samples;
      stal_array_push (&tracks, process->track);
    }
  if (n_sampled < LEAST_GATHERED)
    return;
  StalTrackId total =
      add_gathering (self, STAL_NONE, stal_builder_mark_own (self, N_ ("All Processes")), 0);
  STAL_ARRAY_FOREACH (track, &tracks)
    gather (self, total, *track);
  gather_commands (self, total, tracks.len);
}

static gboolean
stands_for_processes (const StalTrack *track)
{
  return track->kind == STAL_TRACK_PROCESS ||
         (track->kind == STAL_TRACK_GROUP && track->has_samples && track->process == STAL_NONE);
}

/* Siblings go by rank. Then come the tracks of the whole trace, and the busiest process; inside a
 * process the threads by number, which puts the main thread on top, and the rest as they were
 * added. */
static int
compare_siblings (gconstpointer a, gconstpointer b, gpointer data)
{
  const StalBuilder *self = data;
  const StalTrackDraft *left = &self->drafts.data[*(const StalTrackId *) a];
  const StalTrackDraft *right = &self->drafts.data[*(const StalTrackId *) b];
  int order = STAL_COMPARE (left->rank, right->rank);

  if (order == 0)
    order =
        STAL_COMPARE (stands_for_processes (&left->track), stands_for_processes (&right->track));
  if (order == 0)
    order = STAL_COMPARE (right->track.kind == STAL_TRACK_THREAD,
                          left->track.kind == STAL_TRACK_THREAD);
  if (order == 0 && stands_for_processes (&left->track))
    return STAL_COMPARE (right->n_events, left->n_events);
  if (order == 0 && left->track.kind == STAL_TRACK_THREAD)
    return STAL_COMPARE (self->trace->threads.data[left->track.thread].tid,
                         self->trace->threads.data[right->track.thread].tid);
  return order;
}

static void
name_after_owner (StalBuilder *self, StalTrack *track, const char *name, const char *kind,
                  gint64 number)
{
  g_autofree char *detail = g_strdup_printf ("%s %" G_GINT64_FORMAT, kind, number);

  track->name = name;
  if (!track->detail)
    track->detail = number == STAL_NO_NUMBER ? "" : stal_builder_keep (self, detail);
}

static void
add_track (StalBuilder *self, StalTrackDraft *draft)
{
  StalTrace *trace = self->trace;
  StalTrack track = draft->track;

  draft->id = trace->tracks.len;
  draft->track.counter = (StalCounter){ 0 };
  if (track.kind == STAL_TRACK_PROCESS)
    {
      const StalProcess *process = &trace->processes.data[track.process];
      name_after_owner (self, &track,
                        *process->name ? process->name
                                       : stal_builder_mark_own (self, N_ ("Process")),
                        "pid", process->pid);
    }
  else if (track.kind == STAL_TRACK_THREAD)
    {
      const StalThread *thread = &trace->threads.data[track.thread];
      name_after_owner (self, &track,
                        *thread->name ? thread->name : stal_builder_mark_own (self, N_ ("Thread")),
                        "tid", thread->tid);
    }
  if (track.parent != STAL_NONE)
    {
      track.parent = self->drafts.data[track.parent].id;
      track.depth = trace->tracks.data[track.parent].depth + 1;
    }
  stal_array_push (&trace->tracks, track);
  for (StalTrackId id = draft->id; id != STAL_NONE; id = trace->tracks.data[id].parent)
    trace->tracks.data[id].subtree_end = trace->tracks.len;
}

/* The drafts to keep, depth first. */
static StalIds
order_drafts (StalBuilder *self)
{
  gsize root = self->drafts.len;
  g_autofree StalIds *children = g_new0 (StalIds, root + 1);
  g_auto (StalIds) pending = { 0 };
  StalIds order = { 0 };

  for (StalTrackId id = 0; id < root; id++)
    if (self->drafts.data[id].n_events > 0)
      stal_array_push (&children[MIN (self->drafts.data[id].track.parent, root)], id);
  stal_array_push (&pending, root);
  while (pending.len > 0)
    {
      StalTrackId id = pending.data[--pending.len];
      if (id != root)
        stal_array_push (&order, id);
      stal_sort (children[id].data, children[id].len, sizeof (StalTrackId), compare_siblings, self);
      while (children[id].len > 0)
        stal_array_push (&pending, children[id].data[--children[id].len]);
      stal_array_clear (&children[id]);
    }
  return order;
}

void
stal_builder_finish_tracks (StalBuilder *self, GCancellable *cancellable)
{
  StalTrace *trace = self->trace;

  count_events (self);
  gather_idle_threads (self);
  gather_processes (self);
  g_auto (StalIds) order = order_drafts (self);
  STAL_ARRAY_FOREACH (id, &order)
    {
      StalTrackDraft *draft = &self->drafts.data[*id];
      if (g_cancellable_is_cancelled (cancellable))
        return;
      add_track (self, draft);
      stal_builder_finish_counter (self, &trace->tracks.data[draft->id].counter, cancellable);
    }
  stal_builder_finish_lanes (self, &order, cancellable);
  STAL_ARRAY_FOREACH (process, &trace->processes)
    if (process->track != STAL_NONE)
      process->track = self->drafts.data[process->track].id;
  STAL_ARRAY_FOREACH (thread, &trace->threads)
    if (thread->track != STAL_NONE)
      thread->track = self->drafts.data[thread->track].id;
  STAL_ARRAY_FOREACH (actor, &trace->actors)
    if (actor->track != STAL_NONE)
      actor->track = self->drafts.data[actor->track].id;
}
