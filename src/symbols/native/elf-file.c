#include "symbols/native/elf-file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <link.h>
#include <linux/magic.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <zlib.h>

#define STAMP_PREFIX "file:"
#define SYSTEM_DEBUG_FOLDER "/usr/lib/debug"
/* A folder of symbols is searched whole, and the user may have chosen their home. */
#define MAX_SEARCHED_FILES 100000

struct StalFileFinder
{
  GStrv folders;
  char *perf_cache;
  char *debuginfod_cache;
  GMutex mutex;
  GHashTable *by_build_id; /* the paths of the folders' ELF files; made on first use */
};

/* The kernel's files pass for regular ones, but can be a device's memory or act when opened. */
static gboolean
is_kernel_file (const char *path)
{
  struct statfs system;

  return statfs (path, &system) == 0 &&
         (system.f_type == PROC_SUPER_MAGIC || system.f_type == SYSFS_MAGIC ||
          system.f_type == DEBUGFS_MAGIC || system.f_type == TRACEFS_MAGIC);
}

FILE *
stal_open_regular_file (const char *path)
{
  struct stat status;

  /* Opening a device can have effects of its own, so the kind is checked before, too. */
  if (stat (path, &status) != 0 || !S_ISREG (status.st_mode) || is_kernel_file (path))
    return NULL;
  int fd = open (path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  FILE *file =
      fd >= 0 && fstat (fd, &status) == 0 && S_ISREG (status.st_mode) ? fdopen (fd, "r") : NULL;
  if (!file && fd >= 0)
    close (fd);
  return file;
}

static Elf *
open_own_vdso (void)
{
  static gpointer copy;
  const ElfW (Ehdr) *header = (gconstpointer) getauxval (AT_SYSINFO_EHDR);

  if (!header)
    return NULL;
  gsize size = header->e_shoff + (gsize) header->e_shnum * header->e_shentsize;
  /* libelf may write to its image. */
  if (g_once_init_enter (&copy))
    g_once_init_leave (&copy, g_memdup2 (header, size));
  return elf_memory (copy, size);
}

static Elf *
open_file (const char *path)
{
  g_autoptr (FILE) file = stal_open_regular_file (path);
  Elf *elf = file ? elf_begin (fileno (file), ELF_C_READ_MMAP_PRIVATE, NULL) : NULL;

  /* A recording can name more binaries than a process may keep open. */
  if (elf && (elf_kind (elf) != ELF_K_ELF || elf_cntl (elf, ELF_C_FDREAD) != 0))
    g_clear_pointer (&elf, elf_end);
  return elf;
}

char *
stal_elf_dup_build_id (Elf *elf)
{
  const void *bytes = NULL;
  gssize length = dwelf_elf_gnu_build_id (elf, &bytes);
  GString *text = g_string_new (NULL);

  for (gssize i = 0; i < length; i++)
    g_string_append_printf (text, "%02x", ((const guint8 *) bytes)[i]);
  return g_string_free (text, FALSE);
}

/* perf keeps 20 bytes of a build id: it cuts a longer one, and old versions pad a shorter. */
static gboolean
is_same_build (const char *own, const char *wanted)
{
  const gsize kept = 40;

  if (strlen (wanted) == kept && strlen (own) > kept)
    return g_str_has_prefix (own, wanted);
  return *own && g_str_has_prefix (wanted, own) &&
         wanted[strlen (own) + strspn (wanted + strlen (own), "0")] == '\0';
}

Elf *
stal_elf_open (const char *path, const char *build_id)
{
  g_autoptr (Elf) elf = g_str_equal (path, STAL_VDSO) ? open_own_vdso () : open_file (path);
  g_autofree char *own = elf && *build_id ? stal_elf_dup_build_id (elf) : NULL;

  return !own || is_same_build (own, build_id) ? g_steal_pointer (&elf) : NULL;
}

int
stal_elf_open_descriptor (const char *path)
{
  g_autoptr (Elf) vdso = g_str_equal (path, STAL_VDSO) ? open_own_vdso () : NULL;
  g_autoptr (FILE) file =
      vdso ? fdopen (memfd_create ("vdso", MFD_CLOEXEC), "w") : stal_open_regular_file (path);
  size_t size = 0;
  const char *bytes = vdso ? elf_rawfile (vdso, &size) : NULL;

  if (!file || (bytes && fwrite (bytes, 1, size, file) != size))
    return -1;
  return fcntl (fileno (file), F_DUPFD_CLOEXEC, 0);
}

Elf_Scn *
stal_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header)
{
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section));)
    if (gelf_getshdr (section, header) && header->sh_type != SHT_NOBITS &&
        g_strcmp0 (elf_strptr (elf, names, header->sh_name), name) == 0)
      return section;
  return NULL;
}

static char *
dup_folder (const char *variable, const char *parent, const char *name)
{
  const char *chosen = g_getenv (variable);

  return chosen && *chosen ? g_strdup (chosen) : g_build_filename (parent, name, NULL);
}

static char *
dup_perf_cache (void)
{
  return dup_folder ("PERF_BUILDID_DIR", g_get_home_dir (), ".debug");
}

void
stal_keep_binary (const char *path, const char *build_id)
{
  if (!stal_is_build_id (build_id) || *path != '/' || g_str_has_prefix (path, "/usr/lib") ||
      g_str_has_prefix (path, "/usr/bin/") || g_str_has_prefix (path, "/lib"))
    return;
  g_autofree char *cache = dup_perf_cache ();
  g_autofree char *folder = g_strdup_printf ("%s/.build-id/%.2s/%s", cache, build_id, build_id + 2);
  g_autofree char *copy = g_build_filename (folder, "elf", NULL);
  g_autoptr (Elf) kept = stal_elf_open (copy, build_id);
  g_autoptr (Elf) elf = kept ? NULL : stal_elf_open (path, build_id);
  size_t size = 0;
  const char *bytes = elf ? elf_rawfile (elf, &size) : NULL;

  if (bytes && g_mkdir_with_parents (folder, 0700) == 0)
    g_file_set_contents_full (copy, bytes, (gssize) size,
                              G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                              0600, NULL);
}

StalFileFinder *
stal_file_finder_new (const char *const *folders)
{
  StalFileFinder *self = g_new0 (StalFileFinder, 1);

  elf_version (EV_CURRENT);
  self->folders = folders ? g_strdupv ((GStrv) folders) : g_new0 (char *, 1);
  self->perf_cache = dup_perf_cache ();
  /* libdebuginfod stays with the folder of its first versions, where there is one. */
  g_autofree char *old_cache =
      g_build_filename (g_get_home_dir (), ".debuginfod_client_cache", NULL);
  self->debuginfod_cache =
      g_file_test (old_cache, G_FILE_TEST_EXISTS)
          ? dup_folder ("DEBUGINFOD_CACHE_PATH", old_cache, NULL)
          : dup_folder ("DEBUGINFOD_CACHE_PATH", g_get_user_cache_dir (), "debuginfod_client");
  g_mutex_init (&self->mutex);
  return self;
}

void
stal_file_finder_free (StalFileFinder *self)
{
  g_strfreev (self->folders);
  g_free (self->perf_cache);
  g_free (self->debuginfod_cache);
  g_clear_pointer (&self->by_build_id, g_hash_table_unref);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

static void
index_file (StalFileFinder *self, const char *path)
{
  g_autoptr (Elf) elf = stal_elf_open (path, "");

  if (!elf)
    return;
  g_autofree char *build_id = stal_elf_dup_build_id (elf);
  GPtrArray *paths = g_hash_table_lookup (self->by_build_id, build_id);
  if (!paths)
    g_hash_table_insert (self->by_build_id, g_steal_pointer (&build_id),
                         paths = g_ptr_array_new_with_free_func (g_free));
  g_ptr_array_add (paths, g_strdup (path));
}

GPtrArray *
stal_list_files (const char *const *folders)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new_with_free_func (g_free);
  GPtrArray *files = g_ptr_array_new_with_free_func (g_free);
  gsize n_files = 0;

  for (const char *const *folder = folders; *folder; folder++)
    g_ptr_array_add (queue, g_strdup (*folder));
  for (guint i = 0; i < queue->len; i++)
    {
      g_autoptr (GDir) dir = g_dir_open (queue->pdata[i], 0, NULL);
      for (const char *name;
           dir && n_files++ < MAX_SEARCHED_FILES && (name = g_dir_read_name (dir));)
        {
          g_autofree char *path = g_build_filename (queue->pdata[i], name, NULL);
          if (!g_file_test (path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add (files, g_steal_pointer (&path));
          else if (!g_file_test (path, G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add (queue, g_steal_pointer (&path));
        }
    }
  return files;
}

static void
index_folders (StalFileFinder *self)
{
  g_autoptr (GPtrArray) paths = stal_list_files ((const char *const *) self->folders);

  self->by_build_id =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < paths->len; i++)
    index_file (self, paths->pdata[i]);
}

static gboolean
is_complete (const StalBinaryFiles *files)
{
  return files->code && files->symbols && files->debug;
}

static void
take (char **role, const char *path, Elf *elf, const char *section)
{
  GElf_Shdr header;

  if (!*role && stal_elf_find_section (elf, section, &header))
    *role = g_strdup (path);
}

/* Gives the file at @path each role that it can fill. FALSE if it is not of this build. */
static gboolean
consider (StalBinaryFiles *files, const char *path)
{
  g_autoptr (Elf) elf = is_complete (files) ? NULL : stal_elf_open (path, files->build_id);

  if (!elf)
    return FALSE;
  g_free (files->build_id);
  files->build_id = stal_elf_dup_build_id (elf);
  take (&files->code, path, elf, ".text");
  take (&files->symbols, path, elf, ".symtab");
  take (&files->debug, path, elf, ".debug_info");
  take (&files->debug, path, elf, ".zdebug_info");
  return TRUE;
}

G_GNUC_PRINTF (2, 3)
static void
consider_at (StalBinaryFiles *files, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *path = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  consider (files, path);
}

gboolean
stal_is_build_id (const char *text)
{
  return strlen (text) > 2 && text[strspn (text, "0123456789abcdef")] == '\0';
}

static void
search_by_build_id (StalFileFinder *self, StalBinaryFiles *files, const char *id)
{
  static const char *const in_perf_cache[] = { "/elf", "/vdso", "/debug", "" };

  if (*self->folders && !is_complete (files))
    {
      g_mutex_lock (&self->mutex);
      if (!self->by_build_id)
        index_folders (self);
      g_mutex_unlock (&self->mutex);
      const GPtrArray *paths = g_hash_table_lookup (self->by_build_id, id);
      for (guint i = 0; paths && i < paths->len; i++)
        consider (files, paths->pdata[i]);
    }
  consider_at (files, SYSTEM_DEBUG_FOLDER "/.build-id/%.2s/%s.debug", id, id + 2);
  for (gsize i = 0; i < G_N_ELEMENTS (in_perf_cache); i++)
    consider_at (files, "%s/.build-id/%.2s/%s%s", self->perf_cache, id, id + 2, in_perf_cache[i]);
  consider_at (files, "%s/%s/debuginfo", self->debuginfod_cache, id);
  consider_at (files, "%s/%s/executable", self->debuginfod_cache, id);
}

static gboolean
has_checksum (const char *path, guint32 wanted)
{
  g_autoptr (Elf) elf = stal_elf_open (path, "");
  size_t size = 0;
  const char *bytes = elf ? elf_rawfile (elf, &size) : NULL;

  return bytes && crc32_z (0, (const guint8 *) bytes, size) == wanted;
}

static void
follow_debug_link (StalFileFinder *self, StalBinaryFiles *files, const char *path)
{
  g_autoptr (Elf) elf = stal_elf_open (files->code, files->build_id);
  GElf_Word checksum;
  const char *name = elf ? dwelf_elf_gnu_debuglink (elf, &checksum) : NULL;

  if (!name)
    return;
  g_autofree char *folder = g_path_get_dirname (path);
  g_autoptr (GPtrArray) places = stal_file_finder_list_places (self, name, "");
  g_ptr_array_add (places, g_build_filename (folder, name, NULL));
  g_ptr_array_add (places, g_build_filename (folder, ".debug", name, NULL));
  g_ptr_array_add (places, g_build_filename (SYSTEM_DEBUG_FOLDER, folder, name, NULL));
  for (guint i = 0; i < places->len && !files->debug; i++)
    if (*files->build_id || has_checksum (places->pdata[i], checksum))
      consider (files, places->pdata[i]);
}

char *
stal_dup_file_stamp (const char *path)
{
  struct stat status = { 0 };

  if (*path == '/')
    stat (path, &status);
  return g_strdup_printf (STAMP_PREFIX "%jd:%jd.%ld", (intmax_t) status.st_size,
                          (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

StalBinaryFiles
stal_file_finder_find (StalFileFinder *self, StalBinary binary)
{
  gboolean is_stamp = g_str_has_prefix (binary.build_id, STAMP_PREFIX);
  g_autofree char *stamp = is_stamp ? stal_dup_file_stamp (binary.path) : NULL;
  StalBinaryFiles files = { g_ascii_strdown (is_stamp ? "" : binary.build_id, -1) };
  g_autofree char *name = g_path_get_basename (binary.path);
  gboolean is_local = *binary.path == '/' || g_str_equal (binary.path, STAL_VDSO);

  /* Without a build id, only the recording or the user can say that a file is the one that ran. */
  if (is_local && !((*files.build_id || g_strcmp0 (stamp, binary.build_id) == 0) &&
                    consider (&files, binary.path)))
    files.has_changed = g_file_test (binary.path, G_FILE_TEST_IS_REGULAR);
  for (char **folder = self->folders; *folder && !files.code; folder++)
    {
      consider_at (&files, "%s/%s", *folder, binary.path);
      if (!files.code)
        consider_at (&files, "%s/%s", *folder, name);
    }
  if (stal_is_build_id (files.build_id))
    {
      g_autofree char *build_id = g_strdup (files.build_id);
      search_by_build_id (self, &files, build_id);
    }
  if (files.code && !files.debug)
    follow_debug_link (self, &files, binary.path);
  return files;
}

GPtrArray *
stal_file_finder_list_places (StalFileFinder *self, const char *name, const char *build_id)
{
  GPtrArray *places = g_ptr_array_new_with_free_func (g_free);

  if (stal_is_build_id (build_id))
    g_ptr_array_add (places, g_strdup_printf ("%s/.build-id/%.2s/%s/%s", self->perf_cache, build_id,
                                              build_id + 2, name));
  for (char **folder = self->folders; *folder; folder++)
    g_ptr_array_add (places, g_build_filename (*folder, name, NULL));
  return places;
}

void
stal_binary_files_clear (StalBinaryFiles *self)
{
  g_free (self->build_id);
  g_free (self->code);
  g_free (self->symbols);
  g_free (self->debug);
}
