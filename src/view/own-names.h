/* The names that Stalactite itself gives to parts of a trace are translated. A saved view holds
 * them in English, so that it opens in any language. Other names pass through unchanged. */
#pragma once

#include <glib.h>

const char *stal_own_names_get_english_track (const char *name);
const char *stal_own_names_get_english_function (const char *name);
const char *stal_own_names_get_local_function (const char *english);
