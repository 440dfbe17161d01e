#include "support/keyed-archives.h"

StalTestArchive
stal_test_archive_new (void)
{
  StalTestArchive self = { plist_new_array (), plist_new_dict () };

  plist_array_append_item (self.objects, plist_new_string ("$null"));
  return self;
}

GBytes *
stal_test_archive_finish (StalTestArchive *self)
{
  plist_t root = stal_test_plist_pairs ("$objects", self->objects, "$top", self->top, NULL);
  char *data = NULL;
  uint32_t size = 0;

  plist_to_bin (root, &data, &size);
  plist_free (root);
  return g_bytes_new_with_free_func (data, size, free, data);
}

static plist_t
add (StalTestArchive *self, plist_t node)
{
  if (plist_get_node_type (node) == PLIST_UID)
    return node;
  plist_array_append_item (self->objects, node);
  return plist_new_uid (plist_array_get_size (self->objects) - 1);
}

plist_t
stal_test_archive_object (StalTestArchive *self, const char *class_name, plist_t fields)
{
  plist_dict_set_item (
      fields, "$class",
      add (self, stal_test_plist_pairs ("$classname", plist_new_string (class_name), NULL)));
  return add (self, fields);
}

plist_t
stal_test_archive_array (StalTestArchive *self, plist_t elements)
{
  return stal_test_archive_object (self, "NSArray",
                                   stal_test_plist_pairs ("NS.objects", elements, NULL));
}

plist_t
stal_test_archive_dictionary (StalTestArchive *self, plist_t pairs)
{
  plist_t keys = plist_new_array ();
  plist_t values = plist_new_array ();
  plist_dict_iter iter = NULL;

  plist_dict_new_iter (pairs, &iter);
  for (guint i = 0; i < plist_dict_get_size (pairs); i++)
    {
      g_autofree char *key = NULL;
      plist_t value = NULL;
      guint64 number;
      plist_dict_next_item (pairs, iter, &key, &value);
      plist_array_append_item (
          keys, add (self, g_ascii_string_to_unsigned (key, 10, 0, G_MAXUINT64, &number, NULL)
                               ? plist_new_uint (number)
                               : plist_new_string (key)));
      plist_array_append_item (values, add (self, plist_copy (value)));
    }
  free (iter);
  plist_free (pairs);
  return stal_test_archive_object (
      self, "NSDictionary", stal_test_plist_pairs ("NS.keys", keys, "NS.objects", values, NULL));
}

plist_t
stal_test_plist_pairs (const char *key, ...)
{
  plist_t pairs = plist_new_dict ();
  va_list arguments;

  va_start (arguments, key);
  for (; key; key = va_arg (arguments, const char *))
    plist_dict_set_item (pairs, key, va_arg (arguments, plist_t));
  va_end (arguments);
  return pairs;
}
