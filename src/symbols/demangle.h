/* From the names that compilers write to the names that people wrote. */
#pragma once

#include <glib.h>

typedef struct
{
  char *name;
  char *module; /* NULL unless the mangling settles it */
} StalDemangled;

/* FALSE, with @result untouched, if @symbol is not mangled, is damaged, or is beyond the limits. */
gboolean stal_demangle (const char *symbol, StalDemangled *result);
void stal_demangled_clear (StalDemangled *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalDemangled, stal_demangled_clear)
