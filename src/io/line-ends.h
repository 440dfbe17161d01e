/* Text whose lines end in a carriage return alone, as some Mac programs still save it. */
#pragma once

#include "io/stream.h"

/* A NUL follows @head. */
gboolean stal_line_ends_are_returns (const char *head, gsize length);
/* Takes @text, and turns its carriage returns into line feeds. */
StalStream *stal_line_ends_new (StalStream *text);
