/* A pull scanner for JSON of any size. The caller walks the large containers a member or an element
 * at a time, and takes everything smaller whole, as text that is checked but not decoded.
 *
 * Beyond the standard it takes what careless writers produce: NaN and Infinity, a comma before a
 * closing bracket, and any byte but NUL in a string. */
#pragma once

#include "io/source.h"

/* Of the containers in one value that is taken whole. */
#define STAL_JSON_DEPTH_LIMIT 4096

typedef enum
{
  STAL_JSON_ABSENT,
  STAL_JSON_NULL,
  STAL_JSON_FALSE,
  STAL_JSON_TRUE,
  STAL_JSON_NUMBER,
  STAL_JSON_STRING,
  STAL_JSON_ARRAY,
  STAL_JSON_OBJECT,
} StalJsonType;

/* It points into the window, so it lasts until the next call on the scanner that has the source. */
typedef struct
{
  const char *text; /* a string's is without the quotes */
  guint32 length;
  guint8 type; /* a StalJsonType */
  guint8 has_escapes;
} StalJsonValue;

typedef struct
{
  const char *text;
  gsize length;
} StalJsonKey;

#define STAL_JSON_KEY(literal)                                                                     \
  {                                                                                                \
    literal, sizeof (literal) - 1                                                                  \
  }

typedef enum
{
  STAL_JSON_OK,
  STAL_JSON_CUT_OFF,
  STAL_JSON_MALFORMED, /* or nested past the limit */
} StalJsonStatus;

#define STAL_JSON_N_GUESSES 32

/* The text from one value to the next, such as ',"name":', as it was last seen after some member.
 */
typedef struct
{
  guint64 words[2];
  guint64 masks[2];
  guint32 length; /* 0 for no guess */
  guint32 index;  /* of its key */
  guint32 next;   /* the guess for what follows its value */
} StalJsonGuess;

/* For many objects that are spelled alike. Set the keys, at most 32, and leave the rest zero. */
typedef struct
{
  const StalJsonKey *keys;
  gsize n_keys;
  guint32 found; /* a bit for each member that the last object had */
  StalJsonGuess guesses[STAL_JSON_N_GUESSES];
} StalJsonRecords;

/* Once `status` is not OK, every call returns FALSE. */
typedef struct
{
  StalJsonStatus status;
  const char *at; /* after a fault, its place */

  /* Private. */
  const char *end;
  StalSource *source;
  gboolean is_first; /* so no comma is due */
} StalJsonScanner;

StalJsonScanner stal_json_scan_source (StalSource *source);
/* A scanner that has entered @container, or yields nothing if that is not of @type. */
StalJsonScanner stal_json_scan_inside (const StalJsonValue *container, StalJsonType type);

/* Steps into the next value if it is of @type, an array or an object. */
gboolean stal_json_enter (StalJsonScanner *self, StalJsonType type);
/* Whether a value follows, which must then be read or entered. At the end, steps out. */
gboolean stal_json_next_element (StalJsonScanner *self);
gboolean stal_json_next_member (StalJsonScanner *self, StalJsonValue *key);
gboolean stal_json_read (StalJsonScanner *self, StalJsonValue *value);
/* Also finds the members called @keys in the same pass. Those that @value lacks are absent. */
gboolean stal_json_read_members (StalJsonScanner *self, StalJsonValue *value,
                                 const StalJsonKey *keys, gsize n_keys, StalJsonValue *members);
/* Faster, for expecting each key where the object before had it. Sets only the @members that are
 * `found`. */
gboolean stal_json_read_record (StalJsonScanner *self, StalJsonRecords *records,
                                StalJsonValue *value, StalJsonValue *members);
/* Whether only white space is left. */
gboolean stal_json_is_at_end (StalJsonScanner *self);

/* The same search in a value that was already read, of any type. */
void stal_json_get_members (const StalJsonValue *object, const StalJsonKey *keys, gsize n_keys,
                            StalJsonValue *members);
StalJsonValue stal_json_get_member (const StalJsonValue *object, const char *key);
