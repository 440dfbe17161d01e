/* The symbols of one process as Instruments 8 to 11 keep them, in form.template. */
#pragma once

#include "import/bundle/symbolizer.h"

typedef struct StalTemplateSymbols StalTemplateSymbols;

/* Reads a PFTPersistentSymbols, with its strings in @strings. Sets @damaged if it has to skip some.
 */
StalTemplateSymbols *stal_template_symbols_new (const StalKeyedArchive *form, plist_t object,
                                                GStringChunk *strings, gboolean *damaged);
void stal_template_symbols_free (StalTemplateSymbols *self);

/* Sets what is known of @frame, except its offset. An image path that it has already stays. */
void stal_template_symbols_look_up (const StalTemplateSymbols *self, guint64 address,
                                    StalSymbol *frame);
