/* Little-endian numbers at any alignment, as image lists and symbol archives store them. */
#pragma once

#include <glib.h>
#include <string.h>

#define STAL_SEGMENT_NAME_SIZE 16

static inline guint32
stal_symbol_u32 (const guint8 *at)
{
  guint32 value;
  memcpy (&value, at, sizeof value);
  return GUINT32_FROM_LE (value);
}

static inline guint64
stal_symbol_u64 (const guint8 *at)
{
  return (guint64) stal_symbol_u32 (at + 4) << 32 | stal_symbol_u32 (at);
}
