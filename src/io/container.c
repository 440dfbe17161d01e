#include "io/container.h"

#include "base/array.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/shared.h"

#include <archive.h>
#include <archive_entry.h>
#include <fts.h>
#include <glib/gstdio.h>
#include <stdio.h>

#define BLOCK_SIZE (1 << 16)

struct StalContainer
{
  char *path;
  StalBytes memory;                  /* the zip, if it has no path */
  STAL_ARRAY (guint64) sizes;        /* of the zip's entries */
  STAL_ARRAY (StalFileStamp) stamps; /* of the zip, or of the folder's files, when listed */
  gboolean is_zip;
  GPtrArray *names;
  GHashTable *positions; /* name to the position of its zip entry or its stamp, from 1 */

  /* libarchive only goes forward, so the reader is kept and restarted when a member lies behind it.
   */
  GMutex lock;
  struct archive *zip;
  gsize zip_position;
};

gboolean
stal_container_starts_zip (const char *head)
{
  return strncmp (head, "PK\3\4", 4) == 0 || strncmp (head, "PK\5\6", 4) == 0;
}

gboolean
stal_container_is_zip (const char *path)
{
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? fopen (path, "rbe") : NULL;
  char magic[4] = "";
  gboolean is_zip = file && fread (magic, 1, sizeof magic, file) == sizeof magic &&
                    stal_container_starts_zip (magic);

  if (file)
    fclose (file);
  return is_zip;
}

static gboolean
fail_zip (StalContainer *self, GError **error)
{
  /* Only libarchive's words tell damage from a compression method that it lacks. */
  const char *cause = archive_error_string (self->zip);

  /* Before a format is known, libarchive would answer from a stray pointer. */
  if (archive_format (self->zip) != 0 && archive_read_has_encrypted_entries (self->zip) > 0)
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                 _ ("The zip file is encrypted. Unpack it first."));
  else
    g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED, _ ("The zip file cannot be read (%s)."),
                 cause ? cause : _ ("it ends early"));
  self->zip_position = G_MAXSIZE;
  return FALSE;
}

static gboolean
restart_zip (StalContainer *self, GError **error)
{
  archive_read_free (self->zip);
  self->zip = archive_read_new ();
  self->zip_position = 0;
  archive_read_support_format_zip (self->zip);
  int status = self->path
                   ? archive_read_open_filename (self->zip, self->path, BLOCK_SIZE)
                   : archive_read_open_memory (self->zip, self->memory.data, self->memory.len);
  return status == ARCHIVE_OK || fail_zip (self, error);
}

static gboolean
add_name (StalContainer *self, const char *name, gsize position, StalProgress *progress,
          GError **error)
{
  if (self->names->len == STAL_CONTAINER_MAX_MEMBERS)
    return stal_fail (error, STAL_ERROR_LIMIT, _ ("It holds more files than the limit of %d."),
                      STAL_CONTAINER_MAX_MEMBERS);
  /* What macOS adds when it zips or copies. */
  if (!g_str_has_prefix (name, "__MACOSX/") && !g_str_has_prefix (name, "._") &&
      !strstr (name, "/._") && !stal_container_has (self, name))
    {
      g_ptr_array_add (self->names, g_strdup (name));
      g_hash_table_insert (self->positions, self->names->pdata[self->names->len - 1],
                           GSIZE_TO_POINTER (position));
    }
  return !progress || stal_progress_check (progress, error);
}

/* libarchive withholds a name that the locale cannot spell. */
static char *
dup_entry_name (struct archive_entry *entry, gsize position)
{
  const char *name = archive_entry_pathname (entry);

  return name ? g_strdup (name) : g_strdup_printf ("#%" G_GSIZE_FORMAT, position);
}

/* Of a zip that is cut off, the members before the cut are listed. */
static gboolean
list_zip (StalContainer *self, StalProgress *progress, GError **error)
{
  struct archive_entry *entry;
  int status;

  struct stat file;

  if (self->path && stat (self->path, &file) == 0)
    stal_array_push (&self->stamps, stal_file_stamp_take (&file));
  if (!restart_zip (self, error))
    return FALSE;
  while ((status = archive_read_next_header (self->zip, &entry)) == ARCHIVE_OK ||
         status == ARCHIVE_WARN)
    {
      self->zip_position++;
      g_autofree char *name = dup_entry_name (entry, self->zip_position);
      stal_array_push (&self->sizes, MAX (archive_entry_size (entry), 0));
      if (archive_entry_filetype (entry) == AE_IFREG &&
          !add_name (self, name, self->zip_position, progress, error))
        return FALSE;
    }
  return status == ARCHIVE_EOF || self->names->len > 0 || fail_zip (self, error);
}

static gboolean
list_folder (StalContainer *self, StalProgress *progress, GError **error)
{
  g_autofree char *root = g_build_filename (self->path, ".", NULL);
  FTS *walk = fts_open ((char *[]){ root, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
  gboolean listed = TRUE;

  for (const FTSENT *entry; walk && listed && (entry = fts_read (walk));)
    if (entry->fts_info == FTS_F)
      {
        stal_array_push (&self->stamps, stal_file_stamp_take (entry->fts_statp));
        listed =
            add_name (self, entry->fts_path + strlen (root) + 1, self->stamps.len, progress, error);
      }
    else if (entry->fts_info == FTS_DNR)
      {
        g_autofree char *name = g_filename_display_name (entry->fts_path);
        g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE,
                     _ ("The folder “%s” cannot be read: %s."), name,
                     g_strerror (entry->fts_errno));
        listed = FALSE;
      }
  if (walk)
    fts_close (walk);
  return listed;
}

static StalContainer *
container_new (void)
{
  StalContainer *self = g_atomic_rc_box_new0 (StalContainer);

  self->names = g_ptr_array_new_with_free_func (g_free);
  self->positions = g_hash_table_new (g_str_hash, g_str_equal);
  g_mutex_init (&self->lock);
  return self;
}

StalContainer *
stal_container_open (const char *path, StalProgress *progress, GError **error)
{
  g_autoptr (StalContainer) self = container_new ();

  self->path = g_canonicalize_filename (path, NULL);
  self->is_zip = !g_file_test (path, G_FILE_TEST_IS_DIR);
  return (self->is_zip ? list_zip : list_folder) (self, progress, error) ? g_steal_pointer (&self)
                                                                         : NULL;
}

StalContainer *
stal_container_new_from_source (StalSource *source, StalProgress *progress, GError **error)
{
  g_autoptr (StalContainer) self = container_new ();

  self->is_zip = TRUE;
  do
    {
      gsize count = source->end - source->cursor;
      if (!stal_progress_check (progress, error))
        return NULL;
      if (self->memory.len + count > STAL_CONTAINER_MAX_MEMBER_SIZE)
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                       _ ("A zip that is piped or packed again is limited to %d GiB. Save it as a "
                          "file of its own."),
                       (int) (STAL_CONTAINER_MAX_MEMBER_SIZE >> 30));
          return NULL;
        }
      if (count == 0)
        continue;
      stal_array_reserve (&self->memory, self->memory.len + count);
      memcpy (self->memory.data + self->memory.len, source->cursor, count);
      self->memory.len += count;
      source->cursor = source->end;
    }
  while (stal_source_refill (source));
  if (!stal_source_get_error (source))
    return list_zip (self, progress, error) ? g_steal_pointer (&self) : NULL;
  g_propagate_error (error, g_error_copy (stal_source_get_error (source)));
  return NULL;
}

static void
clear (gpointer data)
{
  StalContainer *self = data;

  archive_read_free (self->zip);
  stal_array_clear (&self->memory);
  stal_array_clear (&self->sizes);
  stal_array_clear (&self->stamps);
  g_mutex_clear (&self->lock);
  g_hash_table_unref (self->positions);
  g_ptr_array_unref (self->names);
  g_free (self->path);
}

STAL_DEFINE_SHARED (StalContainer, stal_container, clear)

const GPtrArray *
stal_container_get_names (const StalContainer *self)
{
  return self->names;
}

gboolean
stal_container_has (const StalContainer *self, const char *name)
{
  return g_hash_table_contains (self->positions, name);
}

guint64
stal_container_get_size (const StalContainer *self, const char *name)
{
  gsize position = GPOINTER_TO_SIZE (g_hash_table_lookup (self->positions, name));

  return self->is_zip && position > 0 ? self->sizes.data[position - 1] : 0;
}

typedef struct
{
  StalContainer *container;
  StalProgress *progress;
} ZipStream;

static gssize
read_zip (gpointer stream, guint8 *buffer, gsize size, GError **error)
{
  StalContainer *self = ((ZipStream *) stream)->container;
  gssize count = archive_read_data (self->zip, buffer, size);

  if (count > 0)
    stal_progress_advance (((ZipStream *) stream)->progress, count);
  return count >= 0 || fail_zip (self, error) ? count : -1;
}

static void
free_zip (gpointer stream)
{
  stal_progress_unref (((ZipStream *) stream)->progress);
  g_free (stream);
}

static void
report_change (GError **error)
{
  g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE,
               _ ("The file has changed since it was opened. Open it again."));
}

static GInputStream *
open_zip_member (StalContainer *self, const char *name, StalProgress *progress, GError **error)
{
  gsize position = GPOINTER_TO_SIZE (g_hash_table_lookup (self->positions, name));
  struct archive_entry *entry = NULL;

  if (position <= self->zip_position && !restart_zip (self, error))
    return NULL;
  for (; self->zip_position < position; self->zip_position++)
    {
      int status = archive_read_next_header (self->zip, &entry);
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        {
          fail_zip (self, error);
          return NULL;
        }
    }
  g_autofree char *found = entry ? dup_entry_name (entry, position) : NULL;
  if (g_strcmp0 (found, name) == 0)
    return stal_stream_new (
        read_zip,
        g_memdup2 (&(ZipStream){ self, stal_progress_ref (progress) }, sizeof (ZipStream)),
        free_zip);
  report_change (error);
  return NULL;
}

GInputStream *
stal_container_open_member (StalContainer *self, const char *name, StalProgress *progress,
                            GError **error)
{
  if (self->is_zip)
    return open_zip_member (self, name, progress, error);
  g_autofree char *path = g_build_filename (self->path, name, NULL);
  return stal_stream_open_file (path, progress, error);
}

static GBytes *
read_stream (GInputStream *stream, gsize wanted, StalProgress *progress, GError **error)
{
  g_auto (StalBytes) bytes = { 0 };

  while (bytes.len < wanted)
    {
      if (bytes.len > STAL_CONTAINER_MAX_MEMBER_SIZE)
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_LIMIT,
                       _ ("A part inflates to more than the limit of %d GiB."),
                       (int) (STAL_CONTAINER_MAX_MEMBER_SIZE >> 30));
          return NULL;
        }
      gsize size = MIN (BLOCK_SIZE, wanted - bytes.len);
      stal_array_reserve (&bytes, bytes.len + size);
      gssize count = progress && !stal_progress_check (progress, error)
                         ? -1
                         : g_input_stream_read (stream, bytes.data + bytes.len, size, NULL, error);
      if (count < 0)
        return NULL;
      if (count == 0)
        break;
      bytes.len += count;
    }
  return g_bytes_new_take (g_realloc (g_steal_pointer (&bytes.data), bytes.len), bytes.len);
}

static GBytes *
read_member (StalContainer *self, const char *name, gsize wanted, StalProgress *progress,
             GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (StalProgress) uncounted = stal_progress_new ();
  g_autoptr (GInputStream) stream = stal_container_open_member (self, name, uncounted, error);

  if (!stream)
    return NULL;
  stal_stream_inflate (&stream);
  return read_stream (stream, wanted, progress, error);
}

/* Members are read long after the listing, and those of two recordings must never be mixed. */
static gboolean
is_as_listed (const StalContainer *self, const char *name)
{
  gsize position =
      self->is_zip ? 1 : GPOINTER_TO_SIZE (g_hash_table_lookup (self->positions, name));
  struct stat status;

  if (self->stamps.len == 0)
    return TRUE;
  g_autofree char *path = g_build_filename (self->path, self->is_zip ? NULL : name, NULL);
  return stat (path, &status) == 0 &&
         stal_file_stamp_matches (&self->stamps.data[position - 1], &status);
}

GBytes *
stal_container_read (StalContainer *self, const char *name, gsize wanted, StalProgress *progress,
                     GError **error)
{
  if (!stal_container_has (self, name))
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED, _ ("“%s” is missing."), name);
      return NULL;
    }
  g_autoptr (GBytes) bytes = read_member (self, name, wanted, progress, error);
  if (is_as_listed (self, name))
    return g_steal_pointer (&bytes);
  g_clear_error (error);
  report_change (error);
  return NULL;
}
