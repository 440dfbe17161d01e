/* Synthetic exports from lines. "#schema mnemonic:type…" starts a table, and any other line is a
 * row of cells between spaces, in which "-" is empty. */
#pragma once

#include "exports.h"
#include "support/traces.h"

typedef void (*AppendCell) (GString *xml, const char *type, const char *text);

static inline const StalTrace *
load_tables (const char *tables, AppendCell append_cell)
{
  g_autoptr (GString) xml = g_string_new ("<trace-query-result>");
  g_auto (GStrv) lines = g_strsplit (tables, "\n", -1);
  g_auto (GStrv) header = NULL;

  for (char **line = lines; *line; line++)
    {
      if (**line == '#')
        {
          g_string_append (xml, header ? "</node>" : "");
          g_strfreev (header);
          header = g_strsplit_set (*line + 1, " :", -1);
          g_string_append_printf (xml, "<node><schema name='%s'>", header[0]);
          for (char **word = header + 1; *word; word += 2)
            g_string_append_printf (xml, COLUMN ("%s", "%s"), word[0], word[1]);
          g_string_append (xml, "</schema>");
        }
      if (**line == '#' || **line == '\0')
        continue;
      g_auto (GStrv) cells = g_strsplit (*line, " ", -1);
      g_string_append (xml, "<row>");
      for (gsize i = 0; header && cells[i]; i++)
        if (g_str_equal (cells[i], "-"))
          g_string_append (xml, "<sentinel/>");
        else
          append_cell (xml, header[2 + 2 * i], cells[i]);
      g_string_append (xml, "</row>");
    }
  return stal_test_load_text (g_string_append (xml, "</node></trace-query-result>")->str);
}
