#include "support/bundles.h"
#include "support/scratch.h"
#include "support/seeds.h"
#include "support/test.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

GHashTable *
stal_test_members_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
}

void
stal_test_members_set (GHashTable *members, const char *name, const void *data, gsize size)
{
  g_hash_table_insert (members, g_strdup (name), g_bytes_new (data, size));
}

static GBytes *
dup_stored (GHashTable *members, const char *name, gboolean zlib)
{
  GBytes *bytes = g_hash_table_lookup (members, name);

  if (!zlib || !g_str_has_prefix (name, "corespace/run"))
    return g_bytes_ref (bytes);
  uLongf size = compressBound (g_bytes_get_size (bytes));
  guint8 *data = g_malloc (size);
  ck_assert_int_eq (
      compress (data, &size, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)), Z_OK);
  return g_bytes_new_take (data, size);
}

static GList *
list_names (GHashTable *members)
{
  return g_list_sort (g_hash_table_get_keys (members), (GCompareFunc) g_strcmp0);
}

const char *
stal_test_write_folder (const char *name, GHashTable *members, gboolean zlib)
{
  g_autoptr (GList) names = list_names (members);

  for (const GList *member = names; member; member = member->next)
    {
      g_autofree char *path = g_build_filename (name, member->data, NULL);
      g_autoptr (GBytes) bytes = dup_stored (members, member->data, zlib);
      gsize size = g_bytes_get_size (bytes);
      stal_scratch_write (path, size > 0 ? g_bytes_get_data (bytes, NULL) : "", (gssize) size);
    }
  stal_test_keep_seed (stal_scratch_path (name), NULL);
  return stal_scratch_path (name);
}

const char *
stal_test_write_zip (const char *name, GHashTable *members, gboolean zlib)
{
  g_autoptr (GList) names = list_names (members);
  const char *path = stal_scratch_path (name);
  struct archive *zip = archive_write_new ();

  archive_write_set_format_zip (zip);
  ck_assert_int_eq (archive_write_open_filename (zip, path), ARCHIVE_OK);
  for (const GList *member = names; member; member = member->next)
    {
      g_autofree char *inner = g_strconcat ("a.trace/", member->data, NULL);
      g_autoptr (GBytes) bytes = dup_stored (members, member->data, zlib);
      struct archive_entry *entry = archive_entry_new ();
      archive_entry_set_pathname (entry, inner);
      archive_entry_set_mode (entry, AE_IFREG | 0644);
      archive_entry_set_size (entry, (gint64) g_bytes_get_size (bytes));
      ck_assert_int_eq (archive_write_header (zip, entry), ARCHIVE_OK);
      archive_write_data (zip, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
      archive_entry_free (entry);
    }
  ck_assert_int_eq (archive_write_free (zip), ARCHIVE_OK);
  stal_test_keep_seed (path, NULL);
  return path;
}
