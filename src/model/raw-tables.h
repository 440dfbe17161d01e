/* The tables of a recording as its file has them, for formats that are made of tables. */
#pragma once

#include "base/array.h"
#include "model/ids.h"

#include <gio/gio.h>

typedef enum
{
  STAL_RAW_EMPTY,
  STAL_RAW_TEXT,
  STAL_RAW_INTEGER,
  STAL_RAW_UNSIGNED, /* above G_MAXINT64; `number` has its bits */
  STAL_RAW_REAL,
  STAL_RAW_TIME,     /* nanoseconds from the trace's start, never negative */
  STAL_RAW_DURATION, /* nanoseconds, never negative */
} StalRawKind;

typedef struct
{
  StalRawKind kind;
  union
  {
    gint64 number;
    double real;
  };
} StalRawCell;

typedef struct
{
  const char *mnemonic; /* unique in its table, and not empty */
  const char *title;
} StalRawColumn;

typedef struct
{
  const char *name; /* unique in the trace, and not empty */
  gsize n_rows;
  STAL_ARRAY (StalRawColumn) columns;
  guint32 time_column;     /* when a row starts, or STAL_NONE */
  guint32 duration_column; /* how long it lasts, or STAL_NONE */
} StalRawTable;

/* The open rows of one table. They must be freed before the trace. */
typedef struct StalRawRows StalRawRows;
struct StalRawRows
{
  /* Unless @text is NULL, appends the cell as the recorder shows it, in valid UTF-8. */
  StalRawCell (*get_cell) (const StalRawRows *self, gsize row, guint column, GString *text);
  void (*free) (StalRawRows *self);
};

/* Implemented by an importer, and owned by the trace. */
typedef struct StalRawTables StalRawTables;
struct StalRawTables
{
  STAL_ARRAY (StalRawTable) list; /* by name */
  /* It may read a file and is called on workers, several at a time. */
  StalRawRows *(*open) (const StalRawTables *self, gsize index, GCancellable *cancellable,
                        GError **error);
  void (*free) (StalRawTables *self);
};
