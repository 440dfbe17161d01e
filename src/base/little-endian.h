/* Unaligned little-endian numbers. The caller checks the bounds. */
#pragma once

#include <glib.h>

static inline guint32
stal_read_le32 (gconstpointer at)
{
  guint32 value;

  memcpy (&value, at, sizeof value);
  return GUINT32_FROM_LE (value);
}

static inline guint64
stal_read_le64 (gconstpointer at)
{
  guint64 value;

  memcpy (&value, at, sizeof value);
  return GUINT64_FROM_LE (value);
}
