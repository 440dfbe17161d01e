/* The dSYMs in the user's folders, and a symbolizer over them. Binaries are matched by UUID, and
 * offsets count from where a binary was loaded. Any thread may use it. */
#pragma once

#include "symbols/symbolizer.h"

typedef struct StalDsyms StalDsyms;

typedef enum
{
  STAL_DSYM_MISSING,
  STAL_DSYM_FOUND,
  STAL_DSYM_OF_OTHER_BUILD, /* it has the binary's name, but not its UUID */
  STAL_DSYM_DAMAGED,
} StalDsymMatch;

/* @folders, which may be NULL, must outlast it. They are searched on first use. */
StalDsyms *stal_dsyms_new (const char *const *folders);
void stal_dsyms_free (StalDsyms *self);

StalSymbolizer *stal_dsyms_get_symbolizer (StalDsyms *self);
gboolean stal_dsyms_has (StalDsyms *self, const char *uuid);
/* What there is for the binary called @name. Sets @path unless its dSYM is missing. */
StalDsymMatch stal_dsyms_match (StalDsyms *self, const char *name, const char *uuid,
                                const char **path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalDsyms, stal_dsyms_free)
