/* RFC 3492 as Swift varies it: "_" is the delimiter, and "A" to "J" are the digits. */
#pragma once

#include <glib.h>

/* Appends UTF-8 to @text. FALSE if @encoded is damaged. */
gboolean stal_swift_punycode_decode (const char *encoded, gsize length, GString *text);
