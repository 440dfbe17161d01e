/* Turns each track's edges and loose slices into lanes. Tracks are independent but for their
 * stacks, so large ones are worked on by several cores, which take turns at that step in the
 * tracks' order. The result is the same on any number of cores. */
#include "model/builder-private.h"

#include "base/i18n.h"
#include "base/parallel.h"
#include "model/pyramid.h"

#define N_ROLES (STAL_LANE_CALLS + 1)
/* With smaller tracks, waiting for a turn costs more than the other cores save. */
#define LEAST_EVENTS_PER_TRACK 10000

enum
{
  MISNAMED_END,
  STRAY_END,
  NO_END,
  OVERLAP,
  N_FAULTS
};

typedef struct
{
  StalBuilder *builder;
  const StalIds *drafts; /* by track */
  StalLanes *lanes;      /* by track */
  GCancellable *cancellable;

  GMutex lock;
  GCond turn_passed;
  gsize turn;
} Work;

static void
pair_edges (StalLane *edges, StalLooseSlices *loose, gsize *faults, GCancellable *cancellable)
{
  g_autofree guint32 *order =
      stal_is_sorted (edges->start.data, edges->start.len)
          ? NULL
          : stal_sort_order (edges->start.data, edges->start.len, cancellable);
  StalLane *slices = &loose->columns;
  g_auto (StalIds) open = { 0 };

  for (gsize i = 0; i < edges->start.len && !stal_is_cancelled_at_step (cancellable, i); i++)
    {
      gsize edge = order ? order[i] : i;
      StalArgumentsRef arguments =
          edges->arguments.len ? edges->arguments.data[edge] : STAL_NO_ARGUMENTS;
      if (!(edges->stack.data[edge] & STAL_EDGE_CLOSES))
        {
          stal_array_push (&open, slices->start.len);
          stal_loose_slices_add (loose,
                                 &(StalSlice){ .start = edges->start.data[edge],
                                               .end = STAL_OPEN_END,
                                               .function = edges->stack.data[edge],
                                               .has_depth = TRUE,
                                               .depth = open.len,
                                               .arguments = arguments },
                                 STAL_NONE);
        }
      else if (open.len > 0)
        {
          guint32 slice = open.data[--open.len];
          slices->end.data[slice] = edges->start.data[edge];
          if (edges->stack.data[edge] != STAL_NONE &&
              edges->stack.data[edge] != (slices->stack.data[slice] | STAL_EDGE_CLOSES))
            faults[MISNAMED_END]++;
          if (arguments == STAL_NO_ARGUMENTS)
            continue;
          stal_array_resize (&slices->end_arguments, slices->start.len);
          slices->end_arguments.data[slice] = arguments;
        }
      else
        faults[STRAY_END]++;
    }
  STAL_ARRAY_FOREACH (slice, &open)
    {
      stal_array_resize (&slices->unfinished, slices->start.len);
      slices->unfinished.data[*slice] = TRUE;
    }
  stal_lane_clear (edges);
}

static void
shift_times (StalLane *slices, StalRange covered, gsize *faults)
{
  for (gsize i = 0; i < slices->start.len; i++)
    {
      if (slices->end.data[i] == STAL_OPEN_END)
        {
          slices->end.data[i] = covered.end;
          faults[NO_END]++;
        }
      slices->start.data[i] -= covered.start;
      slices->end.data[i] -= covered.start;
    }
}

static void
report (StalDiagnostics *diagnostics, const gsize *faults)
{
  static const char *const texts[N_FAULTS] = {
    [MISNAMED_END] = N_ ("End events that name another slice closed the innermost open one"),
    [STRAY_END] = N_ ("End events with nothing to end were skipped"),
    [NO_END] = N_ ("Slices that never ended were closed at the end of the trace"),
    [OVERLAP] = N_ ("Slices that overlap others without nesting were put on extra lanes"),
  };

  for (gsize kind = 0; kind < N_FAULTS; kind++)
    {
      const char *text = faults[kind] > 0 ? _ (texts[kind]) : NULL;
      for (gsize n = 0; n < faults[kind]; n++)
        stal_diagnostics_count (diagnostics, text, STAL_PLACE_NONE, 0);
    }
}

static void
finish_track (gsize id, gpointer data)
{
  Work *self = data;
  StalTrace *trace = self->builder->trace;
  StalTrackDraft *draft = &self->builder->drafts.data[self->drafts->data[id]];
  StalNester *nesters[N_ROLES];
  gsize faults[N_FAULTS] = { 0 };

  pair_edges (&draft->edges, &draft->slices[STAL_LANE_CALLS], faults, self->cancellable);
  for (StalLaneRole role = 0; role < N_ROLES; role++)
    {
      StalLane *slices = &draft->slices[role].columns;
      slices->track = id;
      slices->role = role == STAL_LANE_CALLS && draft->track.kind != STAL_TRACK_THREAD
                         ? STAL_LANE_INTERVALS
                         : role;
      shift_times (slices, self->builder->covered, faults);
      nesters[role] = stal_nester_new (&draft->slices[role], self->cancellable);
    }

  g_mutex_lock (&self->lock);
  while (self->turn != id)
    g_cond_wait (&self->turn_passed, &self->lock);
  trace->n_slices += draft->slices[STAL_LANE_CALLS].columns.start.len;
  for (StalLaneRole role = 0; role < N_ROLES; role++)
    faults[OVERLAP] += stal_nester_place (nesters[role], &trace->stacks);
  report (self->builder->diagnostics, faults);
  self->turn++;
  g_cond_broadcast (&self->turn_passed);
  g_mutex_unlock (&self->lock);

  for (StalLaneRole role = 0; role < N_ROLES; role++)
    stal_nester_finish (nesters[role], &self->lanes[id]);
  /* Lanes that were stopped have columns of different lengths. */
  STAL_ARRAY_FOREACH (lane, &self->lanes[id])
    if (!g_cancellable_is_cancelled (self->cancellable))
      lane->pyramid = stal_pyramid_new (lane, self->cancellable);
}

static gboolean
has_large_tracks (const StalBuilder *self, const StalIds *drafts)
{
  gsize n_events = 0;

  STAL_ARRAY_FOREACH (id, drafts)
    n_events += stal_track_draft_count_events (&self->drafts.data[*id]);
  return n_events > drafts->len * LEAST_EVENTS_PER_TRACK;
}

void
stal_builder_finish_lanes (StalBuilder *self, const StalIds *drafts, GCancellable *cancellable)
{
  StalTrace *trace = self->trace;
  g_autofree StalLanes *lanes = g_new0 (StalLanes, drafts->len + 1);
  Work work = { self, drafts, lanes, cancellable };

  g_mutex_init (&work.lock);
  g_cond_init (&work.turn_passed);
  stal_parallel_run (drafts->len, has_large_tracks (self, drafts), finish_track, &work,
                     cancellable);
  g_mutex_clear (&work.lock);
  g_cond_clear (&work.turn_passed);

  for (StalTrackId id = 0; id < drafts->len; id++)
    {
      trace->tracks.data[id].first_lane = trace->lanes.len;
      STAL_ARRAY_FOREACH (lane, &lanes[id])
        stal_array_push (&trace->lanes, *lane);
      trace->tracks.data[id].end_lane = trace->lanes.len;
      stal_array_clear (&lanes[id]);
    }
}
