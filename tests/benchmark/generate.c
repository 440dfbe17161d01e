/* Writes a synthetic trace of a given size, the same every time, and prints its number of samples.
 */
#include "writers.h"

static const struct
{
  const char *name;
  gsize (*write) (Workload *workload, FILE *out, long size);
} formats[] = {
  { "perf", write_perf },
  { "trace-event", write_trace_event },
  { "xctrace", write_xctrace },
};

static int
generate (gsize format, long size, const char *path)
{
  g_autoptr (Workload) workload = workload_new ();
  FILE *out = fopen (path, "w");
  gboolean failed;
  gsize count;

  if (!out)
    {
      perror (path);
      return 1;
    }
  count = formats[format].write (workload, out, size);
  failed = ferror (out);
  if (fclose (out) != 0 || failed)
    {
      perror (path);
      return 1;
    }
  printf ("%zu\n", count);
  return 0;
}

int
main (int argc, char **argv)
{
  guint64 megabytes;

  if (argc == 4 && g_ascii_string_to_unsigned (argv[2], 10, 1, 100000, &megabytes, NULL))
    for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
      if (g_str_equal (argv[1], formats[i].name))
        return generate (i, (long) megabytes * 1000000, argv[3]);

  fputs ("Usage: generate FORMAT MEGABYTES FILE\nFormats:", stderr);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    fprintf (stderr, " %s", formats[i].name);
  fputc ('\n', stderr);
  return 2;
}
