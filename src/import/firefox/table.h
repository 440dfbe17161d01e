/* A table of a Firefox Profiler file. The processed form stores columns, and the Gecko form rows
 * with a schema; both are read as columns. */
#pragma once

#include "base/array.h"
#include "io/json-scanner.h"

#define STAL_FIREFOX_MAX_COLUMNS 8

/* Values point into the text that they were read from. */
typedef STAL_ARRAY (StalJsonValue) StalFirefoxValues;
STAL_DEFINE_ARRAY_CLEAR (StalFirefoxValues, stal_firefox_values_clear)

typedef struct
{
  gsize length; /* of the longest column */
  StalFirefoxValues columns[STAL_FIREFOX_MAX_COLUMNS];
} StalFirefoxTable;

/* A copy of @value that outlives the scanner's window. @texts, which frees with g_free(), owns it.
 */
StalJsonValue stal_firefox_keep (const StalJsonValue *value, GPtrArray *texts);
/* The elements of @array; none if it is something else. */
StalFirefoxValues stal_firefox_list (StalJsonValue array);

/* The columns of @table that have the @names, which end in NULL, in that order. */
StalFirefoxTable stal_firefox_table_read (StalJsonValue table, const char *const *names);
void stal_firefox_table_clear (StalFirefoxTable *self);
/* Absent if the table has no such cell. */
StalJsonValue stal_firefox_table_get (const StalFirefoxTable *self, guint column, gsize row);
guint32 stal_firefox_table_get_index (const StalFirefoxTable *self, guint column, gsize row);

/* STAL_NONE if @value is no index, as null and -1 are not. */
guint32 stal_firefox_get_index (StalJsonValue value);

static inline StalJsonValue
stal_firefox_get (StalJsonValue object, const char *key)
{
  return stal_json_get_member (&object, key);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalFirefoxTable, stal_firefox_table_clear)
