#include "model/builder-private.h"

#include "base/i18n.h"
#include "model/pyramid.h"

/* Stands for an end that the recording never saw, until the trace's own end is known. */
#define OPEN_END G_MAXINT64
/* Set in the function of an edge that closes a call, as it is in STAL_NONE. */
#define CLOSES (1u << 31)

static StalLooseSlices *
get_loose (StalBuilder *self, StalTrackId track, StalLaneRole role)
{
  return &self->drafts.data[track].slices[role == STAL_LANE_INTERVALS ? STAL_LANE_CALLS : role];
}

static void
push_slice (StalLooseSlices *loose, const StalSlice *slice, guint32 part)
{
  StalLane *columns = &loose->columns;
  gsize row = columns->start.len;

  stal_array_push (&columns->start, slice->start);
  stal_array_push (&columns->end, slice->unfinished ? OPEN_END : slice->end);
  stal_array_push (&columns->stack, slice->function);
  stal_push_optional (&loose->depth, row, slice->has_depth ? slice->depth : STAL_DEPTH_UNKNOWN,
                      STAL_DEPTH_UNKNOWN);
  stal_push_optional (&columns->arguments, row, slice->arguments, STAL_NO_ARGUMENTS);
  stal_push_optional (&columns->end_arguments, row, slice->end_arguments, STAL_NO_ARGUMENTS);
  stal_push_optional (&columns->instructions, row, slice->instructions, 0);
  stal_push_optional (&columns->cycles, row, slice->cycles, 0);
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
  push_slice (get_loose (self, track, STAL_LANE_CALLS), slice, part);
  return TRUE;
}

void
stal_builder_add_slice (StalBuilder *self, StalTrackId track, const StalSlice *slice)
{
  stal_builder_add_part_slice (self, track, slice, STAL_NONE);
}

void
stal_builder_add_instant (StalBuilder *self, StalTrackId track, gint64 time, StalFunctionId name,
                          StalArgumentsRef arguments)
{
  StalSlice slice = { .start = time, .end = time, .function = name, .arguments = arguments };

  if (accept_slice (self, &slice))
    push_slice (get_loose (self, track, STAL_LANE_INSTANTS), &slice, STAL_NONE);
}

void
stal_builder_add_state (StalBuilder *self, StalTrackId track, const StalSlice *state)
{
  if (accept_slice (self, state))
    push_slice (get_loose (self, track, STAL_LANE_STATES), state, STAL_NONE);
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
  stal_builder_add_edge (self, track, time, name | CLOSES, arguments);
}

static void
pair_edges (StalBuilder *self, StalLane *edges, StalLooseSlices *loose, GCancellable *cancellable)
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
      if (!(edges->stack.data[edge] & CLOSES))
        {
          stal_array_push (&open, slices->start.len);
          push_slice (loose,
                      &(StalSlice){ .start = edges->start.data[edge],
                                    .end = OPEN_END,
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
              edges->stack.data[edge] != (slices->stack.data[slice] | CLOSES))
            stal_diagnostics_count (
                self->diagnostics,
                _ ("End events that name another slice closed the innermost open one"),
                STAL_PLACE_NONE, 0);
          if (arguments == STAL_NO_ARGUMENTS)
            continue;
          stal_array_resize (&slices->end_arguments, slices->start.len);
          slices->end_arguments.data[slice] = arguments;
        }
      else
        stal_diagnostics_count (self->diagnostics,
                                _ ("End events with nothing to end were skipped"), STAL_PLACE_NONE,
                                0);
    }
  STAL_ARRAY_FOREACH (slice, &open)
    {
      stal_array_resize (&slices->unfinished, slices->start.len);
      slices->unfinished.data[*slice] = TRUE;
    }
  stal_lane_clear (edges);
}

static void
shift_times (StalBuilder *self, StalLane *slices)
{
  for (gsize i = 0; i < slices->start.len; i++)
    {
      if (slices->end.data[i] == OPEN_END)
        {
          slices->end.data[i] = self->covered.end;
          stal_diagnostics_count (self->diagnostics,
                                  _ ("Slices that never ended were closed at the end of the trace"),
                                  STAL_PLACE_NONE, 0);
        }
      slices->start.data[i] -= self->covered.start;
      slices->end.data[i] -= self->covered.start;
    }
}

void
stal_builder_finish_lanes (StalBuilder *self, StalTrackDraft *draft, StalTrackId id,
                           GCancellable *cancellable)
{
  StalTrace *trace = self->trace;
  StalTrack *track = &trace->tracks.data[id];

  pair_edges (self, &draft->edges, &draft->slices[STAL_LANE_CALLS], cancellable);
  track->first_lane = trace->lanes.len;
  for (StalLaneRole role = 0; role <= STAL_LANE_CALLS; role++)
    {
      StalLane *slices = &draft->slices[role].columns;
      slices->track = id;
      slices->role =
          role == STAL_LANE_CALLS && track->kind != STAL_TRACK_THREAD ? STAL_LANE_INTERVALS : role;
      if (role == STAL_LANE_CALLS)
        trace->n_slices += slices->start.len;
      shift_times (self, slices);
      for (gsize n =
               stal_nest_slices (&draft->slices[role], &trace->stacks, &trace->lanes, cancellable);
           n > 0; n--)
        stal_diagnostics_count (
            self->diagnostics,
            _ ("Slices that overlap others without nesting were put on extra lanes"),
            STAL_PLACE_NONE, 0);
    }
  /* Lanes that were stopped have columns of different lengths. */
  if (g_cancellable_is_cancelled (cancellable))
    return;
  track->end_lane = trace->lanes.len;
  for (StalLaneId lane = track->first_lane; lane < track->end_lane; lane++)
    trace->lanes.data[lane].pyramid = stal_pyramid_new (&trace->lanes.data[lane], cancellable);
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
