/* An event's arguments stay where the importer found them until someone selects the event. */
#pragma once

#include "model/slices.h"

typedef struct StalArgumentSource StalArgumentSource;

/* @name and @value are valid UTF-8. Nested values have names such as "data.url". */
typedef void (*StalArgumentFunc) (const char *name, const char *value, gpointer data);

/* Implemented by an importer, and owned by the trace. */
struct StalArgumentSource
{
  /* Calls @func for each. It may read a file and is called on workers, several at a time. */
  gboolean (*read) (StalArgumentSource *self, StalArgumentsRef ref, StalArgumentFunc func,
                    gpointer data, GError **error);
  void (*free) (StalArgumentSource *self);
};
