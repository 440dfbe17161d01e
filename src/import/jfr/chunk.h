/* One chunk of a flight recording. It describes its own types, so values are found by name. */
#pragma once

#include "base/array.h"
#include "base/int-map.h"
#include "base/string-pool.h"

#define STAL_JFR_MAGIC "FLR"
#define STAL_JFR_HEADER_SIZE 68

typedef struct StalJfrType StalJfrType;

typedef struct
{
  guint16 major;
  guint16 minor;
  guint64 size;
  guint64 metadata; /* its offset */
  gint64 start_ns;
  gint64 duration_ns;
  gint64 start_ticks;
  gint64 ticks_per_second;
} StalJfrHeader;

/* A value that is still encoded. A missing one has no type, and reads as 0 or as empty text. */
typedef struct
{
  const StalJfrType *type;
  guint32 at;
  guint32 end;
  gboolean is_array;
} StalJfrValue;

typedef struct
{
  StalJfrHeader header;
  gboolean has_failed; /* a value ran past its end; whoever has dealt with that resets it */

  /* Private. */
  const guint8 *data;
  gint64 steps_left;
  StalStringPool *strings;
  StalIntMap texts; /* by offset */
  GPtrArray *types;
  StalIntMap type_ids;
} StalJfrChunk;

/* @data has STAL_JFR_HEADER_SIZE bytes. FALSE if they cannot be a header. */
gboolean stal_jfr_read_header (const guint8 *data, StalJfrHeader *header);

/* Reads the types and constant pools of the whole chunk at @data. Even if that fails, @n_framed is
 * how many bytes are known to hold no other chunk, and the chunk must be cleared. */
gboolean stal_jfr_chunk_open (StalJfrChunk *self, const guint8 *data, StalJfrHeader header,
                              gsize *n_framed);
void stal_jfr_chunk_clear (StalJfrChunk *self);

/* Start with a zeroed @event. */
gboolean stal_jfr_next_event (StalJfrChunk *self, StalJfrValue *event);
const char *stal_jfr_get_type_name (StalJfrValue value);
const char *stal_jfr_find_type_name (const StalJfrChunk *self, guint64 id);

/* A field that refers to a constant gives that constant. */
StalJfrValue stal_jfr_get (StalJfrChunk *self, StalJfrValue value, const char *name);
gint64 stal_jfr_get_number (StalJfrChunk *self, StalJfrValue value, const char *name);
/* Also of a field that only wraps a string, as a symbol does. Lasts as long as the chunk. */
const char *stal_jfr_get_text (StalJfrChunk *self, StalJfrValue value, const char *name);

/* The length of @array, which becomes its first element. */
guint32 stal_jfr_enter_array (StalJfrChunk *self, StalJfrValue *array);
void stal_jfr_next_element (StalJfrChunk *self, StalJfrValue *element);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalJfrChunk, stal_jfr_chunk_clear)
