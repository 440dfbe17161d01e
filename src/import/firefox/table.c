#include "import/firefox/table.h"

#include "base/int-map.h"

StalJsonValue
stal_firefox_keep (const StalJsonValue *value, GPtrArray *texts)
{
  StalJsonValue kept = *value;
  char *text = g_malloc0 ((gsize) value->length + STAL_SOURCE_PADDING);

  kept.text = memcpy (text, value->text, value->length);
  g_ptr_array_add (texts, text);
  return kept;
}

StalFirefoxValues
stal_firefox_list (StalJsonValue array)
{
  StalJsonScanner scanner = stal_json_scan_inside (&array, STAL_JSON_ARRAY);
  StalFirefoxValues values = { 0 };

  for (StalJsonValue value; stal_json_next_element (&scanner) && stal_json_read (&scanner, &value);)
    stal_array_push (&values, value);
  return values;
}

guint32
stal_firefox_get_index (StalJsonValue value)
{
  gint64 index;

  return stal_json_get_fixed (&value, 0, &index) && index >= 0 && index < STAL_NONE ? index
                                                                                    : STAL_NONE;
}

/* A row may be shorter than the schema. */
static void
read_rows (StalFirefoxTable *self, StalJsonValue data, const guint32 *positions, gsize n_columns)
{
  StalJsonScanner rows = stal_json_scan_inside (&data, STAL_JSON_ARRAY);

  for (StalJsonValue row, cell; stal_json_next_element (&rows) && stal_json_read (&rows, &row);)
    {
      StalJsonScanner cells = stal_json_scan_inside (&row, STAL_JSON_ARRAY);

      for (guint32 at = 0; stal_json_next_element (&cells) && stal_json_read (&cells, &cell); at++)
        for (gsize i = 0; i < n_columns; i++)
          if (positions[i] == at)
            {
              stal_array_resize (&self->columns[i], self->length);
              stal_array_push (&self->columns[i], cell);
            }
      self->length++;
    }
}

StalFirefoxTable
stal_firefox_table_read (StalJsonValue table, const char *const *names)
{
  StalJsonKey keys[STAL_FIREFOX_MAX_COLUMNS + 1] = { STAL_JSON_KEY ("schema") };
  StalJsonValue members[STAL_FIREFOX_MAX_COLUMNS + 1];
  guint32 positions[STAL_FIREFOX_MAX_COLUMNS];
  StalFirefoxTable self = { 0 };
  gsize n_columns = 0;

  for (; names[n_columns]; n_columns++)
    keys[n_columns + 1] = (StalJsonKey){ names[n_columns], strlen (names[n_columns]) };
  stal_json_get_members (&table, keys, n_columns + 1, members);
  gboolean has_rows = members[0].type == STAL_JSON_OBJECT;
  for (gsize i = 0; i < n_columns; i++)
    {
      positions[i] = stal_firefox_get_index (stal_firefox_get (members[0], names[i]));
      if (!has_rows)
        self.columns[i] = stal_firefox_list (members[i + 1]);
      self.length = MAX (self.length, self.columns[i].len);
    }
  if (has_rows)
    read_rows (&self, stal_firefox_get (table, "data"), positions, n_columns);
  return self;
}

void
stal_firefox_table_clear (StalFirefoxTable *self)
{
  for (gsize i = 0; i < STAL_FIREFOX_MAX_COLUMNS; i++)
    stal_array_clear (&self->columns[i]);
}

StalJsonValue
stal_firefox_table_get (const StalFirefoxTable *self, guint column, gsize row)
{
  return row < self->columns[column].len ? self->columns[column].data[row] : (StalJsonValue){ 0 };
}

guint32
stal_firefox_table_get_index (const StalFirefoxTable *self, guint column, gsize row)
{
  return stal_firefox_get_index (stal_firefox_table_get (self, column, row));
}
