/* Large arrays cost mostly page faults when filled, and address translation when read at random. */
#pragma once

#include <glib.h>

/* Asks for huge pages for @block, from g_malloc() and not yet written to, if it is large. Returns
 * it. */
gpointer stal_prefer_huge_pages (gpointer block);
