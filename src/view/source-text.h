/* A source file that a trace names, as lines that are safe to show. Reading one blocks. */
#pragma once

#include "base/array.h"

#define STAL_SOURCE_MAX_MEGABYTES 8
#define STAL_SOURCE_MAX_LINE_BYTES 500

typedef struct
{
  char *bytes;
  StalIds ends; /* of each line, past its newline */
} StalSourceText;

/* Fails for anything but a regular file within the size limit. */
StalSourceText *stal_source_text_read (const char *path, GError **error);
void stal_source_text_free (StalSourceText *self);

/* The line at @index from 0: printable, with tabs expanded, and cut off if it is very long. */
char *stal_source_text_dup_line (const StalSourceText *self, gsize index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalSourceText, stal_source_text_free)
