#include "view/state.h"

const StalBaseline *
stal_baseline_new (const StalTrace *trace, const char *name, StalRange range)
{
  StalBaseline *self = g_atomic_rc_box_new (StalBaseline);

  *self = (StalBaseline){ stal_trace_ref (trace), stal_profile_cache_new (trace), g_strdup (name),
                          range };
  return self;
}

static const StalBaseline *
baseline_ref (const StalBaseline *self)
{
  return g_atomic_rc_box_acquire ((gpointer) self);
}

static void
clear (gpointer data)
{
  StalBaseline *self = data;

  stal_profile_cache_unref (self->profiles);
  stal_trace_unref (self->trace);
  g_free (self->name);
}

static void
baseline_unref (const StalBaseline *self)
{
  g_atomic_rc_box_release_full ((gpointer) self, clear);
}

const StalProfile *
stal_baseline_dup_profile (const StalBaseline *self, const StalTrace *trace,
                           const StalSelection *selection, const StalOperations *operations,
                           GCancellable *cancellable)
{
  g_auto (StalSelection) own = trace == self->trace ? stal_selection_copy (selection)
                                                    : stal_selection_everything (self->trace);
  StalMeasureId measure =
      stal_trace_find_measure (self->trace, trace->measures.data[selection->measure].name);

  if (trace == self->trace && trace->baseline_measure != STAL_NONE)
    measure = trace->baseline_measure;
  own.range = self->range;
  if (trace != self->trace && selection->inside)
    {
      const StalInside *inside = selection->inside;
      own.inside = stal_inside_new (self->trace, inside->name, inside->source, inside->percent);
      /* A baseline without such intervals has nothing inside them. */
      if (!own.inside)
        own.range.end = own.range.start = -1;
    }
  if (measure != STAL_NONE)
    own.measure = measure;
  return stal_profile_cache_dup (self->profiles, &own, operations, cancellable);
}

/* How to compare, copy and free one type of field. Without `clear` and `copy`, it owns nothing. */
typedef struct
{
  gboolean (*equal) (gconstpointer a, gconstpointer b);
  void (*copy) (gpointer to, gconstpointer from);
  void (*clear) (gpointer field);
} FieldType;

static gboolean
ids_equal (gconstpointer a, gconstpointer b)
{
  return stal_ids_equal (a, b);
}

static void
ids_copy (gpointer to, gconstpointer from)
{
  *(StalIds *) to = stal_ids_copy (from);
}

static void
ids_clear (gpointer field)
{
  stal_ids_clear (field);
}

static gboolean
operations_equal (gconstpointer a, gconstpointer b)
{
  return stal_operations_equal (a, b);
}

static void
operations_copy (gpointer to, gconstpointer from)
{
  *(StalOperations *) to = stal_operations_copy (from);
}

static void
operations_clear (gpointer field)
{
  stal_operations_clear (field);
}

static gboolean
text_equal (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 (*(char *const *) a, *(char *const *) b) == 0;
}

static void
text_copy (gpointer to, gconstpointer from)
{
  *(char **) to = g_strdup (*(char *const *) from);
}

static void
text_clear (gpointer field)
{
  g_free (*(char **) field);
}

static void
baseline_copy (gpointer to, gconstpointer from)
{
  const StalBaseline *baseline = *(const StalBaseline *const *) from;

  *(const StalBaseline **) to = baseline ? baseline_ref (baseline) : NULL;
}

static void
baseline_clear (gpointer field)
{
  g_clear_pointer ((const StalBaseline **) field, baseline_unref);
}

static void
inside_copy (gpointer to, gconstpointer from)
{
  const StalInside *inside = *(const StalInside *const *) from;

  *(const StalInside **) to = inside ? stal_inside_ref (inside) : NULL;
}

static void
inside_clear (gpointer field)
{
  g_clear_pointer ((const StalInside **) field, stal_inside_unref);
}

/* A plain field is compared byte by byte, so its type must have no padding. */
static const FieldType plain = { 0 };
static const FieldType shared_baseline = { NULL, baseline_copy, baseline_clear };
static const FieldType shared_inside = { NULL, inside_copy, inside_clear };
static const FieldType ids = { ids_equal, ids_copy, ids_clear };
static const FieldType text = { text_equal, text_copy, text_clear };
static const FieldType operations = { operations_equal, operations_copy, operations_clear };

typedef struct
{
  gsize offset;
  gsize size;
  const FieldType *type;
  StalChange part;
} Field;

#define FIELD(name, type, part)                                                                    \
  {                                                                                                \
    offsetof (StalViewState, name), sizeof ((StalViewState *) NULL)->name, &(type), part           \
  }

static const Field fields[] = {
  FIELD (viewport, plain, STAL_CHANGE_VIEWPORT),
  FIELD (selection.range, plain, STAL_CHANGE_RANGE),
  /* NOLINTNEXTLINE(bugprone-sizeof-expression) */
  FIELD (selection.inside, shared_inside, STAL_CHANGE_TRACKS),
  FIELD (selection.tracks, ids, STAL_CHANGE_TRACKS),
  FIELD (selection.has_task, plain, STAL_CHANGE_TRACKS),
  FIELD (selection.task, plain, STAL_CHANGE_TRACKS),
  FIELD (selection.measure, plain, STAL_CHANGE_MEASURE),
  FIELD (selection.path, plain, STAL_CHANGE_MEASURE),
  FIELD (operations, operations, STAL_CHANGE_OPERATIONS),
  FIELD (baseline, shared_baseline, STAL_CHANGE_BASELINE), /* NOLINT(bugprone-sizeof-expression) */
  FIELD (sides_swapped, plain, STAL_CHANGE_BASELINE),
  FIELD (toggled_tracks, ids, STAL_CHANGE_LAYOUT),
  FIELD (call_path, ids, STAL_CHANGE_CALL_PATH),
  FIELD (function, plain, STAL_CHANGE_CALL_PATH),
  FIELD (search_is_regex, plain, STAL_CHANGE_SEARCH),
  FIELD (pinned_tracks, ids, STAL_CHANGE_LAYOUT),
  FIELD (hidden_tracks, ids, STAL_CHANGE_LAYOUT),
  FIELD (track_filter, text, STAL_CHANGE_LAYOUT),
  FIELD (search, text, STAL_CHANGE_SEARCH),
  FIELD (slice, plain, STAL_CHANGE_INSPECTED),
  FIELD (sample, plain, STAL_CHANGE_INSPECTED),
  FIELD (task, plain, STAL_CHANGE_INSPECTED),
  FIELD (task_span, plain, STAL_CHANGE_INSPECTED),
  FIELD (frame_process, plain, STAL_CHANGE_FRAMES),
  FIELD (frame_rate, plain, STAL_CHANGE_FRAMES),
  FIELD (coloring, plain, STAL_CHANGE_COLORS),
};

StalViewState *
stal_view_state_new (const StalTrace *trace)
{
  StalViewState *self = g_new0 (StalViewState, 1);

  self->viewport = stal_viewport_fit (trace->duration_ns);
  self->selection = stal_selection_everything (trace);
  self->function = self->frame_process = STAL_NONE;
  stal_view_state_unselect (self);
  return self;
}

StalViewState *
stal_view_state_copy (const StalViewState *self)
{
  StalViewState *copy = g_new0 (StalViewState, 1);

  stal_view_state_adopt (copy, self, STAL_CHANGE_ALL);
  return copy;
}

void
stal_view_state_free (StalViewState *self)
{
  for (const Field *field = fields; field < fields + G_N_ELEMENTS (fields); field++)
    if (field->type->clear)
      field->type->clear ((char *) self + field->offset);
  g_free (self);
}

StalChange
stal_view_state_compare (const StalViewState *a, const StalViewState *b)
{
  StalChange change = 0;

  for (const Field *field = fields; field < fields + G_N_ELEMENTS (fields); field++)
    {
      const char *left = (const char *) a + field->offset;
      const char *right = (const char *) b + field->offset;
      if (field->type->equal ? !field->type->equal (left, right)
                             : memcmp (left, right, field->size) != 0)
        change |= field->part;
    }
  return change;
}

void
stal_view_state_adopt (StalViewState *self, const StalViewState *other, StalChange parts)
{
  for (const Field *field = fields; field < fields + G_N_ELEMENTS (fields); field++)
    {
      char *to = (char *) self + field->offset;
      const char *from = (const char *) other + field->offset;
      if (!(field->part & parts))
        continue;
      if (field->type->copy)
        {
          field->type->clear (to);
          field->type->copy (to, from);
        }
      else
        memcpy (to, from, field->size);
    }
}

void
stal_view_state_take_baseline (StalViewState *self, const StalBaseline *baseline)
{
  baseline_clear (&self->baseline);
  self->baseline = baseline;
  self->sides_swapped = FALSE;
}

gboolean
stal_view_state_unselect (StalViewState *self)
{
  gboolean had_selection =
      self->slice.lane != STAL_NONE || self->sample.series != STAL_NONE || self->task != STAL_NONE;

  self->slice = STAL_NO_SLICE;
  self->sample = STAL_NO_SAMPLE;
  self->task = self->task_span = STAL_NONE;
  return had_selection;
}

void
stal_view_state_select_path (StalViewState *self, const StalIds *path)
{
  stal_array_clear (&self->call_path);
  self->call_path = stal_ids_copy (path);
  self->function = path->len ? stal_array_last (path) : STAL_NONE;
}

struct StalHistory
{
  GPtrArray *steps;
  int current;
};

StalHistory *
stal_history_new (const StalViewState *initial)
{
  StalHistory *self = g_new0 (StalHistory, 1);

  self->steps = g_ptr_array_new_with_free_func ((GDestroyNotify) stal_view_state_free);
  g_ptr_array_add (self->steps, stal_view_state_copy (initial));
  return self;
}

void
stal_history_free (StalHistory *self)
{
  g_ptr_array_unref (self->steps);
  g_free (self);
}

void
stal_history_record (StalHistory *self, const StalViewState *state)
{
  if (!(stal_view_state_compare (self->steps->pdata[self->current], state) & STAL_CHANGE_UNDOABLE))
    return;
  g_ptr_array_set_size (self->steps, ++self->current);
  g_ptr_array_add (self->steps, stal_view_state_copy (state));
}

void
stal_history_drop_baselines (StalHistory *self)
{
  for (guint i = 0; i < self->steps->len; i++)
    stal_view_state_take_baseline (self->steps->pdata[i], NULL);
}

gboolean
stal_history_can_move (const StalHistory *self, int direction)
{
  return self->current + direction >= 0 && self->current + direction < (int) self->steps->len;
}

void
stal_history_move (StalHistory *self, int direction, StalViewState *state)
{
  if (!stal_history_can_move (self, direction))
    return;
  self->current += direction;
  stal_view_state_adopt (state, self->steps->pdata[self->current], STAL_CHANGE_UNDOABLE);
}

const char *
stal_coloring_get_name (StalColoring coloring)
{
  static const char *const names[STAL_N_COLORINGS] = { "category", "library", "class" };

  return names[coloring];
}

gboolean
stal_coloring_parse (const char *name, StalColoring *coloring)
{
  for (StalColoring known = 0; known < STAL_N_COLORINGS; known++)
    if (g_strcmp0 (name, stal_coloring_get_name (known)) == 0)
      {
        *coloring = known;
        return TRUE;
      }
  return FALSE;
}
