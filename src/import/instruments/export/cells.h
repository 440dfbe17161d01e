/* Makes values of the elements in rows, following `id` and `ref`: the second half of rows.h.
 *
 * An element's message comes after its children's, and replaces them with one value. */
#pragma once

#include "base/parallel.h"
#include "import/instruments/export/stacks.h"
#include "io/xml-scanner.h"

#define STAL_EXPORT_NO_ID G_MAXUINT64

typedef enum
{
  STAL_MESSAGE_REFERENCES,
  STAL_MESSAGE_ELEMENT,
  STAL_MESSAGE_ROW,
} StalExportMessageKind;

typedef struct
{
  StalMessage message;
  StalType type;
  guint32 length;
  guint64 offset; /* of the first */
  StalXmlReference references[];
} StalReferencesMessage;

typedef struct
{
  StalType type;
  gboolean is_reference; /* to the value called `id` */
  guint64 id;
  guint64 number; /* an address, a source's line or a reference's offset */
} StalExportTag;

typedef struct
{
  StalMessage message;
  StalExportTag tag;
  gsize n_children;
  gsize label_length; /* for a frame or binary, of its name */
  gsize text_length; /* a binary has its path, `arch` and UUID, apart by NULs; a frame, `inlined` */
  char bytes[];      /* the label, a NUL and the text */
} StalElementMessage;

typedef enum
{
  STAL_ROW_WHOLE,
  STAL_ROW_DAMAGED,
  STAL_ROW_TOO_DEEP,
  STAL_ROW_CUT_OFF, /* by the end of the input */
} StalRowStatus;

typedef struct
{
  StalMessage message;
  StalRowStatus status;
  guint64 offset;
} StalRowMessage;

/* Set the first four members and leave the rest zero. */
typedef struct
{
  STAL_OWN_CACHE_LINES StalValues *values;
  StalStackMaker *stacks;
  void (*take_row) (const StalRowMessage *row, const StalIds *cells, gpointer data);
  gpointer data;

  /* Ids count up from 1, so nearly all fit an array. Both hold the value plus 1. */
  StalIds dense_ids;
  StalIntMap sparse_ids;
  gsize n_ids;
  StalIds cells; /* the row's, then the children of each open element */
} StalCellMaker;

void stal_cell_maker_take (StalBatch batch, gpointer maker);
/* Forgets the ids, which start again in each document. */
void stal_cell_maker_clear (StalCellMaker *self);
