/* Keeps text from a trace plain wherever it goes. */
#pragma once

#include <glib.h>

/* Valid UTF-8 from any bytes: what is no UTF-8 is read as Latin-1, and NUL becomes U+FFFD. */
char *stal_text_to_utf8 (const char *bytes, gsize length);

/* Appends UTF-8 @text as one line that cannot drive a terminal: white space becomes a space, and
 * control characters and direction overrides become U+FFFD. */
void stal_text_append_printable (GString *out, const char *text);
char *stal_text_dup_printable (const char *text);

/* Appends one CSV field, quoted where needed, that no spreadsheet takes for a formula. */
void stal_text_append_csv (GString *out, const char *text);

/* @text with its middle replaced by an ellipsis if it has more than @max_chars characters. */
char *stal_text_dup_shortened (const char *text, glong max_chars);
