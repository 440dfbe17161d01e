/* A call tree whose nodes name their parents by id, in any order, and samples that point into it.
 */
#pragma once

#include "import/importer.h"

typedef struct
{
  StalFunctionId function; /* STAL_NONE for a root that is no frame */
  guint32 parent;          /* an index, or STAL_NONE */
  StalStackId stack;       /* STAL_NONE until asked for */
  gboolean is_defined;
  gboolean is_visited;
} StalV8Node;

/* A zeroed one is empty. */
typedef struct
{
  STAL_ARRAY (StalV8Node) nodes;
  StalIntMap by_id;
  StalIds path;
} StalV8Nodes;

void stal_v8_nodes_define (StalV8Nodes *self, gint64 id, StalFunctionId function);
void stal_v8_nodes_link (StalV8Nodes *self, gint64 parent, gint64 child);
/* Once all nodes are known. Missing nodes and cycles shorten the stack, with a warning. */
StalStackId stal_v8_nodes_get_stack (StalV8Nodes *self, StalImport *import, gint64 id);
/* Adds a sample of "cpu-time" at each of @times, in any order, for the node in @ids. Each lasts
 * until the next, and the last until @end, or no time at all if that is earlier. */
void stal_v8_nodes_add_samples (StalV8Nodes *self, StalImport *import, StalThreadId thread,
                                const StalNumbers *times, const StalNumbers *ids, gint64 end);
void stal_v8_nodes_clear (StalV8Nodes *self);
