/* Tells folded stacks from other text whose lines end in numbers. */
#pragma once

#include <glib.h>

gboolean stal_folded_sniff (const char *head, gsize length);
/* Whether text that is not taken for folded stacks could be some, of one frame each. */
gboolean stal_folded_is_ambiguous (const char *head, gsize length);
