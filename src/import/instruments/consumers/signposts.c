/* Signposts and points of interest, each shown once however many tables hold it. */
#include "import/instruments/consumers/consumers.h"

#include "base/i18n.h"
#include "base/sort.h"
#include "import/instruments/swift/signposts.h"
#include "import/instruments/tables/rows.h"

/* Signposts come before the threads of their process, but for those of the system. */
#define OWN_RANK (-1)
#define SYSTEM_PREFIX "com.apple."

/* Of two tables that hold a signpost the earlier counts, so Instruments' own pairing comes first,
 * and the tables without a category come last. */
static const char *const schemas[] = {
  "OSSignpostIntervals", "os-signpost-interval",   "os-signpost",
  "region-of-interest",  "PointsOfInterestEvents", NULL
};

/* A Begin or End row. */
typedef struct
{
  StalRow row;
  StalSlice slice;
  gboolean is_begin;
  guint32 outer; /* the Begin with the same key that was open before this one */
} Edge;

typedef struct
{
  StalImport *import;
  guint32 schema; /* the one being read */
  StalIntMap schemas_by_signpost;
  STAL_ARRAY (Edge) edges;
} Reader;

static StalTrackId
get_track (const StalRow *row)
{
  StalTrackId process = stal_row_get_process_track (row);
  const char *subsystem = stal_row_peek_text (row, "subsystem");
  const char *category = stal_row_peek_text (row, "category");

  if (g_str_equal (category, "PointsOfInterest") ||
      stal_stored_table_find_column (row->table, "category") == STAL_NONE)
    {
      StalTrackId track = stal_instruments_intern_track (
          row->recording, process, STAL_TRACK_EVENTS,
          stal_builder_mark_own (row->recording->import->builder, N_ ("Points of Interest")));
      stal_builder_set_track_rank (row->recording->import->builder, track, OWN_RANK);
      return track;
    }
  StalTrackId parent = *subsystem ? stal_instruments_intern_track (row->recording, process,
                                                                   STAL_TRACK_GROUP, subsystem)
                                  : process;
  StalTrackId track = stal_instruments_intern_track (
      row->recording, parent, STAL_TRACK_EVENTS,
      *category ? category
                : stal_builder_mark_own (row->recording->import->builder, N_ ("Signposts")));
  if (!g_str_has_prefix (subsystem, SYSTEM_PREFIX))
    stal_builder_set_track_rank (row->recording->import->builder, *subsystem ? parent : track,
                                 OWN_RANK);
  return track;
}

static void
add_signpost (Reader *self, const StalRow *row, StalSlice slice, gboolean is_interval)
{
  slice.function =
      stal_instruments_intern_event_name (row->recording, stal_row_get_text (row, "name"));
  guint64 key = stal_hash_mix (stal_hash_mix (slice.start, is_interval),
                               stal_pair (stal_row_get_thread (row), slice.function));

  if (!stal_claim_event (&self->schemas_by_signpost, key, self->schema))
    return;
  slice.owner = stal_owner_thread (stal_row_get_thread (row));
  if (is_interval)
    stal_builder_add_slice (self->import->builder, get_track (row), &slice);
  else
    stal_builder_add_owned_instant (self->import->builder, get_track (row), slice);
}

static void
read_row (const StalRow *row, gpointer data)
{
  Reader *self = data;
  const char *type = stal_row_peek_text (row, "event-type");
  gboolean is_begin = g_str_equal (type, "Begin");
  StalSlice slice;

  if (stal_row_is_swift_signpost (row) || !stal_row_read_slice (row, &slice))
    return;
  if (is_begin || g_str_equal (type, "End"))
    stal_array_push (&self->edges, (Edge){ *row, slice, is_begin, STAL_NONE });
  else
    add_signpost (self, row, slice,
                  stal_instruments_find_duration_column (row->recording, row->table) != STAL_NONE);
}

/* What a Begin and its End have in common. */
static guint64
get_pairing_key (const StalRow *row)
{
  const char *scope = stal_row_peek_text (row, "scope");
  guint64 owner = g_str_equal (scope, "System")   ? 0
                  : g_str_equal (scope, "Thread") ? stal_pair (1, stal_row_get_thread (row))
                                                  : stal_pair (2, stal_row_get_process_track (row));
  guint64 key = stal_hash_mix (
      owner, stal_pair (stal_row_get_text (row, "subsystem"), stal_row_get_text (row, "category")));

  return stal_hash_mix (
      key, stal_pair (stal_row_get_text (row, "name"), stal_row_get_text (row, "identifier")));
}

static int
compare_edges (gconstpointer a, gconstpointer b, gpointer data G_GNUC_UNUSED)
{
  return STAL_COMPARE (((const Edge *) a)->slice.start, ((const Edge *) b)->slice.start);
}

static gboolean
is_stopped (const Reader *self, gsize edge)
{
  return !stal_progress_check_step (self->import->progress, edge, NULL);
}

/* An End closes the latest Begin with its key. */
static void
pair_edges (Reader *self)
{
  g_auto (StalIntMap) latest = { 0 }; /* a position from 1, or 0 if all are closed */
  Edge *edges = self->edges.data;

  stal_sort (edges, self->edges.len, sizeof *edges, compare_edges, NULL);
  for (guint32 i = 0; i < self->edges.len; i++)
    {
      if (is_stopped (self, i))
        break;
      guint64 key = get_pairing_key (&edges[i].row);
      guint32 open = stal_int_map_get (&latest, key);
      if (open == STAL_NONE)
        open = 0;
      if (edges[i].is_begin)
        {
          edges[i].slice.unfinished = TRUE;
          edges[i].outer = open;
          stal_int_map_set (&latest, key, i + 1);
        }
      else if (open > 0)
        {
          Edge *begin = &edges[open - 1];
          begin->slice.unfinished = FALSE;
          begin->slice.end = edges[i].slice.start;
          begin->slice.end_arguments = edges[i].slice.arguments;
          stal_int_map_set (&latest, key, begin->outer);
        }
      else
        stal_diagnostics_count_harmless (
            self->import->diagnostics,
            _ ("Signposts that end without having begun were left off the timeline"),
            STAL_PLACE_NONE, 0);
    }
  for (gsize i = 0; i < self->edges.len && !is_stopped (self, i); i++)
    if (edges[i].is_begin)
      add_signpost (self, &edges[i].row, edges[i].slice, TRUE);
  stal_array_clear (&self->edges);
}

static gboolean
consume (StalInstruments *recording, GError **error)
{
  Reader self = { .import = recording->import };
  gboolean going = TRUE;

  for (; going && schemas[self.schema]; self.schema++)
    {
      going = stal_instruments_visit_rows (recording, schemas[self.schema], read_row, &self, error);
      if (going && self.edges.len > 0)
        pair_edges (&self);
    }
  stal_array_clear (&self.edges);
  stal_int_map_clear (&self.schemas_by_signpost);
  return going;
}

const StalConsumer stal_signposts_consumer = { schemas, consume };
