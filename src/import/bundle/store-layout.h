/* Where in a row each column of a store lies, from its schema.xml and its descriptor. */
#pragma once

#include "import/bundle/store.h"

/* Real schemas and descriptors take a few kilobytes. */
#define STAL_STORE_MAX_DESCRIPTION_SIZE ((gsize) 256 << 10)

/* Fills in the schema's name, the columns, the row size and, if there is a @descriptor, the number
 * of rows. If that is 0, nothing else is read. */
gboolean stal_store_read_layout (StalStore *self, GBytes *schema, GBytes *descriptor,
                                 GError **error);

/* An engineering type's name without "XR" and "TypeID", as valid UTF-8. */
char *stal_store_dup_short_type (const char *name);
