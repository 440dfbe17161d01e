#include "view/hotspots/table.h"

#include "base/i18n.h"
#include "view/hotspots/wording.h"

enum
{
  RANK,
  TITLE,
  NAME,
  CLASS_TITLE,
  CLASS,
  CONFIDENCE_TITLE,
  CONFIDENCE,
  TOTAL,
  SHARE,
  IPC,
  MISS_RATE,
  GAIN,
  BAR, /* last, so that a narrow list hides it before any figure */
  KIND,
  LIBRARY,
  FIXABLE,
  WAITED,
  SAMPLES,
  PATTERN,
  N_COLUMNS
};

static const StalColumn columns[N_COLUMNS] = {
  [RANK] = { "rank", N_ ("#"), 44, STAL_COLUMN_QUIET | STAL_COLUMN_SPARE },
  [TITLE] = { NULL, N_ ("Function"), 110, STAL_COLUMN_MAIN },
  [NAME] = { "function" },
  [CLASS_TITLE] = { NULL, N_ ("Class"), 92 },
  [CLASS] = { "class" },
  [CONFIDENCE_TITLE] = { NULL, N_ ("Confidence"), 100, STAL_COLUMN_SPARE },
  [CONFIDENCE] = { "confidence" },
  [TOTAL] = { "total", N_ ("Time Lost"), 96, STAL_COLUMN_NUMERIC },
  [SHARE] = { "percent", N_ ("Share"), 68, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [IPC] = { "ipc", N_ ("IPC"), 60, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [MISS_RATE] = { "miss_percent", N_ ("Miss Rate"), 88, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [GAIN] = { "max_gain", N_ ("Max Gain"), 88, STAL_COLUMN_NUMERIC | STAL_COLUMN_SPARE },
  [BAR] = { "costs", N_ ("Costs"), 120, STAL_COLUMN_BAR | STAL_COLUMN_SPARE },
  [KIND] = { "kind" },
  [LIBRARY] = { "library" },
  [FIXABLE] = { "fixable" },
  [WAITED] = { "waited" },
  [SAMPLES] = { "samples" },
  [PATTERN] = { "pattern" },
};

typedef struct
{
  StalTable table;
  const StalHotspots *report;
  StalMeasure measure;
  StalColumn columns[N_COLUMNS];
} HotspotTable;

const StalTaskState *
stal_cost_get_bar_state (StalCost cost)
{
  static const StalTaskState states[STAL_N_COSTS] = {
    [STAL_COST_OWN] = { "own" },
    [STAL_COST_LIBRARY] = { "library" },
    [STAL_COST_ALLOCATION] = { "allocation" },
    [STAL_COST_LOCKING] = { "locking" },
    [STAL_COST_LOCK_WAIT] = { "lock_wait" },
    [STAL_COST_SYSCALL] = { "syscall" },
    [STAL_COST_IO_WAIT] = { "io_wait" },
    [STAL_COST_KERNEL] = { "kernel" },
    [STAL_COST_COPYING] = { "copying" },
    [STAL_COST_UNNAMED] = { "unnamed" },
    [STAL_COST_SLEEP] = { "sleep" },
    [STAL_COST_READY] = { "runnable" },
  };

  return &states[cost];
}

/* @scratch gets the parts, and after them the label. */
static StalValue
get_bar (const StalHotspots *report, const StalHotspot *hotspot, GString *scratch)
{
  StalBarPart parts[STAL_N_COSTS] = { 0 };
  StalValue bar = { STAL_VALUE_BAR, .number = hotspot->total };

  g_string_set_size (scratch, sizeof parts);
  for (StalCost cost = 0; cost < STAL_N_COSTS; cost++)
    if (hotspot->costs[cost] > 0)
      {
        g_string_append_printf (scratch, "%s%s %s", bar.n_parts ? ", " : "",
                                stal_cost_get_title (cost),
                                stal_hotspots_format (report, hotspot->costs[cost]).text);
        parts[bar.n_parts++] =
            (StalBarPart){ stal_cost_get_bar_state (cost), hotspot->costs[cost] };
      }
  bar.parts = memcpy (scratch->str, parts, sizeof parts);
  bar.label = scratch->str + sizeof parts;
  return bar;
}

static StalValue
get_gain (const StalHotspots *report, const StalHotspot *hotspot, GString *scratch)
{
  double gain = stal_hotspot_get_gain (hotspot, report);

  g_string_append (scratch, stal_hotspot_format_gain (hotspot, report).text);
  return gain > 0 ? (StalValue){ STAL_VALUE_REAL, .real = gain, .label = scratch->str }
                  : (StalValue){ 0 };
}

static StalValue
get_value (const StalTable *table, gsize item, guint column, GString *scratch)
{
  static const char *const kinds[] = { [STAL_CULPRIT_USER] = "user",
                                       [STAL_CULPRIT_FOREIGN] = "library",
                                       [STAL_CULPRIT_UNKNOWN] = "unknown-caller",
                                       [STAL_CULPRIT_COLLECTOR] = "collector" };
  const HotspotTable *self = (const HotspotTable *) table;
  const StalHotspot *hotspot = &self->report->ranked.data[item];

  switch (column)
    {
    case RANK:
      return stal_value_of (STAL_VALUE_NUMBER, (gint64) item + 1);
    case TITLE:
    case NAME:
      stal_hotspot_append_name (hotspot, self->report, column == NAME, scratch);
      return stal_value_text (scratch->str);
    case CLASS_TITLE:
      return stal_value_text (stal_hotspot_get_title (hotspot));
    case CLASS:
      return stal_value_text (stal_hotspot_class_get_name (hotspot->class));
    case CONFIDENCE_TITLE:
      return stal_value_text (stal_confidence_get_title (hotspot->confidence));
    case CONFIDENCE:
      return stal_value_text (stal_confidence_get_name (hotspot->confidence));
    case TOTAL:
      return stal_value_weight (hotspot->total, &self->measure);
    case SHARE:
      return stal_value_percent (hotspot->total, stal_hotspot_get_whole (hotspot, self->report));
    case PATTERN:
      return hotspot->pattern ? stal_value_text (stal_heap_pattern_get_name (hotspot->pattern))
                              : (StalValue){ 0 };
    case BAR:
      return get_bar (self->report, hotspot, scratch);
    case IPC:
      return hotspot->ipc < 0 ? (StalValue){ 0 } : stal_value_real (hotspot->ipc);
    case MISS_RATE:
      return hotspot->miss_rate < 0
                 ? (StalValue){ 0 }
                 : (StalValue){ STAL_VALUE_PERCENT, .real = 100 * hotspot->miss_rate };
    case GAIN:
      return get_gain (self->report, hotspot, scratch);
    case KIND:
      return stal_value_text (kinds[hotspot->kind]);
    case LIBRARY:
      return stal_value_text (stal_trace_get_binary_name (table->trace, hotspot->function));
    case FIXABLE:
      return stal_value_weight (hotspot->fixable, &self->measure);
    case WAITED:
      return stal_value_weight (hotspot->waited, &self->measure);
    default:
      return stal_value_of (STAL_VALUE_COUNT, hotspot->n_samples);
    }
}

static StalRowInfo
get_info (const StalTable *table, gsize item)
{
  const StalHotspot *hotspot = &stal_hotspot_table_get_report (table)->ranked.data[item];

  /* On a heap, a function may have a row for each figure. */
  guint32 variant = hotspot->figure << 8;

  if (hotspot->kind < STAL_CULPRIT_UNKNOWN)
    return (StalRowInfo){ stal_pair (variant, hotspot->function), hotspot->function };
  return (StalRowInfo){ stal_pair (variant | hotspot->kind, hotspot->function), STAL_NONE };
}

static void
clear (StalTable *table)
{
  stal_hotspots_unref (stal_hotspot_table_get_report (table));
}

StalTable *
stal_hotspot_table_new (const StalHotspots *report)
{
  static const StalTableClass class = { get_value, get_info, NULL, clear };
  HotspotTable *self =
      stal_table_alloc (sizeof (HotspotTable), &class, report->trace, columns, N_COLUMNS);
  const StalHotspotSources *sources = &report->sources;

  self->report = stal_hotspots_ref (report);
  self->measure = (StalMeasure){ .name = "", .unit = sources->unit, .scale = 1 };
  self->table.n_rows = report->ranked.len;
  self->table.columns = memcpy (self->columns, columns, sizeof columns);
  if (sources->cycles == STAL_NONE || sources->instructions == STAL_NONE)
    self->columns[IPC].title = NULL;
  if (sources->cache_references == STAL_NONE || sources->cache_misses == STAL_NONE)
    self->columns[MISS_RATE].title = NULL;
  if (sources->unit != STAL_UNIT_BYTES)
    self->columns[PATTERN].key = NULL;
  if (sources->unit == STAL_UNIT_BYTES)
    {
      self->columns[TOTAL].title = N_ ("Bytes");
      self->columns[BAR].title = NULL;
      self->columns[GAIN].title = NULL;
    }
  else if (sources->unit != STAL_UNIT_NANOSECONDS)
    self->columns[TOTAL].title = N_ ("Weight");
  else if (report->basis == STAL_BASIS_CRITICAL_PATH)
    self->columns[TOTAL].title = N_ ("Wall Time");
  return &self->table;
}

const StalHotspots *
stal_hotspot_table_get_report (const StalTable *table)
{
  return ((const HotspotTable *) table)->report;
}

const StalHotspot *
stal_hotspot_table_get_hotspot (const StalTable *table, gsize row)
{
  return &stal_hotspot_table_get_report (table)->ranked.data[stal_table_get_item (table, row)];
}
