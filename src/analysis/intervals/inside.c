#include "analysis/intervals/inside.h"

#include "base/shared.h"

#include <math.h>

const char *
stal_track_get_interval_source (const StalTrace *trace, StalTrackId track)
{
  const StalTrack *own = &trace->tracks.data[track];
  const StalTrack *parent = own->parent == STAL_NONE ? NULL : &trace->tracks.data[own->parent];

  if (own->kind == STAL_TRACK_PROCESS || own->kind == STAL_TRACK_THREAD)
    return own->name;
  return parent && parent->kind == STAL_TRACK_GROUP && parent->depth > 0 ? parent->name : own->name;
}

static void
collect (const StalInside *self, const StalTrace *trace, StalNumbers *starts, StalNumbers *keys)
{
  STAL_ARRAY_FOREACH (lane, &trace->lanes)
    {
      if (lane->role != STAL_LANE_INTERVALS ||
          (self->source &&
           !g_str_equal (stal_track_get_interval_source (trace, lane->track), self->source)))
        continue;
      for (gsize i = 0; i < lane->start.len; i++)
        {
          StalFunctionId name = trace->stacks.nodes.data[lane->stack.data[i]].function;
          if (self->name && !g_str_equal (trace->functions.data[name].name, self->name))
            continue;
          stal_array_push (starts, lane->start.data[i]);
          stal_array_push (keys, lane->start.data[i] - lane->end.data[i]);
        }
    }
}

static void
add_stretch (StalInside *self, gint64 start, gint64 end)
{
  gsize n = self->starts.len;

  if (n > 0 && start <= self->ends.data[n - 1])
    {
      self->ends.data[n - 1] = MAX (self->ends.data[n - 1], end);
      return;
    }
  stal_array_push (&self->before, n == 0 ? 0
                                         : self->before.data[n - 1] + self->ends.data[n - 1] -
                                               self->starts.data[n - 1]);
  stal_array_push (&self->starts, start);
  stal_array_push (&self->ends, end);
}

const StalInside *
stal_inside_new (const StalTrace *trace, const char *name, const char *source, double percent)
{
  StalInside *self = g_atomic_rc_box_new0 (StalInside);
  g_auto (StalNumbers) starts = { 0 };
  g_auto (StalNumbers) keys = { 0 }; /* the negated durations */

  *self =
      (StalInside){ g_strdup (name), g_strdup (source), percent > 0 ? MIN (percent, 100) : 100 };
  collect (self, trace, &starts, &keys);
  if (!starts.data || !keys.data)
    {
      stal_inside_unref (self);
      return NULL;
    }
  self->n_intervals = (gsize) ceil ((double) starts.len * self->percent / 100);
  if (self->n_intervals < starts.len)
    {
      g_autofree guint32 *slowest = stal_sort_order (keys.data, keys.len, NULL);
      stal_permute (starts.data, sizeof (gint64), slowest, starts.len);
      stal_permute (keys.data, sizeof (gint64), slowest, keys.len);
    }
  g_autofree guint32 *order = stal_sort_order (starts.data, self->n_intervals, NULL);
  for (const guint32 *i = order; i < order + self->n_intervals; i++)
    add_stretch (self, starts.data[*i], starts.data[*i] - keys.data[*i]);
  return self;
}

static void
clear (gpointer data)
{
  StalInside *self = data;

  g_free (self->name);
  g_free (self->source);
  stal_array_clear (&self->starts);
  stal_array_clear (&self->ends);
  stal_array_clear (&self->before);
}

STAL_DEFINE_SHARED (const StalInside, stal_inside, clear)

gsize
stal_inside_search (const StalInside *self, gint64 time)
{
  return STAL_LOWER_BOUND (i, 0, self->ends.len, self->ends.data[i] <= time);
}

static gint64
sum_until (const StalInside *self, gint64 time)
{
  gsize at = MIN (stal_inside_search (self, time), self->ends.len - 1);

  return self->before.data[at] + CLAMP (time, self->starts.data[at], self->ends.data[at]) -
         self->starts.data[at];
}

gint64
stal_inside_overlap (const StalInside *self, gint64 start, gint64 end)
{
  return end > start ? sum_until (self, end) - sum_until (self, start) : 0;
}
