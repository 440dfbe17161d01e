#include "view/tables/table.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "base/sort.h"
#include "base/state-titles.h"

gpointer
stal_table_alloc (gsize size, const StalTableClass *class, const StalTrace *trace,
                  const StalColumn *columns, guint n_columns)
{
  StalTable *self = g_malloc0 (size);

  *self = (StalTable){
    .class = class, .trace = stal_trace_ref (trace), .columns = columns, .n_columns = n_columns
  };
  return self;
}

void
stal_table_free (StalTable *self)
{
  if (self->class->clear)
    self->class->clear (self);
  stal_trace_unref (self->trace);
  g_free (self->by_key);
  g_free (self->order);
  g_free (self);
}

static StalValue
get_item_value (const StalTable *self, gsize item, guint column, GString *scratch)
{
  g_string_truncate (scratch, 0);
  return self->class->get_value (self, item, column, scratch);
}

StalValue
stal_table_get_value (const StalTable *self, gsize row, guint column, GString *scratch)
{
  return get_item_value (self, stal_table_get_item (self, row), column, scratch);
}

StalRowInfo
stal_table_get_info (const StalTable *self, gsize row)
{
  gsize item = stal_table_get_item (self, row);

  return self->class->get_info ? self->class->get_info (self, item)
                               : (StalRowInfo){ .key = item, .function = STAL_NONE };
}

void
stal_table_index (StalTable *self)
{
  g_autofree gint64 *keys = g_new (gint64, self->n_rows + 1);

  for (gsize row = 0; row < self->n_rows; row++)
    keys[row] = (gint64) stal_table_get_info (self, row).key;
  g_free (self->by_key);
  self->by_key = stal_sort_order (keys, self->n_rows, NULL);
}

static gssize
find_in_index (const StalTable *self, guint64 key)
{
  gsize before = 0; /* how many keys are known to be lower */

  for (gsize step = (gsize) 1 << (g_bit_storage (self->n_rows) - 1); step > 0; step /= 2)
    if (before + step <= self->n_rows &&
        (gint64) stal_table_get_info (self, self->by_key[before + step - 1]).key < (gint64) key)
      before += step;
  return before < self->n_rows && stal_table_get_info (self, self->by_key[before]).key == key
             ? (gssize) self->by_key[before]
             : -1;
}

gssize
stal_table_find (const StalTable *self, guint64 key)
{
  if (self->by_key)
    return find_in_index (self, key);
  for (gsize row = 0; row < self->n_rows; row++)
    if (stal_table_get_info (self, row).key == key)
      return (gssize) row;
  return -1;
}

static int
compare_texts (const void *a, const void *b, void *data)
{
  const char *left = stal_string_pool_get (data, *(const StalStringId *) a);
  const char *right = stal_string_pool_get (data, *(const StalStringId *) b);
  int order = g_ascii_strcasecmp (left, right);

  return order ? order : strcmp (left, right);
}

/* The alphabetical position of each string of @texts. */
static guint32 *
rank_texts (StalStringPool *texts)
{
  gsize n_texts = stal_string_pool_get_count (texts);
  g_autofree StalStringId *sorted = g_new (StalStringId, n_texts);
  guint32 *ranks = g_new (guint32, n_texts);

  for (StalStringId id = 0; id < n_texts; id++)
    sorted[id] = id;
  stal_sort (sorted, n_texts, sizeof *sorted, compare_texts, texts);
  for (guint32 rank = 0; rank < n_texts; rank++)
    ranks[sorted[rank]] = rank;
  return ranks;
}

/* A whole number that sorts as the real does. */
static gint64
get_real_key (double real)
{
  gint64 bits;

  memcpy (&bits, &real, sizeof bits);
  return bits < 0 ? bits ^ G_MAXINT64 : bits;
}

/* Keys compare only within a group: numbers, then those too large for a key, then texts. */
static gint64
get_group (StalValueType type, gboolean descending)
{
  int group = (type == STAL_VALUE_UNSIGNED) + 2 * (type == STAL_VALUE_TEXT);

  if (type == STAL_VALUE_NONE)
    return 3;
  return descending ? 2 - group : group;
}

void
stal_table_sort (StalTable *self, StalSort sort)
{
  g_clear_pointer (&self->by_key, g_free);
  if (self->class->sort)
    {
      self->class->sort (self, sort);
      return;
    }
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (StalStringPool) texts = stal_string_pool_new ();
  g_autofree gint64 *keys = g_new (gint64, self->n_rows + 1);
  g_autofree guint8 *types = g_malloc (self->n_rows + 1);
  gboolean has_reals = FALSE;

  for (gsize item = 0; item < self->n_rows; item++)
    {
      StalValue value = get_item_value (self, item, sort.column, scratch);
      types[item] = value.type;
      has_reals |= value.type == STAL_VALUE_REAL;
      if (value.type == STAL_VALUE_TEXT)
        keys[item] = stal_string_pool_add (texts, value.text, -1);
      else if (value.type == STAL_VALUE_PERCENT || value.type == STAL_VALUE_REAL)
        keys[item] = get_real_key (value.real);
      else
        keys[item] = value.number;
    }
  g_autofree guint32 *ranks = rank_texts (texts);
  for (gsize item = 0; item < self->n_rows; item++)
    {
      gint64 key = types[item] == STAL_VALUE_TEXT ? ranks[keys[item]] : keys[item];
      if (has_reals && types[item] == STAL_VALUE_NUMBER)
        key = get_real_key ((double) key);
      key = sort.descending ? ~key : key;
      keys[item] = types[item] == STAL_VALUE_NONE ? G_MAXINT64 : key;
    }
  g_free (self->order);
  self->order = stal_sort_order (keys, self->n_rows, NULL);
  for (gsize row = 0; row < self->n_rows; row++)
    keys[row] = get_group (types[self->order[row]], sort.descending);
  if (stal_is_sorted (keys, self->n_rows))
    return;
  g_autofree guint32 *by_group = stal_sort_order (keys, self->n_rows, NULL);
  stal_permute (self->order, sizeof *self->order, by_group, self->n_rows);
}

const char *
stal_column_get_title (const StalColumn *self)
{
  return self->flags & STAL_COLUMN_VERBATIM ? self->title : _ (self->title);
}

void
stal_value_append (const StalValue *value, GString *out)
{
  if (value->label)
    {
      stal_text_append_printable (out, value->label);
      return;
    }
  switch (value->type)
    {
    case STAL_VALUE_TEXT:
      stal_text_append_printable (out, value->text);
      break;
    case STAL_VALUE_NUMBER:
      g_string_append_printf (out, "%" G_GINT64_FORMAT, value->number);
      break;
    case STAL_VALUE_UNSIGNED:
      g_string_append_printf (out, "%" G_GUINT64_FORMAT, (guint64) value->number);
      break;
    case STAL_VALUE_COUNT:
      g_string_append (out, stal_format_count (value->number).text);
      break;
    case STAL_VALUE_DURATION:
      g_string_append (out, stal_format_duration (value->number).text);
      break;
    case STAL_VALUE_WEIGHT:
      g_string_append (out, value->number ? stal_measure_format (value->measure, value->number).text
                                          : "–");
      break;
    case STAL_VALUE_PERCENT:
      g_string_append (out, stal_format_percent (value->real, 100).text);
      break;
    case STAL_VALUE_TIME:
      g_string_append (out, stal_format_time (value->number, MAX (value->resolution, 1)).text);
      break;
    case STAL_VALUE_REAL:
      g_string_append_printf (
          out, ABS (value->real) >= 0.1 && ABS (value->real) < 1e15 ? "%.2f" : "%.3g", value->real);
      break;
    case STAL_VALUE_BOOLEAN:
      g_string_append (out, value->number ? _ ("Yes") : _ ("No"));
      break;
    case STAL_VALUE_BAR:
      for (guint i = 0; i < value->n_parts; i++)
        {
          g_string_append (out, i ? ", " : "");
          stal_text_append_printable (out, stal_state_get_title (value->parts[i].state->name));
          g_string_append_printf (out, " %s", stal_format_duration (value->parts[i].time).text);
        }
      break;
    case STAL_VALUE_NONE:
    default:
      break;
    }
}

gsize
stal_text_count_cells (const char *text)
{
  gsize cells = 0;

  for (; *text; text = g_utf8_next_char (text))
    if ((guint8) *text < 0x80)
      cells++;
    else
      {
        gunichar character = g_utf8_get_char (text);
        if (!g_unichar_iszerowidth (character))
          cells += g_unichar_iswide (character) ? 2 : 1;
      }
  return cells;
}
