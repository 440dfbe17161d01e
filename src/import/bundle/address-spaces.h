/* What form.template says of each process of a run: its images and, in old ones, its symbols. */
#pragma once

#include "import/bundle/image-list.h"
#include "import/bundle/template-symbols.h"

/* Any pointer may be NULL, and may be shared with other processes. */
typedef struct
{
  gint64 pid;
  StalImageList *images;
  StalImageList *shared_cache; /* relative to images->cache_base */
  StalImageList *kernel;
  StalTemplateSymbols *symbols;
  StalImageList announced; /* not from the template */
} StalAddressSpace;

typedef struct
{
  GHashTable *by_pid;
  StalImageList *kernel; /* or NULL */
  gboolean damaged;
  GStringChunk *strings;
  GHashTable *lists; /* owns them, by the template's object */
  GPtrArray *symbols;
  GHashTable *paths; /* by UUID; made on first use */
} StalAddressSpaces;

/* @form may be NULL. */
void stal_address_spaces_init (StalAddressSpaces *self, const StalKeyedArchive *form, guint32 run);
void stal_address_spaces_clear (StalAddressSpaces *self);

/* An empty one if the process is not known yet. */
StalAddressSpace *stal_address_spaces_get (StalAddressSpaces *self, gint64 pid);
/* The path that any process has for the image with @uuid, or NULL. */
const char *stal_address_spaces_find_path (StalAddressSpaces *self, const guint8 *uuid);
/* The segment at @address in @space, or NULL; and how far into it that is. */
const StalImageSegment *stal_address_space_find (StalAddressSpace *space, guint64 address,
                                                 guint64 *within);
