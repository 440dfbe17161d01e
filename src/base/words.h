/* Text taken eight bytes at a time, the first in the lowest bits. A loop over bytes costs a wrong
 * guess of the processor wherever it ends; these have no branch, on any processor. */
#pragma once

#include <glib.h>

#define STAL_EACH_BYTE(byte) ((guint64) 0x0101010101010101u * (guint8) (byte))

static inline guint64
stal_word_load (const char *at)
{
  guint64 word;

  memcpy (&word, at, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* The top bit of each byte that is from @least to @most, which are ASCII. */
static inline guint64
stal_word_mark_range (guint64 word, char least, char most)
{
  guint64 low = word & STAL_EACH_BYTE (0x7f);

  return (low + STAL_EACH_BYTE (0x80 - least)) & ~(low + STAL_EACH_BYTE (0x7f - most)) & ~word &
         STAL_EACH_BYTE (0x80);
}

/* How many bytes at the start are marked. */
static inline guint
stal_word_count_leading (guint64 marks)
{
  guint64 others = ~marks & STAL_EACH_BYTE (0x80);

  return others ? __builtin_ctzll (others) / 8 : 8;
}

/* How many bytes at the end are marked. */
static inline guint
stal_word_count_trailing (guint64 marks)
{
  guint64 others = ~marks & STAL_EACH_BYTE (0x80);

  return others ? __builtin_clzll (others) / 8 : 8;
}

static inline guint
stal_word_count_digits (guint64 word)
{
  return stal_word_count_leading (stal_word_mark_range (word, '0', '9'));
}

/* The number that the first @n_digits bytes spell, of which there are 1 to 8. */
static inline guint64
stal_word_parse_decimal (guint64 word, guint n_digits)
{
  word = (word & STAL_EACH_BYTE (0x0f)) << (64 - 8 * n_digits);
  word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffu;
  word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffu;
  return (word * 10000 + (word >> 32)) & 0xffffffffu;
}

static inline guint64
stal_word_mark_hex (guint64 word)
{
  return stal_word_mark_range (word, '0', '9') |
         stal_word_mark_range (word | STAL_EACH_BYTE (0x20), 'a', 'f');
}

/* The number that eight hexadecimal digits spell. A space counts as 0. */
static inline guint64
stal_word_parse_hex (guint64 word)
{
  word = (word & STAL_EACH_BYTE (0x0f)) + 9 * (word >> 6 & STAL_EACH_BYTE (1));
  word = (word << 4 | word >> 8) & 0x00ff00ff00ff00ffu;
  word = (word << 8 | word >> 16) & 0x0000ffff0000ffffu;
  return (word << 16 | word >> 32) & 0xffffffffu;
}
