/* The tracks that follow from tasks: how many there are over time, and what each actor does. */
#include "base/i18n.h"
#include "base/sort.h"
#include "model/builder-private.h"

#define MOST_LISTED_ACTORS 4
/* A thread with less than one in this many of the samples goes below the other tracks. */
#define QUIET_SHARE 50

/* When a count rises and falls by one, in the trace's time. */
typedef struct
{
  StalNumbers rises;
  StalNumbers falls;
} Steps;

typedef struct
{
  StalActorId id;
  gboolean is_pool;
  gint64 queued_ns;
  Steps queue;
} ActorLoad;

static gint64
peek (const StalNumbers *times, gsize index)
{
  return index < times->len ? times->data[index] : G_MAXINT64;
}

/* Gives @track a value for each moment at which the count differs from before. Clears @steps. */
static void
fill_counter (StalBuilder *self, StalTrackId track, Steps *steps)
{
  gsize n_risen = 0;
  gsize n_fallen = 0;
  gsize last = G_MAXSIZE;

  stal_sort_numbers (&steps->rises, NULL);
  stal_sort_numbers (&steps->falls, NULL);
  for (gint64 time = 0; time != G_MAXINT64;
       time = MIN (peek (&steps->rises, n_risen), peek (&steps->falls, n_fallen)))
    {
      while (peek (&steps->rises, n_risen) == time)
        n_risen++;
      while (peek (&steps->falls, n_fallen) == time)
        n_fallen++;
      if (n_risen - n_fallen != last)
        stal_builder_add_counter_value (self, track, self->covered.start + time,
                                        (double) (n_risen - n_fallen));
      last = n_risen - n_fallen;
    }
  stal_array_clear (&steps->rises);
  stal_array_clear (&steps->falls);
}

static void
add_span (Steps *steps, const StalTaskSpan *span)
{
  stal_array_push (&steps->rises, span->start);
  stal_array_push (&steps->falls, span->end);
}

/* The track is not interned, so that it cannot merge with a file's track of the same name. */
static StalTrackId
add_track (StalBuilder *self, StalTrackId parent, StalTrackKind kind, const char *name)
{
  return stal_builder_add_draft (self,
                                 (StalTrack){ kind, stal_builder_keep (self, name), "", parent,
                                              .process = STAL_NONE, .thread = STAL_NONE });
}

static void
add_counts (StalBuilder *self)
{
  const StalTrace *trace = self->trace;
  StalTrackId group =
      add_track (self, STAL_NONE, STAL_TRACK_GROUP, stal_builder_mark_own (self, N_ ("Tasks")));
  Steps running = { 0 };
  Steps alive = { 0 };
  Steps total = { 0 };

  stal_builder_set_track_rank (self, group, G_MININT64);
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    if (stal_trace_get_phase (trace, span) == STAL_PHASE_RUNNING)
      add_span (&running, span);
  STAL_ARRAY_FOREACH (task, &trace->tasks)
    {
      stal_array_push (&total.rises, task->start);
      stal_array_push (&alive.rises, task->start);
      if (!stal_task_lives_on (task))
        stal_array_push (&alive.falls, task->end);
    }
  fill_counter (self,
                add_track (self, group, STAL_TRACK_TASK_COUNT,
                           stal_builder_mark_own (self, N_ ("Running Tasks"))),
                &running);
  fill_counter (self,
                add_track (self, group, STAL_TRACK_TASK_COUNT,
                           stal_builder_mark_own (self, N_ ("Alive Tasks"))),
                &alive);
  fill_counter (self,
                add_track (self, group, STAL_TRACK_TASK_COUNT,
                           stal_builder_mark_own (self, N_ ("Total Tasks"))),
                &total);
}

static int
compare_runs (gconstpointer a, gconstpointer b, gpointer spans)
{
  const StalTaskSpan *all = spans;

  return stal_task_span_compare (&all[*(const guint32 *) a], &all[*(const guint32 *) b], NULL);
}

static void
order_runs (StalBuilder *self, StalIds *runs)
{
  StalTaskSpan *spans = self->trace->task_spans.data;
  gsize n_kept = 0;

  stal_sort (runs->data, runs->len, sizeof *runs->data, compare_runs, spans);
  STAL_ARRAY_FOREACH (run, runs)
    {
      /* A row of bars needs ends that ascend, and copes with the overlap of a late clock. */
      if (n_kept == 0 || spans[*run].end >= spans[runs->data[n_kept - 1]].end)
        runs->data[n_kept++] = *run;
      else
        stal_diagnostics_count_harmless (
            self->diagnostics,
            _ ("Tasks that ran on an actor while another did are left off its track"),
            STAL_PLACE_NONE, 0);
    }
  runs->len = n_kept;
}

static int
compare_loads (gconstpointer a, gconstpointer b, gpointer data)
{
  const ActorLoad *left = a;
  const ActorLoad *right = b;

  return left->is_pool == right->is_pool ? STAL_COMPARE (right->queued_ns, left->queued_ns)
                                         : STAL_COMPARE (left->is_pool, right->is_pool);
}

/* Returns the load of each actor, the most contended first. Also gives the actors their runs. */
static ActorLoad *
measure_actors (StalBuilder *self)
{
  StalTrace *trace = self->trace;
  ActorLoad *loads = g_new (ActorLoad, trace->actors.len);

  for (StalActorId id = 0; id < trace->actors.len; id++)
    loads[id] = (ActorLoad){ id, trace->actors.data[id].is_pool != FALSE };
  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    {
      if (span->actor == STAL_NONE)
        continue;
      ActorLoad *load = &loads[span->actor];
      /* Instruments calls a task that waits for one of a pool's threads suspended. */
      if (stal_trace_get_phase (trace, span) == STAL_PHASE_READY ||
          (load->is_pool && stal_trace_get_phase (trace, span) == STAL_PHASE_SUSPENDED))
        {
          add_span (&load->queue, span);
          load->queued_ns += span->end - span->start;
        }
      else if (stal_trace_get_phase (trace, span) == STAL_PHASE_RUNNING && !load->is_pool)
        stal_array_push (&trace->actors.data[span->actor].runs, span - trace->task_spans.data);
    }
  STAL_ARRAY_FOREACH (actor, &trace->actors)
    order_runs (self, &actor->runs);
  stal_sort (loads, trace->actors.len, sizeof *loads, compare_loads, NULL);
  return loads;
}

static void
add_actor (StalBuilder *self, StalTrackId group, ActorLoad *load)
{
  StalActor *actor = &self->trace->actors.data[load->id];

  actor->track =
      add_track (self, group, STAL_TRACK_ACTOR,
                 *actor->name ? actor->name : stal_builder_mark_own (self, N_ ("Actor")));
  self->drafts.data[actor->track].track.actor = load->id;
  actor->queued_ns = load->queued_ns;
  fill_counter (self, actor->track, &load->queue);
}

static void
add_actors (StalBuilder *self)
{
  gsize n_actors = self->trace->actors.len;
  g_autofree ActorLoad *loads = measure_actors (self);
  StalTrackId group =
      add_track (self, STAL_NONE, STAL_TRACK_GROUP, stal_builder_mark_own (self, N_ ("Actors")));

  stal_builder_set_track_rank (self, group, G_MININT64 + 1);
  for (gsize i = 0; i < n_actors; i++)
    {
      if (i == MOST_LISTED_ACTORS - 1 && n_actors > MOST_LISTED_ACTORS)
        {
          group = add_track (self, group, STAL_TRACK_GROUP,
                             stal_builder_mark_own (self, N_ ("Other Actors")));
          self->drafts.data[group].track.starts_collapsed = TRUE;
        }
      add_actor (self, group, &loads[i]);
    }
}

/* A runtime starts many threads that hardly run, and those go to the bottom. */
static void
demote_quiet_threads (StalBuilder *self)
{
  const StalTrace *trace = self->trace;
  g_autofree gsize *counts = g_new0 (gsize, trace->threads.len + 1);

  STAL_ARRAY_FOREACH (samples, &trace->samples)
    counts[samples->thread] = MAX (counts[samples->thread], samples->stack.len);
  for (StalThreadId id = 0; id < trace->threads.len; id++)
    if (counts[id] > 0 && counts[id] < trace->n_samples / QUIET_SHARE)
      stal_builder_set_track_rank (self, stal_builder_get_thread_track (self, id), G_MAXINT64);
}

void
stal_builder_add_task_tracks (StalBuilder *self)
{
  if (self->trace->tasks.len == 0 || self->trace->tasks_are_threads)
    return;
  add_counts (self);
  if (self->trace->actors.len > 0)
    add_actors (self);
  demote_quiet_threads (self);
}
