/* Tells folded stacks from other text whose lines end in numbers. */
#pragma once

#include <glib.h>

gboolean stal_folded_sniff (const char *head, gsize length);
