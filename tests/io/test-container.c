#include "base/error.h"
#include "io/container.h"
#include "support/bundles.h"
#include "support/scratch.h"
#include "support/test.h"

#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

static GHashTable *
make_members (void)
{
  GHashTable *members = stal_test_members_new ();

  stal_test_members_set (members, "._plain", "fork", 4);
  stal_test_members_set (members, "corespace/run1/packed", "inflated", 8);
  stal_test_members_set (members, "empty", "", 0);
  stal_test_members_set (members, "plain", "x marks", 7);
  return members;
}

static StalContainer *
open_container (const char *path)
{
  StalContainer *container = stal_container_open (path, NULL, NULL);

  ck_assert_ptr_nonnull (container);
  return container;
}

/* The member, or the error's message. */
static char *
read_text (StalContainer *container, const char *root, const char *name, gsize wanted)
{
  g_autofree char *path = g_strconcat (root, name, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = stal_container_read (container, path, wanted, NULL, &error);

  if (!bytes)
    return g_strdup (error->message);
  return g_bytes_get_size (bytes) > 0
             ? g_strndup (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes))
             : g_strdup ("");
}

static void
check_members (const char *path, const char *root)
{
  g_autoptr (StalContainer) container = open_container (path);
  g_autofree char *missing = read_text (container, root, "other", G_MAXSIZE);

  ck_assert_uint_eq (stal_container_get_names (container)->len, 3);
  stal_assert_taken_str (read_text (container, root, "plain", G_MAXSIZE), "x marks");
  stal_assert_taken_str (read_text (container, root, "plain", 1), "x");
  stal_assert_taken_str (read_text (container, root, "corespace/run1/packed", G_MAXSIZE),
                         "inflated");
  stal_assert_taken_str (read_text (container, root, "corespace/run1/packed", 3), "inf");
  stal_assert_taken_str (read_text (container, root, "empty", G_MAXSIZE), "");
  stal_assert_contains (missing, "is missing");
}

STAL_TEST (folder_and_zip_are_read_in_any_order)
{
  g_autoptr (GHashTable) members = make_members ();

  check_members (stal_test_write_folder ("folder", members, TRUE), "");
  check_members (stal_test_write_zip ("a.zip", members, TRUE), "a.trace/");
  ck_assert (stal_container_is_zip (stal_scratch_path ("a.zip")));
  ck_assert (!stal_container_is_zip (stal_scratch_path ("folder")));
  ck_assert (!stal_container_is_zip (stal_scratch_path ("folder/plain")));
}

STAL_TEST (links_and_pipes_are_no_members)
{
  g_autoptr (GHashTable) members = make_members ();
  const char *path = stal_test_write_folder ("folder", members, TRUE);

  ck_assert_int_eq (symlink (".", stal_scratch_path ("folder/loop")), 0);
  ck_assert_int_eq (
      symlink (stal_scratch_write ("outside", "text", -1), stal_scratch_path ("folder/link")), 0);
  ck_assert_int_eq (mkfifo (stal_scratch_path ("folder/pipe"), 0600), 0);
  check_members (path, "");
}

STAL_TEST (a_cut_zip_gives_whole_members_or_an_error)
{
  g_autoptr (GHashTable) members = make_members ();
  g_autofree char *zip = NULL;
  gsize size;
  guint n_read = 0;

  ck_assert (g_file_get_contents (stal_test_write_zip ("a.zip", members, TRUE), &zip, &size, NULL));
  for (gsize cut = 4; cut < size; cut += 7)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (StalContainer) container =
          stal_container_open (stal_scratch_write ("cut.zip", zip, (gssize) cut), NULL, &error);
      g_autoptr (GBytes) bytes =
          container ? stal_container_read (container, "a.trace/corespace/run1/packed", G_MAXSIZE,
                                           NULL, &error)
                    : NULL;
      ck_assert (bytes
                     ? g_bytes_equal (bytes, g_hash_table_lookup (members, "corespace/run1/packed"))
                     : error != NULL);
      n_read += bytes != NULL;
    }
  ck_assert_uint_gt (n_read, 0);
}

STAL_TEST (a_cut_zlib_stream_is_an_error)
{
  stal_scratch_write ("folder/cut", "\x78\x9c\x4b", 3);
  g_autoptr (StalContainer) container = open_container (stal_scratch_path ("folder"));
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (stal_container_read (container, "cut", G_MAXSIZE, NULL, &error));
  ck_assert (g_error_matches (error, STAL_ERROR, STAL_ERROR_DAMAGED));
}

STAL_TEST (a_replaced_zip_is_noticed)
{
  g_autoptr (GHashTable) members = make_members ();
  g_autoptr (StalContainer) container =
      open_container (stal_test_write_zip ("a.zip", members, FALSE));

  stal_test_members_set (members, "added", "", 0);
  stal_test_write_zip ("a.zip", members, FALSE);
  g_autofree char *message = read_text (container, "a.trace/", "plain", G_MAXSIZE);
  stal_assert_contains (message, "has changed");
}

STAL_TEST (a_member_that_is_rewritten_or_removed_is_noticed)
{
  g_autoptr (GHashTable) members = make_members ();
  g_autoptr (StalContainer) folder =
      open_container (stal_test_write_folder ("folder", members, TRUE));
  g_autoptr (StalContainer) zip = open_container (stal_test_write_zip ("a.zip", members, FALSE));

  /* The size stays, so only the time tells. */
  stal_test_members_set (members, "plain", "o marks", 7);
  ck_assert_int_eq (
      utime (stal_scratch_write ("folder/plain", "o marks", -1), &(struct utimbuf){ 0 }), 0);
  ck_assert_int_eq (utime (stal_test_write_zip ("a.zip", members, FALSE), &(struct utimbuf){ 0 }),
                    0);
  ck_assert_int_eq (unlink (stal_scratch_path ("folder/empty")), 0);
  const char *changed = "The file has changed since it was opened. Open it again.";
  stal_assert_taken_str (read_text (zip, "a.trace/", "plain", G_MAXSIZE), changed);
  stal_assert_taken_str (read_text (folder, "", "plain", G_MAXSIZE), changed);
  stal_assert_taken_str (read_text (folder, "", "empty", G_MAXSIZE), changed);
  stal_assert_taken_str (read_text (folder, "", "corespace/run1/packed", G_MAXSIZE), "inflated");
}

STAL_TEST (reading_can_be_cancelled)
{
  g_autoptr (GHashTable) members = make_members ();
  g_autoptr (StalContainer) container =
      open_container (stal_test_write_zip ("a.zip", members, FALSE));
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (GError) error = NULL;

  g_cancellable_cancel (stal_progress_get_cancellable (progress));
  ck_assert_ptr_null (
      stal_container_read (container, "a.trace/plain", G_MAXSIZE, progress, &error));
  ck_assert (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED));
}

STAL_TEST (a_packed_zip_without_bytes_is_an_error)
{
  g_autoptr (StalProgress) progress = stal_progress_new ();
  g_autoptr (StalSource) source = stal_source_new (g_memory_input_stream_new (), progress);
  g_autoptr (GError) error = NULL;

  ck_assert_ptr_null (stal_container_new_from_source (source, progress, &error));
  ck_assert_ptr_nonnull (error);
}
