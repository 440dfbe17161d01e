/* Graphs of the tables whose rows are readings of amounts, such as Activity Monitor's. The types of
 * the columns decide, so a table need not be known. */
#include "import/instruments/consumers/consumers.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "import/instruments/tables/rows.h"

/* The owners after this many are folded into one row. */
#define MAX_SHOWN_OWNERS 8
/* Graphs come after a recording's other tracks, and before Other Tables. */
#define RANK_LEADING (G_MAXINT64 - 2)
#define RANK_FOLDED (G_MAXINT64 - 1)

/* The columns that people look at first. Findings knows those of a process by their details. */
static const struct
{
  const char *mnemonic;
  const char *detail;
} leading[] = {
  { "cpu-percent", N_ ("CPU use") },
  { "memory-physical-footprint", N_ ("Memory footprint") },
  { "cpu-total-load", N_ ("Whole system") },
  { "memory-physical-used", N_ ("Whole system") },
  { "fps" },
  { "rx-bytes" },
  { "tx-bytes" },
};

/* The columns that say what a row is a reading of, the best first. */
static const char *const owner_columns[] = { "process", "cpu", "stat" };

/* The first of each pair is the raw material of the second. */
static const char *const sources[][2] = {
  { "sysmon-process", "activity-monitor-process-live" },
  { "sysmon-system", "activity-monitor-system" },
};

typedef struct
{
  const char *mnemonic;
  const char *title;
  const char *detail; /* or NULL */
  StalUnit unit;
  gboolean is_leading;
} Amount;

/* The start or the end of a row. */
typedef struct
{
  StalRow row;
  gint64 time;
  gboolean is_end;
} Edge;

typedef struct
{
  StalStringId name;
  STAL_ARRAY (Edge) edges;
  double weight; /* the sum of its first amount */
} Owner;

typedef struct
{
  StalInstruments *recording;
  StalBuilder *builder;
  STAL_ARRAY (Amount) amounts; /* the leading ones first */
  const char *owner_column;    /* or NULL */
  gboolean has_durations;
  STAL_ARRAY (Owner) owners;
  StalIntMap owners_by_name;
  StalRange span; /* of all rows */
  GString *text;
} Reader;

gboolean
stal_table_holds_readings (const StalInstruments *recording, const StalStoredTable *table)
{
  gboolean has_amounts = FALSE;
  StalUnit unit;

  STAL_ARRAY_FOREACH (column, &table->columns)
    {
      /* What a thread did is an event, even if it has a size. */
      if (column->type == STAL_TYPE_THREAD || stal_type_is_backtrace (column->type))
        return FALSE;
      has_amounts |= stal_values_find_unit (&recording->values, column->type, &unit);
    }
  return has_amounts;
}

static void
add_amount (Reader *self, const StalStoredColumn *column, const char *detail, gboolean is_leading)
{
  Amount amount = { column->mnemonic,
                    column->title && *column->title ? column->title : column->mnemonic, detail,
                    .is_leading = is_leading };

  STAL_ARRAY_FOREACH (other, &self->amounts)
    if (g_str_equal (other->mnemonic, amount.mnemonic))
      return;
  if (stal_values_find_unit (&self->recording->values, column->type, &amount.unit))
    stal_array_push (&self->amounts, amount);
}

static void
read_columns (Reader *self, const StalStoredTable *table)
{
  for (gsize i = 0; i < G_N_ELEMENTS (leading); i++)
    {
      guint32 column = stal_stored_table_find_column (table, leading[i].mnemonic);
      if (column != STAL_NONE)
        add_amount (self, &table->columns.data[column], leading[i].detail, TRUE);
    }
  STAL_ARRAY_FOREACH (column, &table->columns)
    add_amount (self, column, NULL, FALSE);
  for (gsize i = 0; i < G_N_ELEMENTS (owner_columns) && !self->owner_column; i++)
    if (stal_stored_table_find_column (table, owner_columns[i]) != STAL_NONE)
      self->owner_column = owner_columns[i];
  self->has_durations = stal_instruments_find_duration_column (self->recording, table) != STAL_NONE;
}

static Owner *
intern_owner (Reader *self, const StalRow *row)
{
  g_string_truncate (self->text, 0);
  if (self->owner_column)
    stal_values_append_text (&self->recording->values, stal_row_get_cell (row, self->owner_column),
                             self->text);
  StalStringId name = self->text->len > 0
                          ? stal_builder_add_name (self->builder, self->text->str)
                          : stal_builder_add_own_name (self->builder, N_ ("Unattributed"));

  if (stal_int_map_get (&self->owners_by_name, name) == STAL_NONE)
    {
      stal_int_map_set (&self->owners_by_name, name, self->owners.len);
      stal_array_push (&self->owners, (Owner){ name });
    }
  return &self->owners.data[stal_int_map_get (&self->owners_by_name, name)];
}

static void
read_row (const StalRow *row, gpointer data)
{
  Reader *self = data;
  StalSlice slice;
  double value;

  if (self->amounts.len == 0)
    read_columns (self, row->table);
  if (self->amounts.len == 0 || !stal_row_peek_slice (row, &slice) ||
      (self->has_durations && slice.end == slice.start && !slice.unfinished))
    return;
  Owner *owner = intern_owner (self, row);
  stal_array_push (&owner->edges, (Edge){ *row, slice.start });
  if (slice.end > slice.start)
    stal_array_push (&owner->edges, (Edge){ *row, slice.end, TRUE });
  self->span = (StalRange){ MIN (self->span.start, slice.start), MAX (self->span.end, slice.end) };
  if (stal_values_get_real (&self->recording->values,
                            stal_row_get_cell (row, self->amounts.data[0].mnemonic), &value))
    owner->weight += value * (double) MAX (slice.end - slice.start, 1);
}

static int
compare_edges (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Edge *left = a, *right = b;

  return left->time != right->time ? STAL_COMPARE (left->time, right->time)
                                   : right->is_end - left->is_end;
}

static int
compare_owners (gconstpointer a, gconstpointer b, gpointer unused)
{
  return STAL_COMPARE (((const Owner *) b)->weight, ((const Owner *) a)->weight);
}

/* Whether the readings make a graph. Without lengths, one says nothing of other times, and two of
 * the same moment are of things that no known column tells apart. */
static gboolean
is_series (const Reader *self, const Owner *owner)
{
  for (gsize i = 1; !self->has_durations && i < owner->edges.len; i++)
    if (owner->edges.data[i].time == owner->edges.data[i - 1].time)
      return FALSE;
  return self->has_durations || owner->edges.len > 1;
}

/* Rows that overlap, such as a process's connections, add up. An owner has nothing where it has no
 * row. A graph that would be zero throughout stays empty, unless it leads. */
static StalTrackId
add_graph (Reader *self, const Owner *owner, const Amount *amount, StalTrackId parent,
           StalStringId name)
{
  StalTrackId track = stal_builder_intern_track (self->builder, parent, STAL_TRACK_COUNTER, name);
  const StalStoredTable *table = NULL;
  guint32 column = STAL_NONE;
  gboolean comes_late = self->has_durations && owner->edges.data[0].time > self->span.start;
  gint64 first = comes_late ? self->span.start : -1; /* since when it has been zero */
  gboolean has_values = FALSE, has_read = FALSE;
  double sum = 0, last = 0, value;
  gsize n_open = 0;

  stal_builder_set_counter_unit (self->builder, track, amount->unit);
  if (amount->detail)
    stal_builder_set_track_detail (self->builder, track,
                                   stal_builder_mark_own (self->builder, amount->detail));
  STAL_ARRAY_FOREACH (edge, &owner->edges)
    {
      if (edge->row.table != table)
        column = stal_stored_table_find_column (table = edge->row.table, amount->mnemonic);
      if (stal_values_get_real (&self->recording->values,
                                stal_stored_table_get_cell (table, edge->row.index, column),
                                &value))
        {
          n_open = !self->has_durations ? 1 : edge->is_end ? n_open - 1 : n_open + 1;
          if (edge->is_end)
            sum = n_open > 0 ? sum - value : 0;
          else
            sum = n_open > 1 ? sum + value : value;
          has_read = TRUE;
        }
      if (!has_read || (edge != &stal_array_last (&owner->edges) && edge[1].time == edge->time) ||
          (n_open == 0 && (!self->owner_column || edge->time == self->span.end)))
        continue;
      first = first < 0 ? edge->time : first;
      if (sum == last && (has_values || !amount->is_leading))
        continue;
      if (!has_values && sum != 0 && first < edge->time)
        stal_builder_add_counter_value (self->builder, track, first, 0);
      stal_builder_add_counter_value (self->builder, track, edge->time, sum);
      has_values = TRUE;
      last = sum;
    }
  return track;
}

static StalTrackId
add_titled_graph (Reader *self, const Owner *owner, const Amount *amount, StalTrackId parent)
{
  return add_graph (self, owner, amount, parent,
                    stal_builder_add_name (self->builder, amount->title));
}

/* An owner's row graphs its first amount, and opens to the others. */
static void
add_owners (Reader *self, StalTrackId group)
{
  const Amount *first = self->amounts.data;
  gint64 rank = 0;

  stal_sort (self->owners.data, self->owners.len, sizeof (Owner), compare_owners, NULL);
  STAL_ARRAY_FOREACH (owner, &self->owners)
    {
      if (!is_series (self, owner))
        continue;
      if (rank == MAX_SHOWN_OWNERS)
        {
          group =
              stal_builder_intern_track (self->builder, group, STAL_TRACK_GROUP,
                                         stal_builder_add_own_name (self->builder, N_ ("Others")));
          stal_builder_set_track_rank (self->builder, group, rank);
          stal_builder_collapse_track (self->builder, group);
        }
      StalTrackId track = add_graph (self, owner, first, group, owner->name);
      if (!first->detail)
        stal_builder_set_track_detail (self->builder, track, first->title);
      stal_builder_set_track_rank (self->builder, track, rank++);
      stal_builder_collapse_track (self->builder, track);
      for (gsize i = 1; i < self->amounts.len; i++)
        add_titled_graph (self, owner, &self->amounts.data[i], track);
    }
}

/* A table without owners puts its leading graphs beside its group, where they show while it is
 * folded. @others gets the group if the table has no leading column. */
static void
add_table (Reader *self, StalTrackId parent, const char *schema, StalIds *others)
{
  StalTrackId group =
      stal_instruments_intern_track (self->recording, parent, STAL_TRACK_GROUP, schema);
  gboolean leads = self->amounts.data[0].is_leading;

  STAL_ARRAY_FOREACH (owner, &self->owners)
    stal_sort (owner->edges.data, owner->edges.len, sizeof (Edge), compare_edges, NULL);
  stal_builder_set_track_rank (self->builder, group,
                               leads && self->owner_column ? RANK_LEADING : RANK_FOLDED);
  /* The last reading holds until its row ends. */
  if (self->has_durations)
    stal_builder_cover_time (self->builder, self->span.end);
  if (!leads)
    stal_array_push (others, group);
  else if (!self->owner_column)
    stal_builder_collapse_track (self->builder, group);
  if (self->owner_column)
    add_owners (self, group);
  else if (is_series (self, self->owners.data))
    STAL_ARRAY_FOREACH (amount, &self->amounts)
      add_titled_graph (self, self->owners.data, amount, amount->is_leading ? parent : group);
}

static gboolean
is_retold (const GPtrArray *schemas, const char *schema)
{
  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    if (g_str_equal (sources[i][0], schema))
      return g_ptr_array_find_with_equal_func ((GPtrArray *) schemas, sources[i][1], g_str_equal,
                                               NULL);
  return FALSE;
}

gboolean
stal_instruments_add_graphs (StalInstruments *recording, const GPtrArray *schemas,
                             gboolean is_alone, GError **error)
{
  StalBuilder *builder = recording->import->builder;
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (StalIds) others = { 0 };
  StalTrackId parent = STAL_NONE;
  gboolean going = TRUE, has_leading = FALSE;

  if (!is_alone && schemas->len > 0)
    {
      parent = stal_builder_intern_track (builder, STAL_NONE, STAL_TRACK_GROUP,
                                          stal_builder_add_own_name (builder, N_ ("Graphs")));
      stal_builder_set_track_rank (builder, parent, RANK_FOLDED);
      stal_builder_collapse_track (builder, parent);
    }
  for (guint i = 0; going && i < schemas->len; i++)
    {
      Reader self = { recording, builder, .span = { G_MAXINT64, 0 }, .text = text };
      if (is_retold (schemas, schemas->pdata[i]))
        continue;
      going = stal_instruments_visit_rows (recording, schemas->pdata[i], read_row, &self, error);
      if (going && self.owners.len > 0)
        {
          add_table (&self, parent, schemas->pdata[i], &others);
          has_leading |= self.amounts.data[0].is_leading;
        }
      STAL_ARRAY_FOREACH (owner, &self.owners)
        stal_array_clear (&owner->edges);
      stal_array_clear (&self.owners);
      stal_array_clear (&self.amounts);
      stal_int_map_clear (&self.owners_by_name);
    }
  for (gsize i = 0; has_leading && i < others.len; i++)
    stal_builder_collapse_track (builder, others.data[i]);
  return going;
}
