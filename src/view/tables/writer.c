#include "view/tables/writer.h"

#include "base/plain-text.h"

#include <math.h>

/* A column is as wide as its widest cell in the first rows, up to a limit. Longer cells stick out.
 */
#define N_MEASURED_ROWS 2000
#define MAX_COLUMN_WIDTH 72
#define MAX_INDENT 100

static void
append_spaces (GString *out, gsize count)
{
  while (count-- > 0)
    g_string_append_c (out, ' ');
}

static gboolean
is_in_text (const StalColumn *column)
{
  return column->title && !(column->flags & STAL_COLUMN_BAR);
}

/* Row -1 is the header. */
static void
format_cell (const StalTable *table, gssize row, guint column, GString *scratch, GString *out)
{
  g_string_truncate (out, 0);
  if (row < 0)
    {
      stal_text_append_printable (out, stal_column_get_title (&table->columns[column]));
      return;
    }
  if (table->class->is_tree && table->columns[column].flags & STAL_COLUMN_MAIN)
    {
      guint32 depth = stal_table_get_info (table, row).depth;
      append_spaces (out, MIN (depth, MAX_INDENT));
      if (depth > MAX_INDENT)
        g_string_append_printf (out, "[%u] ", depth);
    }
  StalValue value = stal_table_get_value (table, row, column, scratch);
  stal_value_append (&value, out);
}

void
stal_table_write_text (const StalTable *table, FILE *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) cell = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);
  g_autofree gsize *widths = g_new0 (gsize, table->n_columns + 1);

  for (gssize row = -1; row < (gssize) MIN (table->n_rows, N_MEASURED_ROWS); row++)
    for (guint column = 0; column < table->n_columns; column++)
      if (is_in_text (&table->columns[column]))
        {
          format_cell (table, row, column, scratch, cell);
          gsize width = stal_text_count_cells (cell->str);
          widths[column] = CLAMP (width, widths[column], MAX_COLUMN_WIDTH);
        }
  for (gssize row = -1; row < (gssize) table->n_rows && !ferror (out); row++)
    {
      g_string_truncate (line, 0);
      for (guint column = 0; column < table->n_columns; column++)
        {
          if (!is_in_text (&table->columns[column]))
            continue;
          format_cell (table, row, column, scratch, cell);
          gsize width = stal_text_count_cells (cell->str);
          gsize padding = widths[column] - MIN (width, widths[column]);
          gboolean numeric = table->columns[column].flags & STAL_COLUMN_NUMERIC;
          append_spaces (line, numeric ? padding : 0);
          g_string_append (line, cell->str);
          append_spaces (line, numeric ? 2 : padding + 2);
        }
      fprintf (out, "%s\n", g_strchomp (line->str));
    }
}

static StalFigure
format_plain_number (const StalValue *value)
{
  StalFigure figure = { "" };

  if (value->type == STAL_VALUE_WEIGHT)
    return stal_measure_format_plain (value->measure, value->number);
  if (value->type == STAL_VALUE_PERCENT)
    g_ascii_formatd (figure.text, sizeof figure.text, "%.4f", value->real);
  else if (value->type == STAL_VALUE_REAL)
    g_ascii_formatd (figure.text, sizeof figure.text, "%.15g", value->real);
  else if (value->type == STAL_VALUE_UNSIGNED)
    g_snprintf (figure.text, sizeof figure.text, "%" G_GUINT64_FORMAT, (guint64) value->number);
  else if (value->type == STAL_VALUE_BOOLEAN)
    g_strlcpy (figure.text, value->number ? "true" : "false", sizeof figure.text);
  else if (value->type != STAL_VALUE_NONE)
    g_snprintf (figure.text, sizeof figure.text, "%" G_GINT64_FORMAT, value->number);
  /* A recorded number keeps every digit. */
  if (value->type == STAL_VALUE_REAL && value->label &&
      g_ascii_strtod (figure.text, NULL) != value->real)
    g_ascii_dtostr (figure.text, sizeof figure.text, value->real);
  return figure;
}

void
stal_table_append_csv_row (const StalTable *table, gssize row, GString *scratch, GString *out)
{
  const char *separator = "";

  for (guint column = 0; column < table->n_columns; column++)
    {
      if (!table->columns[column].key || table->columns[column].flags & STAL_COLUMN_BAR)
        continue;
      StalValue value = row < 0 ? stal_value_text (table->columns[column].key)
                                : stal_table_get_value (table, row, column, scratch);
      g_string_append (out, separator);
      separator = ",";
      if (value.type == STAL_VALUE_TEXT)
        stal_text_append_csv (out, value.text);
      else
        g_string_append (out, format_plain_number (&value).text);
    }
  g_string_append_c (out, '\n');
}

void
stal_table_write_csv (const StalTable *table, FILE *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) line = g_string_new (NULL);

  for (gssize row = -1; row < (gssize) table->n_rows && !ferror (out); row++)
    {
      stal_table_append_csv_row (table, row, scratch, g_string_truncate (line, 0));
      fputs (line->str, out);
    }
}

static gboolean
is_from_trace (const StalTable *table, gssize row, guint column, GString *scratch)
{
  if (row < 0)
    return TRUE;
  StalValue value = stal_table_get_value (table, row, column, scratch);

  return value.type == STAL_VALUE_TEXT || value.label;
}

void
stal_table_append_tabbed_row (const StalTable *table, gssize row, GString *scratch, GString *out)
{
  g_autoptr (GString) cell = g_string_new (NULL);
  const char *separator = "";

  for (guint column = 0; column < table->n_columns; column++)
    {
      if (!is_in_text (&table->columns[column]))
        continue;
      format_cell (table, row, column, scratch, cell);
      gsize indent = strspn (cell->str, " ");
      /* A spreadsheet strips an opening quote, which could hide a formula or swallow the next
       * cells. */
      if (cell->str[indent] && strchr ("=+-@\"", cell->str[indent]) &&
          is_from_trace (table, row, column, scratch))
        g_string_insert_c (cell, (gssize) indent, '\'');
      g_string_append (out, separator);
      g_string_append (out, cell->str);
      separator = "\t";
    }
  g_string_append_c (out, '\n');
}

static json_object *
bar_to_json (const StalValue *bar)
{
  json_object *object = json_object_new_object ();

  for (guint i = 0; i < bar->n_parts; i++)
    json_object_object_add (object, bar->parts[i].state->name,
                            json_object_new_int64 (bar->parts[i].time));
  return object;
}

json_object *
stal_value_to_json (const StalValue *value)
{
  switch (value->type)
    {
    case STAL_VALUE_NONE:
      return NULL;
    case STAL_VALUE_TEXT:
      return json_object_new_string (value->text);
    case STAL_VALUE_BAR:
      return bar_to_json (value);
    case STAL_VALUE_UNSIGNED:
      return json_object_new_uint64 ((guint64) value->number);
    case STAL_VALUE_BOOLEAN:
      return json_object_new_boolean (value->number != 0);
    case STAL_VALUE_PERCENT:
    case STAL_VALUE_REAL:
      return isfinite (value->real)
                 ? json_object_new_double_s (value->real, format_plain_number (value).text)
                 : NULL;
    case STAL_VALUE_WEIGHT:
      if (value->measure->scale == 1)
        return json_object_new_int64 (value->number);
      return json_object_new_double_s ((double) value->number / (double) value->measure->scale,
                                       format_plain_number (value).text);
    default:
      return json_object_new_int64 (value->number);
    }
}

void
stal_json_write (json_object *value, FILE *out)
{
  const char *text = json_object_to_json_string_ext (value, JSON_C_TO_STRING_SPACED |
                                                                JSON_C_TO_STRING_NOSLASHESCAPE);

  /* json-c leaves DEL and the C1 controls as they are, and terminals act on those. */
  for (const guint8 *at = (const guint8 *) text; *at; at++)
    {
      if (*at == 0x7f)
        fputs ("\\u007f", out);
      else if (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
        fprintf (out, "\\u%04x", *++at);
      else
        putc_unlocked (*at, out);
    }
}

static void
add_nested (json_object *row, const char *key, const StalValue *value)
{
  g_autofree char *outer = g_strndup (key, strcspn (key, "."));
  json_object *object;

  if (!json_object_object_get_ex (row, outer, &object))
    {
      object = value->type == STAL_VALUE_NONE ? NULL : json_object_new_object ();
      json_object_object_add (row, outer, object);
    }
  if (object)
    json_object_object_add (object, key + strlen (outer) + 1, stal_value_to_json (value));
}

json_object *
stal_table_row_to_json (const StalTable *table, gsize row, GString *scratch)
{
  json_object *object = json_object_new_object ();

  for (guint column = 0; column < table->n_columns; column++)
    if (table->columns[column].key && !(table->columns[column].flags & STAL_COLUMN_BAR_PART))
      {
        StalValue value = stal_table_get_value (table, row, column, scratch);
        if (table->columns[column].flags & STAL_COLUMN_NESTED)
          add_nested (object, table->columns[column].key, &value);
        else
          json_object_object_add (object, table->columns[column].key, stal_value_to_json (&value));
      }
  return object;
}

void
stal_table_write_json (const StalTable *table, FILE *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  fputc ('[', out);
  for (gsize row = 0; row < table->n_rows && !ferror (out); row++)
    {
      g_autoptr (json_object) object = stal_table_row_to_json (table, row, scratch);
      fputs (row ? ",\n    " : "\n    ", out);
      stal_json_write (object, out);
    }
  fputs (table->n_rows ? "\n  ]" : "]", out);
}
