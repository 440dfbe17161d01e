#include "import/bundle/keyed-archive.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/bundle/plist-bounds.h"

struct StalKeyedArchive
{
  plist_t root;
  GPtrArray *objects; /* libplist finds an array's element by walking to it */
};

static plist_t
get_member (plist_t dictionary, const char *key)
{
  return plist_get_node_type (dictionary) == PLIST_DICT ? plist_dict_get_item (dictionary, key)
                                                        : NULL;
}

static GPtrArray *
list_elements (plist_t array)
{
  GPtrArray *elements = g_ptr_array_new ();
  plist_array_iter iter = NULL;
  plist_t element = NULL;

  if (plist_get_node_type (array) != PLIST_ARRAY)
    return elements;
  plist_array_new_iter (array, &iter);
  for (plist_array_next_item (array, iter, &element); element;
       plist_array_next_item (array, iter, &element))
    g_ptr_array_add (elements, element);
  free (iter);
  return elements;
}

StalKeyedArchive *
stal_keyed_archive_new (GBytes *bytes, GError **error)
{
  g_autoptr (StalKeyedArchive) self = g_new0 (StalKeyedArchive, 1);

  if (stal_plist_is_bounded (bytes))
    plist_from_bin (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), &self->root);
  self->objects = list_elements (get_member (self->root, "$objects"));
  if (self->objects->len > 0)
    return g_steal_pointer (&self);
  g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED, _ ("It is no readable keyed archive."));
  return NULL;
}

void
stal_keyed_archive_free (StalKeyedArchive *self)
{
  g_ptr_array_unref (self->objects);
  plist_free (self->root);
  g_free (self);
}

static plist_t
resolve (const StalKeyedArchive *self, plist_t node)
{
  uint64_t uid = 0;

  if (plist_get_node_type (node) != PLIST_UID)
    return node;
  plist_get_uid_val (node, &uid);
  return uid > 0 && uid < self->objects->len ? self->objects->pdata[uid] : NULL;
}

plist_t
stal_keyed_get_field (const StalKeyedArchive *self, plist_t object, const char *key)
{
  return resolve (self, get_member (object, key));
}

plist_t
stal_keyed_get_top (const StalKeyedArchive *self, const char *key)
{
  return stal_keyed_get_field (self, get_member (self->root, "$top"), key);
}

plist_t
stal_keyed_get_nth (const StalKeyedArchive *self, plist_t object, guint64 n)
{
  char key[24];

  g_snprintf (key, sizeof key, "$%" G_GUINT64_FORMAT, n);
  return stal_keyed_get_field (self, object, key);
}

const char *
stal_keyed_get_class (const StalKeyedArchive *self, plist_t object)
{
  const char *name = stal_keyed_get_string (
      self,
      stal_keyed_get_field (self, stal_keyed_get_field (self, object, "$class"), "$classname"));

  return name ? name : "";
}

/* Every second positional field from @first. One pass, since libplist searches a dictionary
 * linearly and this one may have a field for each of thousands of threads. */
static void
set_positional (const StalKeyedArchive *self, plist_t object, guint first, GPtrArray *members)
{
  plist_dict_iter iter = NULL;

  plist_dict_new_iter (object, &iter);
  for (guint left = plist_dict_get_size (object); left > 0; left--)
    {
      g_autofree char *key = NULL;
      plist_t value = NULL;
      guint64 n;
      plist_dict_next_item (object, iter, &key, &value);
      if (key && key[0] == '$' &&
          g_ascii_string_to_unsigned (key + 1, 10, first, G_MAXUINT32, &n, NULL) &&
          (n - first) % 2 == 0 && (n - first) / 2 < members->len)
        members->pdata[(n - first) / 2] = resolve (self, value);
    }
  free (iter);
}

/* @field of an NS collection, or every second positional field from @first of an
 * XRIntKeyedDictionary. */
static GPtrArray *
list_members (const StalKeyedArchive *self, plist_t object, const char *field, guint first)
{
  GPtrArray *members = list_elements (get_member (object, field));
  guint64 count = 0;

  for (guint i = 0; i < members->len; i++)
    members->pdata[i] = resolve (self, members->pdata[i]);
  if (g_str_equal (stal_keyed_get_class (self, object), "XRIntKeyedDictionary") &&
      stal_keyed_get_number (stal_keyed_get_nth (self, object, 0), &count))
    {
      g_ptr_array_set_size (members, (int) MIN (count, plist_dict_get_size (object)));
      set_positional (self, object, first, members);
    }
  return members;
}

GPtrArray *
stal_keyed_dup_values (const StalKeyedArchive *self, plist_t object)
{
  return list_members (self, object, "NS.objects", 2);
}

GPtrArray *
stal_keyed_dup_keys (const StalKeyedArchive *self, plist_t object)
{
  g_autoptr (GPtrArray) values = stal_keyed_dup_values (self, object);
  GPtrArray *keys = list_members (self, object, "NS.keys", 1);

  g_ptr_array_set_size (keys, (int) values->len);
  return keys;
}

static plist_t
look_up (const StalKeyedArchive *self, plist_t dictionary, const char *text, guint64 number)
{
  g_autoptr (GPtrArray) keys = stal_keyed_dup_keys (self, dictionary);
  g_autoptr (GPtrArray) values = stal_keyed_dup_values (self, dictionary);
  guint64 key;

  for (guint i = 0; i < keys->len; i++)
    if (text ? g_strcmp0 (stal_keyed_get_string (self, keys->pdata[i]), text) == 0
             : stal_keyed_get_number (keys->pdata[i], &key) && key == number)
      return values->pdata[i];
  return NULL;
}

plist_t
stal_keyed_look_up (const StalKeyedArchive *self, plist_t dictionary, const char *key)
{
  return look_up (self, dictionary, key, 0);
}

plist_t
stal_keyed_look_up_number (const StalKeyedArchive *self, plist_t dictionary, guint64 key)
{
  return look_up (self, dictionary, NULL, key);
}

const char *
stal_keyed_get_string (const StalKeyedArchive *self, plist_t object)
{
  plist_t text = plist_get_node_type (object) == PLIST_DICT
                     ? stal_keyed_get_field (self, object, "NS.string")
                     : object;

  return plist_get_node_type (text) == PLIST_STRING ? plist_get_string_ptr (text, NULL) : NULL;
}

const guint8 *
stal_keyed_get_data (const StalKeyedArchive *self, plist_t object, gsize *size)
{
  plist_t wrapped = stal_keyed_get_field (
      self, object, get_member (object, "NS.data") ? "NS.data" : "NS.uuidbytes");
  plist_t node = wrapped ? wrapped : object;
  uint64_t length = 0;
  const char *data =
      plist_get_node_type (node) == PLIST_DATA ? plist_get_data_ptr (node, &length) : NULL;

  *size = length;
  return (const guint8 *) data;
}

gboolean
stal_keyed_get_number (plist_t object, guint64 *number)
{
  if (plist_get_node_type (object) != PLIST_UINT)
    return FALSE;
  plist_get_uint_val (object, number);
  return TRUE;
}
