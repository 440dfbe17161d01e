/* The packets that a program writes about itself, and the interned data that they refer to. */
#pragma once

#include "import/perfetto/reader.h"

/* The tables of interned data. */
typedef enum
{
  STAL_PERFETTO_CATEGORIES = 1,
  STAL_PERFETTO_EVENT_NAMES = 2,
  STAL_PERFETTO_ARGUMENT_NAMES = 3,
  STAL_PERFETTO_FUNCTION_NAMES = 5,
  STAL_PERFETTO_FRAMES = 6,
  STAL_PERFETTO_CALLSTACKS = 7,
  STAL_PERFETTO_MAPPING_PATHS = 17,
  STAL_PERFETTO_MAPPINGS = 19,
  STAL_PERFETTO_ARGUMENT_STRINGS = 29,
} StalPerfettoTable;

void stal_perfetto_read_interned (StalPerfettoReader *self, StalByteReader tables);
/* A string of the current sequence, until more is interned. Empty, with a warning, if it is lost.
 */
StalByteReader stal_perfetto_get_interned (StalPerfettoReader *self, StalPerfettoTable table,
                                           guint64 id);
void stal_perfetto_read_sample (StalPerfettoReader *self, StalByteReader message);

void stal_perfetto_read_track_descriptor (StalPerfettoReader *reader, StalByteReader descriptor);
/* The packets that described threads and processes before there were tracks. */
void stal_perfetto_read_old_descriptor (StalPerfettoReader *reader, StalByteReader descriptor,
                                        gboolean is_thread);
void stal_perfetto_read_track_event (StalPerfettoReader *reader, StalByteReader message);
void stal_perfetto_finish_track_events (StalPerfettoReader *reader);
