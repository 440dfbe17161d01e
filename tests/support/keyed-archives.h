/* Writes keyed archives. Each function takes the nodes it is given, and returns a UID. */
#pragma once

#include <glib.h>
#include <plist/plist.h>

typedef struct
{
  plist_t objects;
  plist_t top;
} StalTestArchive;

StalTestArchive stal_test_archive_new (void);
/* Returns the binary plist, and frees the rest. */
GBytes *stal_test_archive_finish (StalTestArchive *self);

/* @fields is a plist dictionary. */
plist_t stal_test_archive_object (StalTestArchive *self, const char *class_name, plist_t fields);
/* An NSArray from a plist array. */
plist_t stal_test_archive_array (StalTestArchive *self, plist_t elements);
/* An NSDictionary from a plist dictionary. Keys that are all digits become numbers. */
plist_t stal_test_archive_dictionary (StalTestArchive *self, plist_t pairs);

/* A plist dictionary from keys and nodes in turn, up to a NULL. */
plist_t stal_test_plist_pairs (const char *key, ...) G_GNUC_NULL_TERMINATED;
