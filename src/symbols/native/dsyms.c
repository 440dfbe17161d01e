#include "symbols/native/dsyms.h"

#include "symbols/native/elf-file.h"
#include "symbols/native/mach-o.h"

typedef struct
{
  char *path;
  GPtrArray *builds; /* StalMachOs; none if it is damaged */
} Dsym;

struct StalDsyms
{
  StalSymbolizer symbolizer;
  const char *const *folders;
  GMutex mutex; /* guards the rest */
  gboolean has_searched;
  STAL_ARRAY (Dsym) files;
};

static void
add_file (StalDsyms *self, const char *path)
{
  g_autoptr (FILE) file = stal_open_regular_file (path);
  g_autoptr (GMappedFile) mapped =
      file ? g_mapped_file_new_from_fd (fileno (file), FALSE, NULL) : NULL;
  g_autoptr (GBytes) bytes = mapped ? g_mapped_file_get_bytes (mapped) : NULL;
  g_autoptr (GPtrArray) builds = g_ptr_array_new_with_free_func ((GDestroyNotify) stal_mach_o_free);

  if (bytes)
    stal_mach_o_list (bytes, builds);
  if (builds->len > 0 || strstr (path, "/Contents/Resources/DWARF/"))
    stal_array_push (&self->files, (Dsym){ g_strdup (path), g_steal_pointer (&builds) });
}

/* The build with @uuid, a whole copy before a damaged one; or NULL. The mutex must be held. */
static StalMachO *
find_build (StalDsyms *self, const char *uuid, const char **path)
{
  StalMachO *found = NULL;

  if (!self->has_searched && self->folders)
    {
      g_autoptr (GPtrArray) paths = stal_list_files (self->folders);
      for (guint i = 0; i < paths->len; i++)
        add_file (self, paths->pdata[i]);
    }
  self->has_searched = TRUE;
  STAL_ARRAY_FOREACH (file, &self->files)
    for (guint i = 0; i < file->builds->len; i++)
      if (g_ascii_strcasecmp (stal_mach_o_get_uuid (file->builds->pdata[i]), uuid) == 0)
        {
          found = file->builds->pdata[i];
          if (path)
            *path = file->path;
          if (!stal_mach_o_is_damaged (found))
            return found;
        }
  return found;
}

static void
look_up (StalSymbolizer *symbolizer, StalBinary binary, guint64 offset, StalSymbols *frames,
         StalProgress *progress)
{
  StalDsyms *self = (StalDsyms *) symbolizer;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  StalMachO *build = find_build (self, binary.build_id, NULL);

  if (build)
    stal_mach_o_look_up (build, offset, frames);
}

gboolean
stal_dsyms_has (StalDsyms *self, const char *uuid)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return find_build (self, uuid, NULL) != NULL;
}

StalDsymMatch
stal_dsyms_match (StalDsyms *self, const char *name, const char *uuid, const char **path)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  StalMachO *build = find_build (self, uuid, path);

  if (build)
    return stal_mach_o_is_damaged (build) ? STAL_DSYM_DAMAGED : STAL_DSYM_FOUND;
  STAL_ARRAY_FOREACH (file, &self->files)
    {
      g_autofree char *own_name = g_path_get_basename (file->path);
      if (!g_str_equal (own_name, name))
        continue;
      *path = file->path;
      return file->builds->len > 0 ? STAL_DSYM_OF_OTHER_BUILD : STAL_DSYM_DAMAGED;
    }
  return STAL_DSYM_MISSING;
}

StalDsyms *
stal_dsyms_new (const char *const *folders)
{
  StalDsyms *self = g_new (StalDsyms, 1);

  *self = (StalDsyms){ { look_up }, folders };
  g_mutex_init (&self->mutex);
  return self;
}

void
stal_dsyms_free (StalDsyms *self)
{
  STAL_ARRAY_FOREACH (file, &self->files)
    {
      g_free (file->path);
      g_ptr_array_unref (file->builds);
    }
  stal_array_clear (&self->files);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

StalSymbolizer *
stal_dsyms_get_symbolizer (StalDsyms *self)
{
  return &self->symbolizer;
}
