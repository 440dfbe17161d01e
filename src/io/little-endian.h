/* Unaligned little-endian numbers. The caller checks the bounds. */
#pragma once

#include <glib.h>

static inline guint32
stal_read_le32 (const guint8 *at)
{
  guint32 value;

  memcpy (&value, at, sizeof value);
  return GUINT32_FROM_LE (value);
}
