/* Decodes what the JSON scanner found. Writers quote numbers freely, so a string that holds a
 * number is one, and a number is also text. */
#pragma once

#include "base/string-pool.h"
#include "io/json-scanner.h"

static inline gboolean
stal_json_is_text (const StalJsonValue *self)
{
  return self->type == STAL_JSON_STRING || self->type == STAL_JSON_NUMBER;
}

/* Appends nothing unless it is text. Half a surrogate pair becomes U+FFFD. */
void stal_json_append_text (const StalJsonValue *self, GString *out);
/* The empty string unless it is text. */
StalStringId stal_json_intern (const StalJsonValue *self, StalStringPool *strings);
gboolean stal_json_equals (const StalJsonValue *self, const char *text);

/* As a whole number of 10^-@decimals, rounded. FALSE if it is no number or does not fit. */
gboolean stal_json_get_fixed (const StalJsonValue *self, guint decimals, gint64 *number);
/* FALSE unless it is a finite number. */
gboolean stal_json_get_double (const StalJsonValue *self, double *number);
