/* How wide text is, for laying out columns where no font is at hand. */
#pragma once

#include <glib.h>

/* The cells that UTF-8 @text takes in a terminal: two for a wide character, none for a mark that
 * combines with the one before it. */
gsize stal_text_count_cells (const char *text);
