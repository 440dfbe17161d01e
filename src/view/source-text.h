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

/* The absolute path of the file that a trace calls @path: that path if it exists, or else the
 * longest end of it that exists in one of @folders, or else a relative path from the folder of
 * the file @recording, which may be NULL. Fails as stal_source_text_read() would. */
char *stal_source_find (const char *path, const char *const *folders, const char *recording,
                        GError **error);
/* Whether the file at @path was changed after the one at @other, which may be NULL or missing. */
gboolean stal_source_is_newer (const char *path, const char *other);

/* Fails for anything but a regular file within the size limit. */
StalSourceText *stal_source_text_read (const char *path, GError **error);
void stal_source_text_free (StalSourceText *self);

/* The line at @index from 0: printable, with tabs expanded, and cut off if it is very long. */
char *stal_source_text_dup_line (const StalSourceText *self, gsize index);
/* All lines, as stal_source_text_dup_line() gives them. */
char *stal_source_text_dup_all (const StalSourceText *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalSourceText, stal_source_text_free)
