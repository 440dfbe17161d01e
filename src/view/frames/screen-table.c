#include "view/frames/tables.h"

#include "view/frames/wording.h"
#include "view/tables/table.h"

/* The column of causes grows in steps, so that it seldom changes while a range is dragged. */
#define CAUSE_WIDTH_STEP 40
#define MAX_CAUSE_WIDTH 360
#define CHARACTER_WIDTH 7
#define N_MEASURED_CAUSES 20

static const char *const leading_keys[] = { "process_name", "number", "start_ns", "frame_ns",
                                            "on_screen_ns", NULL /* the outcome in words */ };

typedef struct
{
  StalTable table;
  StalTable *frames;
  StalIds rows;    /* each item's row in `frames` */
  StalIds sources; /* its column for each of ours */
  STAL_ARRAY (StalColumn) columns;
} ScreenTable;

static gboolean
is_missed (const StalTable *frames, gsize row)
{
  return stal_frame_is_missed (
      &frames->trace->pipeline.frames.data[stal_table_get_info (frames, row).key]);
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  const ScreenTable *self = (const ScreenTable *) table;
  gsize row = self->rows.data[item];
  StalValue value = stal_table_get_value (self->frames, row, self->sources.data[column], scratch);

  if (table->columns[column].key || value.type != STAL_VALUE_TEXT || !is_missed (self->frames, row))
    return value;
  g_autofree char *outcome = g_strdup (value.text);
  g_string_printf (scratch, "▲ %s", outcome);
  return stal_value_text (scratch->str);
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  const ScreenTable *self = (const ScreenTable *) table;

  return stal_table_get_info (self->frames, self->rows.data[item]);
}

static void
clear (StalTable *table)
{
  ScreenTable *self = (ScreenTable *) table;

  stal_table_free (self->frames);
  stal_array_clear (&self->rows);
  stal_array_clear (&self->sources);
  stal_array_clear (&self->columns);
}

/* The stage that @column shows, or STAL_NONE. Such a column bears the stage's very name. */
static StalStageId
find_stage (const StalColumn *column, const StalTrace *trace)
{
  for (StalStageId id = 0; id < trace->pipeline.stages.len; id++)
    if (column->title == trace->pipeline.stages.data[id].name)
      return id;
  return STAL_NONE;
}

static gboolean
has_displayed_frame (const StalFrameSummary *summary)
{
  STAL_ARRAY_FOREACH (id, &summary->frames)
    if (summary->trace->pipeline.frames.data[*id].displayed != STAL_NOT_DISPLAYED)
      return TRUE;
  return FALSE;
}

/* Whether @column would be blank or the same in every row. */
static gboolean
says_nothing (const StalColumn *column, const StalFrameSummary *summary)
{
  const char *key = column->key ? column->key : "outcome";

  if (g_str_equal (key, "process_name"))
    return summary->filter.process != STAL_NONE;
  if (g_str_equal (key, "on_screen_ns") || g_str_equal (key, "latency_ns"))
    return !has_displayed_frame (summary);
  if (g_str_equal (key, "outcome"))
    return summary->n_judged == 0;
  if (g_str_equal (key, "cause"))
    return summary->n_missed == 0;
  StalStageId stage = find_stage (column, summary->trace);
  return stage != STAL_NONE && summary->stages[stage].n_frames == 0;
}

static int
measure_causes (const StalFrameSummary *summary)
{
  g_autoptr (GString) cause = g_string_new (NULL);
  gsize longest = 0;

  for (gsize i = 0, n_measured = 0; i < summary->frames.len && n_measured < N_MEASURED_CAUSES; i++)
    {
      g_string_truncate (cause, 0);
      stal_frame_append_cause (summary->trace, summary->frames.data[i],
                               summary->filter.assumed_period_ns, cause);
      gsize cells = stal_text_count_cells (cause->str);
      longest = MAX (longest, cells);
      n_measured += cause->len > 0;
    }
  return (int) MIN ((longest * CHARACTER_WIDTH / CAUSE_WIDTH_STEP + 1) * CAUSE_WIDTH_STEP,
                    MAX_CAUSE_WIDTH);
}

static void
add_column (ScreenTable *self, guint source, const StalFrameSummary *summary)
{
  StalColumn column = self->frames->columns[source];

  if (stal_ids_find (&self->sources, source) >= 0)
    return;
  /* The outcome and the cause must fit, so these give way to them as the stages do. */
  if (g_strcmp0 (column.key, "start_ns") == 0 || g_strcmp0 (column.key, "on_screen_ns") == 0)
    column.flags |= STAL_COLUMN_SPARE;
  if (column.flags & STAL_COLUMN_MAIN)
    column.width_px = measure_causes (summary);
  if (says_nothing (&column, summary))
    column.title = NULL;
  stal_array_push (&self->columns, column);
  stal_array_push (&self->sources, source);
}

StalTable *
stal_frame_screen_table_new (const StalFrameSummary *summary, gboolean missed_only)
{
  static const StalTableClass class = { get_value, get_info, NULL, clear };
  ScreenTable *self = stal_table_alloc (sizeof (ScreenTable), &class, summary->trace, NULL, 0);

  self->frames = stal_frame_table_new (summary);
  for (gsize i = 0; i < G_N_ELEMENTS (leading_keys); i++)
    for (guint source = 0; source < self->frames->n_columns; source++)
      if (g_strcmp0 (self->frames->columns[source].key, leading_keys[i]) == 0)
        add_column (self, source, summary);
  /* The cause is wide, so the stages that it blames go before it. */
  guint64 blamed = stal_frame_summary_find_blamed (summary);
  for (guint source = 0; source < self->frames->n_columns; source++)
    {
      StalStageId stage = find_stage (&self->frames->columns[source], summary->trace);
      if (stage != STAL_NONE && blamed & stal_stage_bit (stage))
        add_column (self, source, summary);
    }
  for (guint source = 0; source < self->frames->n_columns; source++)
    if (self->frames->columns[source].flags & STAL_COLUMN_MAIN)
      add_column (self, source, summary);
  for (guint source = 0; source < self->frames->n_columns; source++)
    add_column (self, source, summary);
  for (gsize row = 0; row < self->frames->n_rows; row++)
    if (!missed_only || is_missed (self->frames, row))
      stal_array_push (&self->rows, row);
  self->table.columns = self->columns.data;
  self->table.n_columns = self->columns.len;
  self->table.n_rows = self->rows.len;
  return &self->table;
}
