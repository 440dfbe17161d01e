/* As cells double, crowds only ever merge, so those of all shifts form one tree. The pyramid keeps
 * a crowd only if adding it up from what is kept below would take too long. That bounds both the
 * work for each cell and the memory for each slice, however bursty the lane is.
 *
 * Far out, those few reads lie all over the lane and each misses the cache. So the coarsest shifts,
 * which have few marks, are also kept whole. */
#include "model/slices/slices.h"
#include "base/progress.h"

#define N_LEVELS 64
/* In units of reading one slice. */
#define KEPT_COST 4
#define MOST_COST 16
#define SLICES_PER_WHOLE_MARK 12
#define PREFETCH_DISTANCE 3

struct StalPyramid
{
  StalMarks levels[N_LEVELS]; /* by the least shift at which the crowd exists */
  StalMarks whole[N_LEVELS];  /* every mark of a shift, or none */
};

static inline StalMark
mark_slice (const StalLane *lane, gsize index)
{
  gint64 duration = lane->end.data[index] - lane->start.data[index];

  return (StalMark){ lane->start.data[index], MAX (duration, 1), duration, index, index + 1, index,
                     lane->stack.data[index] };
}

static inline void
absorb (StalMark *self, const StalMark *next)
{
  gboolean longer = next->longest_ns > self->longest_ns;

  self->busy_ns += next->busy_ns;
  self->end = next->end;
  self->longest = longer ? next->longest : self->longest;
  self->stack = longer ? next->stack : self->stack;
  self->longest_ns = MAX (self->longest_ns, next->longest_ns);
}

/* The least shift at which a slice and the next are in one crowd. */
static inline guint
find_joining_level (const StalLane *lane, gsize index)
{
  const gint64 *start = lane->start.data + index;
  const gint64 *end = lane->end.data + index;
  guint64 bits = (start[0] ^ start[1]) | (end[0] - start[0]) | (end[1] - start[1]);

  return bits ? 64 - __builtin_clzll (bits) : 0;
}

/* @n_joins counts, for each level, the slices that join the next at it. */
static void
keep_whole_levels (StalPyramid *self, const StalLane *lane, const gsize *n_joins,
                   GCancellable *cancellable)
{
  StalLane indexed = *lane;
  gsize room = lane->start.len / SLICES_PER_WHOLE_MARK;
  gsize n_marks = 1;

  indexed.pyramid = self;
  for (int shift = N_LEVELS - 2; shift >= 0 && !g_cancellable_is_cancelled (cancellable); shift--)
    {
      n_marks += n_joins[shift + 1];
      if (n_marks > room)
        return;
      if (n_marks == 1)
        continue;
      room -= n_marks;
      self->whole[shift] = stal_lane_summarize (&indexed, STAL_RANGE_ALL, shift);
    }
}

/* A crowd that is still growing at its level. */
typedef struct
{
  StalMark mark;
  gsize cost;
  guint level;
} Open;

StalPyramid *
stal_pyramid_new (const StalLane *lane, GCancellable *cancellable)
{
  StalPyramid pyramid = { 0 };
  Open open[N_LEVELS + 1]; /* levels descend */
  gsize n_open = 0;
  gsize n_joins[N_LEVELS + 1] = { 0 };
  gboolean kept_any = FALSE;

  for (gsize i = 0; i < lane->start.len; i++)
    {
      if (stal_is_cancelled_at_step (cancellable, i))
        break;
      Open done = { mark_slice (lane, i), 1,
                    i + 1 < lane->start.len ? find_joining_level (lane, i) : N_LEVELS };
      while (n_open > 0 && open[n_open - 1].level <= done.level)
        {
          Open *top = &open[--n_open];
          absorb (&top->mark, &done.mark);
          done.mark = top->mark;
          done.cost += top->cost;
          if (top->level < done.level && done.cost >= MOST_COST)
            {
              stal_array_push (&pyramid.levels[top->level], done.mark);
              done.cost = KEPT_COST;
              kept_any = TRUE;
            }
        }
      open[n_open++] = done;
      n_joins[done.level]++;
    }
  if (!kept_any)
    return NULL;
  keep_whole_levels (&pyramid, lane, n_joins, cancellable);
  return g_memdup2 (&pyramid, sizeof pyramid);
}

void
stal_pyramid_free (StalPyramid *self)
{
  for (guint level = 0; level < N_LEVELS; level++)
    {
      stal_array_clear (&self->levels[level]);
      stal_array_clear (&self->whole[level]);
    }
  g_free (self);
}

gsize
stal_pyramid_count_bytes (const StalPyramid *self)
{
  gsize bytes = sizeof *self;

  for (guint level = 0; level < N_LEVELS; level++)
    bytes += (self->levels[level].len + self->whole[level].len) * sizeof (StalMark);
  return bytes;
}

/* What is left of one level. */
typedef struct
{
  const StalMark *at;
  const StalMark *end;
} Cursor;

/* Gallops to the first crowd that starts at slice @index or later. */
static inline void
advance (Cursor *self, gsize index)
{
  gssize step = 1;

  if (self->at == self->end || self->at->first >= index)
    return;
  for (; step < self->end - self->at && self->at[step].first < index; step *= 2)
    self->at += step;
  for (step /= 2; step > 0; step /= 2)
    if (step < self->end - self->at && self->at[step].first < index)
      self->at += step;
  self->at++;
}

/* The slices after a kept crowd are too far from the last ones read for the processor to guess. */
static inline __attribute__ ((always_inline)) void
prefetch (const StalLane *lane, const Cursor *cursor)
{
  gsize index = cursor->at[MIN (PREFETCH_DISTANCE, cursor->end - cursor->at - 1)].end;

  __builtin_prefetch (lane->start.data + index);
  __builtin_prefetch (lane->end.data + index);
  __builtin_prefetch (lane->stack.data + index);
}

/* The largest kept crowd that starts at @index. If there is none, lowers @next to where one does.
 */
static inline const StalMark *
take_crowd (const StalLane *lane, Cursor *cursors, gsize n_cursors, gsize index, gsize *next)
{
  for (Cursor *cursor = cursors; cursor < cursors + n_cursors; cursor++)
    {
      advance (cursor, index);
      if (cursor->at == cursor->end)
        continue;
      if (cursor->at->first == index)
        {
          prefetch (lane, cursor);
          return cursor->at++;
        }
      *next = MIN (*next, cursor->at->first);
    }
  return NULL;
}

static inline void
append (StalMarks *marks, const StalMark *mark, guint shift)
{
  StalMark *last = marks->len ? &stal_array_last (marks) : NULL;

  if (last && ((last->start ^ mark->start) | last->longest_ns | mark->longest_ns) >> shift == 0)
    absorb (last, mark);
  else
    stal_array_push (marks, *mark);
}

static void
copy_marks (StalMarks *marks, const StalMarks *whole, gsize first, gsize end)
{
  Cursor cursor = { whole->data, whole->data + whole->len };

  advance (&cursor, first);
  const StalMark *from = cursor.at;
  advance (&cursor, end);
  gsize count = cursor.at - from;
  stal_array_reserve (marks, marks->len + count + 1);
  memcpy (marks->data + marks->len, from, count * sizeof *from);
  marks->len += count;
}

StalMarks
stal_lane_summarize (const StalLane *self, StalRange range, guint shift)
{
  gint64 within_cell = ((gint64) 1 << shift) - 1;
  gint64 from = MAX (range.start, 0) & ~within_cell;
  gsize index = stal_lower_bound (self->start.data, 0, self->start.len, from);
  gsize end =
      stal_gallop (self->start.data, index, self->start.len, ((range.end - 1) | within_cell) + 1);
  Cursor cursors[N_LEVELS];
  gsize n_cursors = 0;
  StalMarks marks = { 0 };

  for (int level = (int) shift; self->pyramid && level >= 0; level--)
    {
      const StalMarks *kept = &self->pyramid->levels[level];
      if (kept->len > 0)
        cursors[n_cursors++] = (Cursor){ kept->data, kept->data + kept->len };
    }
  if (index > 0 && self->end.data[index - 1] > from)
    {
      StalMark before = mark_slice (self, index - 1);
      if (!stal_mark_is_crowd (&before, shift))
        stal_array_push (&marks, before);
    }
  if (self->pyramid && self->pyramid->whole[shift].len > 0)
    {
      copy_marks (&marks, &self->pyramid->whole[shift], index, end);
      return marks;
    }
  while (index < end)
    {
      gsize next = end;
      const StalMark *crowd = take_crowd (self, cursors, n_cursors, index, &next);
      if (crowd)
        {
          append (&marks, crowd, shift);
          index = crowd->end;
          continue;
        }
      for (; index < next; index++)
        {
          StalMark slice = mark_slice (self, index);
          append (&marks, &slice, shift);
        }
    }
  return marks;
}

gsize
stal_lane_find_range (const StalLane *self, StalRange range, gsize *first)
{
  gsize starting = stal_lower_bound (self->start.data, 0, self->start.len, range.start);

  *first = stal_lower_bound (self->end.data, 0, starting, range.start + 1);
  return stal_lower_bound (self->start.data, starting, self->start.len, range.end);
}

void
stal_lane_clear (StalLane *self)
{
  stal_array_clear (&self->start);
  stal_array_clear (&self->end);
  stal_array_clear (&self->stack);
  stal_array_clear (&self->arguments);
  stal_array_clear (&self->end_arguments);
  stal_array_clear (&self->instructions);
  stal_array_clear (&self->cycles);
  stal_array_clear (&self->part);
  stal_array_clear (&self->task);
  stal_array_clear (&self->request);
  stal_array_clear (&self->core);
  stal_array_clear (&self->unfinished);
  g_clear_pointer (&self->pyramid, stal_pyramid_free);
}
