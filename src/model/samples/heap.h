/* Turns a source's allocations and frees into the measures and the tracks of a heap.
 *
 * Allocations of one time, stack and class of size become one sample, so a source that has only a
 * coarse clock takes little memory. */
#pragma once

#include "model/builder.h"

typedef struct StalHeap StalHeap;

/* Blocks of one kind are alike, and a free takes the youngest. A source that tells its blocks apart
 * makes a kind for each. */
typedef struct
{
  StalThreadId thread;
  StalBacktraceId backtrace;
  gint64 size;
  StalStringId type; /* may be empty */
} StalBlockKind;

/* With @has_ticks, the source's times are those of a timer, with many events between two. */
StalHeap *stal_heap_new (StalBuilder *builder, StalProcessId process, gboolean has_ticks);
void stal_heap_free (StalHeap *self);

/* Kinds are numbered from 0. */
guint32 stal_heap_add_kind (StalHeap *self, StalBlockKind kind);
/* The time of the events that follow. An earlier one changes nothing. */
void stal_heap_advance (StalHeap *self, gint64 time);
void stal_heap_allocate (StalHeap *self, guint32 id);
/* FALSE if no block of the kind @id is alive. */
gboolean stal_heap_release (StalHeap *self, guint32 id);
/* After the last event. */
void stal_heap_finish (StalHeap *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalHeap, stal_heap_free)
