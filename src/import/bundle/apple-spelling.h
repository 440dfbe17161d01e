/* Apple's tools and libiberty punctuate some C++ names differently. A bundle follows Apple's, so
 * that its functions are the same as those of an export. */
#pragma once

#include <glib.h>

/* @symbol demangled in Apple's spelling; or NULL if stal_demangle() spells it alike or fails. */
char *stal_dup_apple_spelling (const char *symbol);
