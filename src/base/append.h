/* Appending to a GString without a call, which GLib itself does only from version 2.76. */
#pragma once

#include <glib.h>
#include <string.h>

static inline void
stal_string_append (GString *self, const char *text, gsize length)
{
  if (G_UNLIKELY (self->len + length >= self->allocated_len))
    {
      g_string_append_len (self, text, (gssize) length);
      return;
    }
  memcpy (self->str + self->len, text, length);
  self->str[self->len += length] = '\0';
}

#define stal_string_append_literal(self, text) stal_string_append (self, "" text, sizeof (text) - 1)
