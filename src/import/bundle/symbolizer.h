/* Names the addresses of one run of a bundle, from its symbol archives or its old-style template.
 *
 * An archive is read when an address first falls in its image. It knows nothing of the model, so
 * that tables which are opened after the load can use it too, from any thread. A @progress may be
 * NULL; if it stops the reading of an archive, that call's result means nothing. */
#pragma once

#include "base/array.h"
#include "import/bundle/bundle.h"
#include "model/diagnostics.h"

#define STAL_UUID_SIZE 16
#define STAL_SEGMENT_NAME_SIZE 16

/* The strings are as stored, so possibly mangled and no valid UTF-8, and last as long as the
 * symbolizer. */
typedef struct
{
  const char *name;        /* NULL without a symbol */
  const char *image_path;  /* NULL if no image holds the address; may be only a name or a UUID */
  guint64 offset;          /* in the image; without one, the address */
  const char *source_path; /* or NULL */
  guint32 line;            /* or 0 */
} StalSymbol;

typedef STAL_ARRAY (StalSymbol) StalSymbols;

typedef struct StalSymbolizer StalSymbolizer;

/* References @bundle. @form is its form.template or NULL, and is not needed afterwards. */
StalSymbolizer *stal_symbolizer_new (StalBundle *bundle, const StalKeyedArchive *form, guint32 run);
void stal_symbolizer_free (StalSymbolizer *self);

/* For a bundle with no form.template, whose images are known only from its kdebug rows. */
void stal_symbolizer_add_image (StalSymbolizer *self, gint64 pid, const guint8 uuid[STAL_UUID_SIZE],
                                guint64 load_address, StalProgress *progress);

/* Appends the frames at @address, as a stack stores it: at least one, inlined ones first. */
void stal_symbolizer_look_up (StalSymbolizer *self, gint64 pid, guint64 address,
                              StalSymbols *frames, StalProgress *progress);
/* The same for an offset in the image with @uuid. */
void stal_symbolizer_look_up_offset (StalSymbolizer *self, const guint8 uuid[STAL_UUID_SIZE],
                                     guint64 offset, StalSymbols *frames, StalProgress *progress);

/* The path of the process's main executable, or NULL. */
const char *stal_symbolizer_get_executable (StalSymbolizer *self, gint64 pid);
/* Warns of the archives and image lists that have turned out damaged so far. */
void stal_symbolizer_report (StalSymbolizer *self, StalDiagnostics *diagnostics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalSymbolizer, stal_symbolizer_free)
