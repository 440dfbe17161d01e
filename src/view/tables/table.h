/* Rows of typed cells, made on demand. The window, the terminal, JSON and CSV read the same cells,
 * so they cannot disagree. A table belongs to one thread at a time. */
#pragma once

#include "model/trace.h"

typedef enum
{
  STAL_VALUE_NONE,
  STAL_VALUE_TEXT,
  STAL_VALUE_NUMBER, /* an id: digits are not grouped */
  STAL_VALUE_COUNT,
  STAL_VALUE_DURATION,
  STAL_VALUE_WEIGHT,
  STAL_VALUE_PERCENT,
  STAL_VALUE_TIME, /* a moment */
  STAL_VALUE_REAL,
  STAL_VALUE_BOOLEAN,
  STAL_VALUE_UNSIGNED, /* a number above G_MAXINT64, whose bits are in `number` */
  STAL_VALUE_BAR,      /* time by task state, whose sum is in `number` */
} StalValueType;

typedef struct
{
  const StalTaskState *state;
  gint64 time; /* above 0 */
} StalBarPart;

typedef struct
{
  StalValueType type;
  union
  {
    const char *text;
    gint64 number;
    double real;
  };
  const StalMeasure *measure; /* of a weight */
  const char *label;          /* or NULL: how the file shows a number that it recorded */
  const StalBarPart *parts;   /* of a bar */
  guint n_parts;
  gint64 resolution; /* of a moment as people read it; 0 for a nanosecond */
} StalValue;

typedef enum
{
  STAL_COLUMN_NUMERIC = 1 << 0, /* right-aligned, and sorts largest first */
  STAL_COLUMN_MAIN = 1 << 1,    /* takes the spare width, the indentation and the colour mark */
  STAL_COLUMN_QUIET = 1 << 2,   /* dimmed */
  STAL_COLUMN_BAR = 1 << 3,     /* drawn in the window, an object in JSON, and not in text or CSV */
  STAL_COLUMN_BAR_PART = 1 << 4, /* repeats a part of the bar, so JSON leaves it out */
  STAL_COLUMN_SPARE = 1 << 5,    /* the window leaves it out where there is no room */
  STAL_COLUMN_VERBATIM = 1 << 6, /* the title comes from a trace, and is not to be translated */
  /* In JSON, the key "a.b" is the member b of the object a, which is null if its first member is.
   */
  STAL_COLUMN_NESTED = 1 << 7,
  STAL_COLUMN_PLACE = 1 << 8, /* ends in a line number, which shortening keeps */
} StalColumnFlags;

typedef struct
{
  const char *key;   /* in JSON and CSV; NULL leaves the column out of them */
  const char *title; /* marked for translation; NULL leaves it out of what people read */
  int width_px;
  StalColumnFlags flags;
} StalColumn;

typedef enum
{
  STAL_EXPANDER_NONE,
  STAL_EXPANDER_COLLAPSED,
  STAL_EXPANDER_EXPANDED,
} StalExpander;

typedef struct
{
  guint64 key;             /* names the same row in the next table of its kind */
  StalFunctionId function; /* or STAL_NONE */
  guint32 depth;
  StalExpander expander;
  StalInlining inlining;
  gboolean is_muted; /* dimmed as a whole */
} StalRowInfo;

typedef struct
{
  guint column;
  gboolean descending;
} StalSort;

typedef struct StalTable StalTable;

/* The functions take an item: a row's number before sorting. */
typedef struct
{
  /* A text that has to be put together goes into @scratch, which arrives empty. */
  StalValue (*get_value) (const StalTable *self, gsize item, guint column, GString *scratch);
  /* Optional; by default the key is the item. */
  StalRowInfo (*get_info) (const StalTable *self, gsize item);
  /* Optional, for a table that orders its items itself. */
  void (*sort) (StalTable *self, StalSort sort);
  /* Frees what the table holds, but not the table. */
  void (*clear) (StalTable *self);
  gboolean is_tree;
} StalTableClass;

struct StalTable
{
  const StalTableClass *class;
  const StalTrace *trace;
  const StalColumn *columns;
  guint n_columns;
  gsize n_rows;
  guint32 *order;  /* the item of each row; NULL while unsorted */
  guint32 *by_key; /* the rows in the order of their keys; NULL unless indexed */
};

/* Allocates a zeroed struct of @size that starts with a StalTable, and references @trace. */
gpointer stal_table_alloc (gsize size, const StalTableClass *class, const StalTrace *trace,
                           const StalColumn *columns, guint n_columns);
void stal_table_free (StalTable *self);

static inline gsize
stal_table_get_item (const StalTable *self, gsize row)
{
  return self->order ? self->order[row] : row;
}

StalValue stal_table_get_value (const StalTable *self, gsize row, guint column, GString *scratch);
StalRowInfo stal_table_get_info (const StalTable *self, gsize row);
/* Makes finding a key fast, until the next sort. Not for a table whose rows change in place. */
void stal_table_index (StalTable *self);
/* The row with @key, or -1. Linear without an index. */
gssize stal_table_find (const StalTable *self, guint64 key);
/* Stable; rows with no value go last. */
void stal_table_sort (StalTable *self, StalSort sort);

/* The translated title of a column, which must have a title. */
const char *stal_column_get_title (const StalColumn *self);
/* Appends @value as people read it, on one line. */
void stal_value_append (const StalValue *value, GString *out);

static inline StalValue
stal_value_text (const char *text)
{
  return (StalValue){ STAL_VALUE_TEXT, .text = text };
}

static inline StalValue
stal_value_of (StalValueType type, gint64 number)
{
  return (StalValue){ type, .number = number };
}

/* A moment with as many digits as a list of the whole trace needs. */
static inline StalValue
stal_value_moment (const StalTrace *trace, gint64 time)
{
  return (StalValue){ STAL_VALUE_TIME, .number = time, .resolution = trace->duration_ns / 10000 };
}

static inline StalValue
stal_value_pid (const StalTrace *trace, StalProcessId process)
{
  gint64 pid = trace->processes.data[process].pid;

  return pid == STAL_NO_NUMBER ? (StalValue){ 0 } : stal_value_of (STAL_VALUE_NUMBER, pid);
}

/* Programs get the name of @function's binary, and people its label. */
static inline StalValue
stal_value_binary (const StalTrace *trace, StalFunctionId function)
{
  return (StalValue){ STAL_VALUE_TEXT, .text = stal_trace_get_binary_name (trace, function),
                      .label = stal_trace_get_binary_label (trace, function) };
}

static inline StalValue
stal_value_real (double real)
{
  return (StalValue){ STAL_VALUE_REAL, .real = real };
}

static inline StalValue
stal_value_weight (gint64 weight, const StalMeasure *measure)
{
  return (StalValue){ STAL_VALUE_WEIGHT, .number = weight, .measure = measure };
}

static inline StalValue
stal_value_percent (gint64 part, gint64 whole)
{
  return whole == 0
             ? (StalValue){ 0 }
             : (StalValue){ STAL_VALUE_PERCENT, .real = 100 * (double) part / (double) whole };
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalTable, stal_table_free)

/* How wide text is, for laying out columns where no font is at hand. */

/* The cells that UTF-8 @text takes in a terminal: two for a wide character, none for a mark that
 * combines with the one before it. */
gsize stal_text_count_cells (const char *text);
