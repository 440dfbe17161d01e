#include "import/bundle/address-spaces.h"

#define STORE "com.apple.xray.symbolstore"

/* Positional fields of PFTPersistentSymbols. */
enum
{
  KERNEL_SIGNATURE = 1,
  PROCESS_SIGNATURE
};

static void
free_list (gpointer list)
{
  stal_image_list_clear (list);
  g_free (list);
}

static void
free_space (gpointer data)
{
  StalAddressSpace *space = data;

  stal_image_list_clear (&space->announced);
  g_free (space);
}

StalAddressSpace *
stal_address_spaces_get (StalAddressSpaces *self, gint64 pid)
{
  StalAddressSpace *space = g_hash_table_lookup (self->by_pid, &pid);

  if (space)
    return space;
  space = g_new (StalAddressSpace, 1);
  *space = (StalAddressSpace){ .pid = pid, .kernel = self->kernel };
  g_hash_table_insert (self->by_pid, &space->pid, space);
  return space;
}

static StalImageList *
add_list (StalAddressSpaces *self, gconstpointer source)
{
  StalImageList *list = g_new0 (StalImageList, 1);

  g_hash_table_insert (self->lists, (gpointer) source, list);
  return list;
}

/* Each signature is read once, however many objects refer to it. */
static StalImageList *
read_signature (StalAddressSpaces *self, const StalKeyedArchive *form, plist_t signature)
{
  gsize size;
  const guint8 *data = stal_keyed_get_data (form, signature, &size);

  if (size == 0)
    return NULL;
  StalImageList *list = g_hash_table_lookup (self->lists, data);
  if (list)
    return list;
  list = add_list (self, data);
  self->damaged |= !stal_image_list_parse (list, data, size, self->strings);
  return list;
}

/* All the libraries that any process loaded from the cache with @uuid. */
static StalImageList *
read_shared_cache (StalAddressSpaces *self, const StalKeyedArchive *form, const guint8 *uuid)
{
  plist_t caches = stal_keyed_get_top (form, STORE ".sharedcache.signatures");
  g_auto (StalKeyedPairs) pairs = stal_keyed_dup_pairs (form, caches);
  plist_t cache = NULL;
  gsize size;

  for (gsize i = 0; i < pairs.len && !cache; i++)
    {
      const guint8 *key = stal_keyed_get_data (form, pairs.data[i].key, &size);
      if (size == STAL_UUID_SIZE && memcmp (key, uuid, size) == 0)
        cache = pairs.data[i].value;
    }
  StalImageList *list = g_hash_table_lookup (self->lists, cache);
  if (list || !cache)
    return list;

  g_autoptr (GPtrArray) signatures = stal_keyed_dup_values (form, cache);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  list = add_list (self, cache);
  for (guint i = 0; i < signatures->len; i++)
    {
      const guint8 *data = stal_keyed_get_data (form, signatures->pdata[i], &size);
      if (g_hash_table_add (seen, (gpointer) data) && stal_keyed_archive_spend (form, size))
        self->damaged |= !stal_image_list_parse (list, data, size, self->strings);
    }
  return list;
}

/* Their keys are "DEVICE.pid". */
static void
read_stores (StalAddressSpaces *self, const StalKeyedArchive *form, guint32 run)
{
  plist_t stores = stal_keyed_look_up_number (
      form, stal_keyed_get_top (form, STORE "manager.symbolstores"), run);
  g_auto (StalKeyedPairs) pairs = stal_keyed_dup_pairs (form, stores);

  STAL_ARRAY_FOREACH (pair, &pairs)
    {
      const char *key = stal_keyed_get_string (form, pair->key);
      const char *dot = key ? strrchr (key, '.') : NULL;
      StalImageList *images =
          read_signature (self, form, stal_keyed_get_field (form, pair->value, STORE ".signature"));
      gint64 pid;
      if (!images || !dot ||
          !g_ascii_string_to_signed (dot + 1, 10, G_MININT64, G_MAXINT64, &pid, NULL))
        continue;
      StalAddressSpace *space = stal_address_spaces_get (self, pid);
      space->images = images;
      space->shared_cache =
          images->has_cache ? read_shared_cache (self, form, images->cache_uuid) : NULL;
    }
}

static void
read_old_symbols (StalAddressSpaces *self, const StalKeyedArchive *form, guint32 run)
{
  plist_t runs = stal_keyed_get_nth (form, stal_keyed_get_top (form, "com.apple.xray.run.data"), 1);
  plist_t by_pid =
      stal_keyed_look_up (form, stal_keyed_look_up_number (form, runs, run), "symbolsByPid");
  g_auto (StalKeyedPairs) pairs = stal_keyed_dup_pairs (form, by_pid);

  STAL_ARRAY_FOREACH (pair, &pairs)
    {
      plist_t object = pair->value;
      guint64 pid;
      if (!object || !stal_keyed_get_number (pair->key, &pid))
        continue;
      StalAddressSpace *space = stal_address_spaces_get (self, (gint64) pid);
      StalImageList *images =
          read_signature (self, form, stal_keyed_get_nth (form, object, PROCESS_SIGNATURE));
      StalImageList *kernel =
          read_signature (self, form, stal_keyed_get_nth (form, object, KERNEL_SIGNATURE));
      if (!space->images)
        space->images = images;
      if (!space->kernel)
        space->kernel = kernel;
      space->symbols = stal_template_symbols_new (form, object, self->strings, &self->damaged);
      g_ptr_array_add (self->symbols, space->symbols);
    }
}

void
stal_address_spaces_init (StalAddressSpaces *self, const StalKeyedArchive *form, guint32 run)
{
  *self = (StalAddressSpaces){
    .by_pid = g_hash_table_new_full (g_int64_hash, g_int64_equal, NULL, free_space),
    .strings = g_string_chunk_new (4096),
    .lists = g_hash_table_new_full (NULL, NULL, NULL, free_list),
    .symbols = g_ptr_array_new_with_free_func ((GDestroyNotify) stal_template_symbols_free),
  };
  if (!form)
    return;
  self->kernel = read_signature (
      self, form,
      stal_keyed_look_up_number (form, stal_keyed_get_top (form, STORE ".kern.signatures"), run));
  read_stores (self, form, run);
  read_old_symbols (self, form, run);
}

void
stal_address_spaces_clear (StalAddressSpaces *self)
{
  g_hash_table_unref (self->by_pid);
  g_hash_table_unref (self->lists);
  g_clear_pointer (&self->paths, g_hash_table_unref);
  g_ptr_array_unref (self->symbols);
  g_string_chunk_free (self->strings);
}

static GHashTable *
list_paths (const StalAddressSpaces *self)
{
  GHashTable *paths =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  g_autoptr (GList) lists = g_hash_table_get_values (self->lists);

  for (const GList *link = lists; link; link = link->next)
    {
      const StalImageList *list = link->data;
      STAL_ARRAY_FOREACH (segment, &list->segments)
        {
          g_autoptr (GBytes) key = g_bytes_new (segment->uuid, STAL_UUID_SIZE);
          /* Of an image's several paths, the same one wins whatever the order of the lists. */
          if (g_strcmp0 (segment->path, g_hash_table_lookup (paths, key)) > 0)
            g_hash_table_insert (paths, g_steal_pointer (&key), (gpointer) segment->path);
        }
    }
  return paths;
}

const char *
stal_address_spaces_find_path (StalAddressSpaces *self, const guint8 *uuid)
{
  g_autoptr (GBytes) key = g_bytes_new_static (uuid, STAL_UUID_SIZE);

  if (!self->paths)
    self->paths = list_paths (self);
  return g_hash_table_lookup (self->paths, key);
}

const StalImageSegment *
stal_address_space_find (StalAddressSpace *space, guint64 address, guint64 *within)
{
  const struct
  {
    StalImageList *list;
    guint64 base;
  } places[] = {
    { space->images, 0 },
    { space->shared_cache, space->images ? space->images->cache_base : 0 },
    { &space->announced, 0 },
    { space->kernel, 0 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (places); i++)
    {
      const StalImageSegment *segment =
          places[i].list ? stal_image_list_find (places[i].list, address - places[i].base) : NULL;
      if (!segment)
        continue;
      *within = address - places[i].base - segment->start;
      return segment;
    }
  return NULL;
}
