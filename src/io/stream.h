/* Bytes read front to back: a file, or a filter over another stream. */
#pragma once

#include "base/progress.h"

typedef struct StalStream StalStream;

struct StalStream
{
  /* Up to @size bytes; 0 at the end; -1 with @error set. Bytes before a fault are delivered first.
   */
  gssize (*read) (StalStream *self, guint8 *buffer, gsize size, GError **error);
  void (*free) (StalStream *self);
  /* Optional: see stal_source_dup_file(). */
  int (*dup_file) (const StalStream *self);
};

/* Opens @path for reading only, or standard input for "-". What is read advances @progress. */
StalStream *stal_stream_open_file (const char *path, StalProgress *progress, GError **error);

/* Reads @bytes, then goes on with @rest, which it takes and which may be NULL. */
StalStream *stal_stream_new_prefixed (GBytes *bytes, StalStream *rest);

static inline void
stal_stream_free (StalStream *self)
{
  self->free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalStream, stal_stream_free)
