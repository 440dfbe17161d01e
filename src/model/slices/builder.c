/* Collects slices, and sorts them into lanes. */
#include "base/i18n.h"
#include "base/parallel.h"
#include "model/builder-private.h"
#include "model/slices/slices.h"

static StalLooseSlices *
get_loose (StalBuilder *self, StalTrackId track, StalLaneRole role)
{
  return &self->drafts.data[track].slices[role == STAL_LANE_INTERVALS ? STAL_LANE_CALLS : role];
}

static void
add_loose (StalLooseSlices *loose, const StalSlice *slice, guint32 part)
{
  StalLane *columns = &loose->columns;
  gsize row = columns->start.len;

  stal_array_push (&columns->start, slice->start);
  stal_array_push (&columns->end, slice->unfinished ? STAL_OPEN_END : slice->end);
  stal_array_push (&columns->stack, slice->function);
  stal_push_optional (&loose->depth, row, slice->has_depth ? slice->depth : STAL_DEPTH_UNKNOWN,
                      STAL_DEPTH_UNKNOWN);
  stal_push_optional (&columns->arguments, row, slice->arguments, STAL_NO_ARGUMENTS);
  stal_push_optional (&columns->end_arguments, row, slice->end_arguments, STAL_NO_ARGUMENTS);
  stal_push_optional (&columns->instructions, row, slice->instructions, 0);
  stal_push_optional (&columns->cycles, row, slice->cycles, 0);
  stal_push_optional (&columns->core, row, slice->core, STAL_CORE_UNKNOWN);
  stal_push_optional (&columns->task, row, slice->owner, 0);
  stal_push_optional (&columns->request, row, slice->request, 0);
  stal_push_optional (&columns->part, row, part, STAL_NONE);
  stal_push_optional (&columns->unfinished, row, slice->unfinished != FALSE, FALSE);
}

static gboolean
accept_slice (StalBuilder *self, const StalSlice *slice)
{
  if ((!slice->unfinished && slice->end < slice->start) || slice->instructions < 0 ||
      slice->cycles < 0)
    {
      stal_diagnostics_count (self->diagnostics,
                              _ ("Slices with a negative length or count were skipped"),
                              STAL_PLACE_NONE, 0);
      return FALSE;
    }
  return stal_builder_accept_time (self, slice->start) &&
         (slice->unfinished || stal_builder_accept_time (self, slice->end));
}

gboolean
stal_builder_add_part_slice (StalBuilder *self, StalTrackId track, const StalSlice *slice,
                             guint32 part)
{
  if (!accept_slice (self, slice))
    return FALSE;
  add_loose (get_loose (self, track, STAL_LANE_CALLS), slice, part);
  return TRUE;
}

void
stal_builder_add_slice (StalBuilder *self, StalTrackId track, const StalSlice *slice)
{
  stal_builder_add_part_slice (self, track, slice, STAL_NONE);
}

void
stal_builder_set_slack (StalBuilder *self, StalTrackId track, gint64 slack)
{
  get_loose (self, track, STAL_LANE_CALLS)->slack = slack;
}

void
stal_builder_add_owned_instant (StalBuilder *self, StalTrackId track, StalSlice instant)
{
  instant.end = instant.start;
  if (accept_slice (self, &instant))
    add_loose (get_loose (self, track, STAL_LANE_INSTANTS), &instant, STAL_NONE);
}

void
stal_builder_add_instant (StalBuilder *self, StalTrackId track, gint64 time, StalFunctionId name,
                          StalArgumentsRef arguments)
{
  stal_builder_add_owned_instant (self, track,
                                  (StalSlice){ time, .function = name, .arguments = arguments });
}

void
stal_builder_add_state (StalBuilder *self, StalTrackId track, const StalSlice *state)
{
  if (accept_slice (self, state))
    add_loose (get_loose (self, track, STAL_LANE_STATES), state, STAL_NONE);
}

void
stal_builder_add_edge (StalBuilder *self, StalTrackId track, gint64 time, StalFunctionId opened,
                       StalArgumentsRef arguments)
{
  StalLane *edges = &self->drafts.data[track].edges;

  if (!stal_builder_accept_time (self, time))
    return;
  stal_push_optional (&edges->arguments, edges->start.len, arguments, STAL_NO_ARGUMENTS);
  stal_array_push (&edges->start, time);
  stal_array_push (&edges->stack, opened);
}

void
stal_builder_add_named_end (StalBuilder *self, StalTrackId track, gint64 time, StalFunctionId name,
                            StalArgumentsRef arguments)
{
  stal_builder_add_edge (self, track, time, name | STAL_EDGE_CLOSES, arguments);
}

/* FALSE if the sum does not fit. */
static gboolean
sum_lane (const StalLane *lane, StalMeasureSource source, gint64 *total)
{
  const StalNumbers *counts = source == STAL_SOURCE_CYCLES ? &lane->cycles : &lane->instructions;

  if (source == STAL_SOURCE_SLICE_TIME)
    {
      for (gsize i = 0; i < lane->start.len; i++)
        if (__builtin_add_overflow (*total, lane->end.data[i] - lane->start.data[i], total))
          return FALSE;
    }
  else
    STAL_ARRAY_FOREACH (count, counts)
      if (__builtin_add_overflow (*total, *count, total))
        return FALSE;
  return TRUE;
}

static void
add_measure (StalBuilder *self, StalMeasure measure)
{
  gint64 nested = 0; /* only to see that sums over all depths fit too */

  STAL_ARRAY_FOREACH (lane, &self->trace->lanes)
    {
      if (lane->role != STAL_LANE_CALLS)
        continue;
      measure.n_samples += lane->start.len;
      if (!sum_lane (lane, measure.source, &nested))
        {
          stal_diagnostics_warn (self->diagnostics,
                                 _ ("The calls’ %s is too large to add up, and is left out."),
                                 measure.name);
          return;
        }
      if (lane->depth == 0 || measure.source != STAL_SOURCE_SLICE_TIME)
        sum_lane (lane, measure.source, &measure.total);
    }
  if (measure.n_samples == 0 || (measure.total == 0 && measure.source != STAL_SOURCE_SLICE_TIME))
    return;
  g_autofree char *name = g_strconcat (
      stal_trace_find_measure (self->trace, measure.name) == STAL_NONE ? "" : "traced-",
      measure.name, NULL);
  measure.name = stal_builder_keep (self, name);
  if (self->prefers_slice_time && measure.source == STAL_SOURCE_SLICE_TIME)
    self->trace->default_measure = self->trace->measures.len;
  stal_array_push (&self->trace->measures, measure);
}

void
stal_builder_prefer_slice_time (StalBuilder *self)
{
  self->prefers_slice_time = TRUE;
}

void
stal_builder_add_slice_measures (StalBuilder *self)
{
  add_measure (self, (StalMeasure){ "slice-time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_SLICE_TIME, 1,
                                    .source = STAL_SOURCE_SLICE_TIME });
  add_measure (self, (StalMeasure){ "instructions", STAL_UNIT_COUNT, STAL_MEASURE_EVENT, 1,
                                    .source = STAL_SOURCE_INSTRUCTIONS,
                                    .meaning = STAL_MEANS_INSTRUCTIONS });
  add_measure (self, (StalMeasure){ "cycles", STAL_UNIT_CYCLES, STAL_MEASURE_CYCLES, 1,
                                    .source = STAL_SOURCE_CYCLES, .meaning = STAL_MEANS_CYCLES });
}

/* Turns each track's edges and loose slices into lanes. Tracks are independent but for their
 * stacks, so large ones are worked on by several cores, which take turns at that step in the
 * tracks' order. The result is the same on any number of cores. */

#define N_ROLES (STAL_LANE_CALLS + 1)
/* With smaller tracks, waiting for a turn costs more than the other cores save. */
#define LEAST_EVENTS_PER_TRACK 10000
/* Keeps ends that match nothing from taking quadratic time. */
#define MAX_SEARCHED_BEGINS 256

enum
{
  MISNAMED_END,
  EARLY_END,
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

typedef struct
{
  guint32 edge;
  guint32 slice;
  gint64 latest; /* its start, or the end of its last callee */
} Begin;

typedef STAL_ARRAY (Begin) Begins;

/* One way to pair a track's edges. */
typedef struct
{
  const StalLane *edges;
  const guint32 *order;   /* NULL for that of the file */
  gboolean ignores_names; /* some writers give an end a name of its own */
  StalLooseSlices *loose; /* NULL to count the faults only */

  gsize faults[N_FAULTS];
  gboolean is_impossible; /* a slice ends before it starts, or lies outside its caller */
  Begins open;
  Begins outliving; /* slices still open when their caller ended */
  Begins strays;    /* ends that closed nothing, at the latest time that had one */
} Pairing;

static StalArgumentsRef
get_arguments (const StalLane *edges, gsize edge)
{
  return edges->arguments.len ? edges->arguments.data[edge] : STAL_NO_ARGUMENTS;
}

/* The position of the last of @begins that has the name of @edge, or -1. */
static gssize
find_namesake (const Pairing *self, const Begins *begins, gsize edge)
{
  const guint32 *names = self->edges->stack.data;

  for (gsize i = begins->len; i-- > 0 && begins->len - i <= MAX_SEARCHED_BEGINS;)
    if (((names[begins->data[i].edge] ^ names[edge]) & ~STAL_EDGE_CLOSES) == 0)
      return (gssize) i;
  return -1;
}

static Begin
take (Begins *begins, gsize index)
{
  g_assert (begins->data);
  Begin taken = begins->data[index];

  memmove (begins->data + index, begins->data + index + 1, (--begins->len - index) * sizeof taken);
  return taken;
}

static void
end_slice (Pairing *self, Begin begin, gsize edge)
{
  gint64 time = self->edges->start.data[edge];
  StalArgumentsRef arguments = get_arguments (self->edges, edge);

  self->is_impossible |= time < begin.latest;
  if (self->open.len > 0)
    stal_array_last (&self->open).latest = MAX (stal_array_last (&self->open).latest, time);
  if (!self->loose)
    return;
  StalLane *slices = &self->loose->columns;
  slices->end.data[begin.slice] = time;
  if (arguments == STAL_NO_ARGUMENTS)
    return;
  stal_array_resize (&slices->end_arguments, slices->start.len);
  slices->end_arguments.data[begin.slice] = arguments;
}

static void
add_begin (Pairing *self, gsize edge)
{
  const StalLane *edges = self->edges;
  gint64 time = edges->start.data[edge];
  Begin begin = { edge, self->loose ? self->loose->columns.start.len : 0, time };

  self->is_impossible |=
      self->open.len > 0 && time < edges->start.data[stal_array_last (&self->open).edge];
  if (self->loose)
    add_loose (self->loose,
               &(StalSlice){ .start = time,
                             .end = STAL_OPEN_END,
                             .function = edges->stack.data[edge],
                             .has_depth = TRUE,
                             .depth = self->open.len + 1,
                             .arguments = get_arguments (edges, edge) },
               STAL_NONE);
  /* A writer that sorts ends before begins turns a slice of no length around. */
  gssize stray = self->strays.len > 0 && self->strays.data[0].latest == time
                     ? find_namesake (self, &self->strays, edge)
                     : -1;
  if (stray < 0)
    {
      stal_array_push (&self->open, begin);
      return;
    }
  self->faults[STRAY_END]--;
  end_slice (self, begin, take (&self->strays, stray).edge);
}

/* Ends the slice at @depth. The slices inside it end too, unless an end of their own follows. */
static void
end_early (Pairing *self, gsize depth, gsize edge)
{
  g_assert (self->open.data);
  Begin ended = self->open.data[depth];

  for (gsize i = depth + 1; i < self->open.len; i++)
    {
      stal_array_push (&self->outliving, self->open.data[i]);
      if (self->loose)
        self->loose->columns.end.data[self->open.data[i].slice] = self->edges->start.data[edge];
      self->is_impossible |= self->edges->start.data[edge] < self->open.data[i].latest;
    }
  self->open.len = depth;
  self->faults[EARLY_END]++;
  end_slice (self, ended, edge);
}

static void
add_end (Pairing *self, gsize edge)
{
  const guint32 *names = self->edges->stack.data;
  gint64 time = self->edges->start.data[edge];
  gssize found;

  if (self->open.len > 0)
    {
      gboolean fits = names[edge] == STAL_NONE ||
                      names[edge] == (names[stal_array_last (&self->open).edge] | STAL_EDGE_CLOSES);
      if (fits || self->ignores_names)
        {
          self->faults[MISNAMED_END] += !fits;
          end_slice (self, self->open.data[--self->open.len], edge);
          return;
        }
    }
  if ((found = find_namesake (self, &self->outliving, edge)) >= 0)
    end_slice (self, take (&self->outliving, found), edge);
  else if ((found = find_namesake (self, &self->open, edge)) >= 0)
    end_early (self, found, edge);
  else
    {
      if (self->strays.len > 0 && self->strays.data[0].latest != time)
        self->strays.len = 0;
      stal_array_push (&self->strays, (Begin){ edge, .latest = time });
      self->faults[STRAY_END]++;
    }
}

static void
mark_unfinished (StalLane *slices, const Begins *begins)
{
  STAL_ARRAY_FOREACH (begin, begins)
    {
      stal_array_resize (&slices->unfinished, slices->start.len);
      slices->unfinished.data[begin->slice] = TRUE;
    }
}

/* How many edges are left without a partner; G_MAXSIZE if this way is impossible. */
static gsize
pair (Pairing *self, GCancellable *cancellable)
{
  for (gsize i = 0; i < self->edges->start.len && !stal_is_cancelled_at_step (cancellable, i); i++)
    {
      gsize edge = self->order ? self->order[i] : i;
      if (self->edges->stack.data[edge] & STAL_EDGE_CLOSES)
        add_end (self, edge);
      else
        add_begin (self, edge);
    }
  gsize n_unpaired = self->faults[STRAY_END] + self->open.len + self->outliving.len;
  self->faults[NO_END] = self->outliving.len;
  if (self->loose)
    {
      mark_unfinished (&self->loose->columns, &self->open);
      mark_unfinished (&self->loose->columns, &self->outliving);
    }
  stal_array_clear (&self->open);
  stal_array_clear (&self->outliving);
  stal_array_clear (&self->strays);
  return self->is_impossible ? G_MAXSIZE : n_unpaired;
}

/* Edges of one time keep their order where they are neighbours in the file. Of such runs, those
 * that start with an end go first, so that slices which touch do not nest. */
static guint32 *
order_edges (const StalLane *edges, GCancellable *cancellable)
{
  const gint64 *times = edges->start.data;
  g_autofree gint64 *keys = g_new (gint64, edges->start.len);

  for (gsize i = 0; i < edges->start.len; i++)
    keys[i] = i > 0 && times[i] == times[i - 1]
                  ? keys[i - 1]
                  : times[i] * 2 + !(edges->stack.data[i] & STAL_EDGE_CLOSES);
  return stal_sort_order (keys, edges->start.len, cancellable);
}

/* Takes the way that leaves the fewest edges unpaired. Names count for more than the file's order,
 * and that for more than time. */
static void
pair_edges (StalLane *edges, StalLooseSlices *loose, gsize *faults, GCancellable *cancellable)
{
  gboolean is_sorted = stal_is_sorted (edges->start.data, edges->start.len);
  g_autofree guint32 *by_time = NULL;
  Pairing best = { edges };
  gsize fewest = G_MAXSIZE;

  for (guint way = 0; way < 4 && fewest > 0; way += is_sorted ? 2 : 1)
    {
      if (way == 1)
        by_time = order_edges (edges, cancellable);
      Pairing tried = { edges, way % 2 ? by_time : NULL, way >= 2 };
      gsize n_unpaired = pair (&tried, cancellable);
      if (n_unpaired < fewest)
        best = (Pairing){ edges, tried.order, tried.ignores_names };
      fewest = MIN (fewest, n_unpaired);
    }
  best.loose = loose;
  pair (&best, cancellable);
  memcpy (faults, best.faults, sizeof best.faults);
  loose->nests_by_time = faults[EARLY_END] > 0 || (!is_sorted && !best.order);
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
report_faults (StalDiagnostics *diagnostics, const gsize *faults)
{
  static const char *const texts[N_FAULTS] = {
    [MISNAMED_END] = N_ ("End events that name another slice closed the innermost open one"),
    [EARLY_END] = N_ ("End events came out of order, before that of a slice begun later"),
    [STRAY_END] = N_ ("End events with nothing to end were skipped"),
    [NO_END] = N_ ("Slices that never ended were closed with their caller or the trace"),
    [OVERLAP] = N_ ("Slices that overlap others without nesting were put on extra lanes"),
  };

  for (gsize kind = 0; kind < N_FAULTS; kind++)
    {
      const char *text = faults[kind] > 0 ? _ (texts[kind]) : NULL;
      for (gsize n = 0; n < faults[kind]; n++)
        stal_diagnostics_count_harmless (diagnostics, text, STAL_PLACE_NONE, 0);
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
  report_faults (self->builder->diagnostics, faults);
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
