/* Sorting and searching columns. */
#pragma once

#include "base/array.h"

#include <gio/gio.h>

gboolean stal_is_sorted (const gint64 *keys, gsize length);

/* The indexes of @keys in ascending order, equal keys keeping theirs. Linear time.
 * If @cancellable fires, the result is still a permutation but not sorted. Free with g_free(). */
guint32 *stal_sort_order (const gint64 *keys, gsize length, GCancellable *cancellable);

/* Rearranges @column so that element i is the one that was at order[i]. */
void stal_permute (gpointer column, gsize element_size, const guint32 *order, gsize length);

/* The first index from @low up to @high whose key is at least @key, or @high. */
static inline gsize
stal_lower_bound (const gint64 *keys, gsize low, gsize high, gint64 key)
{
  while (low < high)
    {
      gsize middle = low + (high - low) / 2;
      if (keys[middle] < key)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

/* The same, for an answer that is probably near @low. */
static inline gsize
stal_gallop (const gint64 *keys, gsize low, gsize high, gint64 key)
{
  gsize step = 1;

  while (low + step < high && keys[low + step - 1] < key)
    {
      low += step;
      step *= 2;
    }
  return stal_lower_bound (keys, low, MIN (low + step, high), key);
}

/* -1, 0 or 1, for comparison functions. */
#define STAL_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

void stal_sort_numbers (StalNumbers *numbers, GCancellable *cancellable);
