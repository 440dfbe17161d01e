#include "cli/report.h"

#include "base/plain-text.h"

static void
print_json (json_object *facts, const char *key, const StalTable *table)
{
  const char *separator = "{";

  json_object_object_foreach (facts, name, value)
    {
      printf ("%s\n  \"%s\": ", separator, name);
      stal_json_write (value, stdout);
      separator = ",";
    }
  printf ("%s\n  \"%s\": ", separator, key);
  stal_table_write_json (table, stdout);
  puts ("\n}");
}

static void
print_lines (FILE *out, const char *prefix, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line; line++)
    {
      g_autofree char *printable = stal_text_dup_printable (*line);
      fprintf (out, "%s%s\n", line == lines ? prefix : "", printable);
    }
}

void
stal_print_message (const char *prefix, const char *message)
{
  print_lines (stderr, prefix, message);
}

void
stal_report_print (StalFormat format, const char *heading, json_object *facts, const char *key,
                   const StalTable *table)
{
  if (format == STAL_FORMAT_JSON)
    print_json (facts, key, table);
  else if (format == STAL_FORMAT_CSV)
    stal_table_write_csv (table, stdout);
  else
    {
      if (heading)
        print_lines (stdout, "", heading);
      if (heading && table->n_rows > 0)
        putchar ('\n');
      if (!heading || table->n_rows > 0)
        stal_table_write_text (table, stdout);
    }
}
