#include "fuzz/bundle.h"

#include "fuzz/exercise.h"

#include <archive.h>
#include <archive_entry.h>

static la_ssize_t
append (struct archive *zip, void *out, const void *data, size_t size)
{
  g_byte_array_append (out, data, size);
  return (la_ssize_t) size;
}

static void
add_member (struct archive *zip, const char *start, const char *end)
{
  static const char zeros[STAL_FUZZ_ROWS_HEADER_SIZE - STAL_FUZZ_ROWS_HEADER_USED];
  const char *line_end = memchr (start, '\n', end - start);

  if (!line_end)
    return;
  g_autofree char *path = g_strndup (start, line_end - start);
  g_autoptr (GString) bytes = g_string_new_len (line_end + 1, end - line_end - 1);
  struct archive_entry *entry = archive_entry_new ();

  if (g_str_has_suffix (path, STAL_FUZZ_ROWS_ENDING) && bytes->len >= STAL_FUZZ_ROWS_HEADER_USED)
    g_string_insert_len (bytes, STAL_FUZZ_ROWS_HEADER_USED, zeros, sizeof zeros);
  archive_entry_set_pathname (entry, path);
  archive_entry_set_mode (entry, AE_IFREG | 0644);
  archive_entry_set_size (entry, (gint64) bytes->len);
  if (*path && archive_write_header (zip, entry) >= ARCHIVE_WARN)
    archive_write_data (zip, bytes->str, bytes->len);
  archive_entry_free (entry);
}

static const char *
find_marker (const char *start, const char *end)
{
  const char *marker = memmem (start, end - start, STAL_FUZZ_MARKER, strlen (STAL_FUZZ_MARKER));

  return marker ? marker : end;
}

gboolean
stal_fuzz_bundle (const guint8 *data, gsize size)
{
  g_autoptr (GByteArray) out = g_byte_array_new ();
  const char *end = (const char *) data + size;
  struct archive *zip = archive_write_new ();

  archive_write_set_format_zip (zip);
  archive_write_zip_set_compression_store (zip);
  archive_write_set_bytes_per_block (zip, 0);
  archive_write_open (zip, out, NULL, append, NULL);
  for (const char *marker = find_marker ((const char *) data, end); marker < end;)
    {
      const char *start = marker + strlen (STAL_FUZZ_MARKER);
      marker = find_marker (start, end);
      add_member (zip, start, marker);
    }
  archive_write_free (zip);
  return stal_fuzz_trace (out->data, out->len);
}
