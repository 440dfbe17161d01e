/* Swift symbols, in the short form that Instruments shows. */
#pragma once

#include "symbols/demangle.h"

/* FALSE, with @result untouched, unless all of @symbol is understood. */
gboolean stal_demangle_swift (const char *symbol, StalDemangled *result);
