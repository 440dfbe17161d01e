/* A program built here, and synthetic samples at the addresses that objdump gives for it. */
#include "support/cli.h"
#include "support/scratch.h"
#include "support/test.h"

static const char source[] = "volatile int sink;\n"
                             "__attribute__ ((noinline)) void leaf (void) { sink = 1; }\n"
                             "static inline __attribute__ ((always_inline)) void step (void) {\n"
                             "  leaf ();\n"
                             "}\n"
                             "int main (void) {\n"
                             "  step ();\n"
                             "  sink = 2;\n"
                             "  return 0;\n"
                             "}\n";

static char *
run (const char *command)
{
  char *out;
  int status;

  ck_assert (g_spawn_sync (stal_scratch_path ("."),
                           (char *[]){ (char *) "/bin/sh", (char *) "-c", (char *) command, NULL },
                           NULL, 0, NULL, NULL, &out, NULL, &status, NULL));
  ck_assert_int_eq (status, 0);
  return out;
}

/* Returns the address of the call in main. The binary's name could pass for an option. */
static guint64
prepare (void)
{
  stal_scratch_write ("p.c", source, -1);
  g_autofree char *found = run ("cc -O1 -g -fPIE -pie p.c -o ./--help && LC_ALL=C objdump -d "
                                "./--help | grep '<leaf>$'");
  guint64 call = g_ascii_strtoull (found, NULL, 16);
  g_autofree char *text =
      g_strdup_printf ("p 1/1 1.0: 3 cycles:\n\t1 leaf (/gone/--help)\n"
                       "\t%x step (inlined)\n\t%x main (/gone/--help)\n\n"
                       "p 1/1 2.0: 4 cycles:\n\t%x step (inlined)\n\t%x main (/gone/--help)\n\n",
                       (guint) call + 3, (guint) call + 3, (guint) call, (guint) call);

  stal_scratch_write ("in", text, -1);
  return call;
}

static gint64
get_number (json_object *row, const char *key)
{
  return json_object_get_int64 (json_object_object_get (row, key));
}

/* The instruction at @call as "line self/total inlined symbol", and then every line listed. */
static char *
describe (guint64 call, const char *options)
{
  g_autofree char *arguments = g_strconcat ("disassemble in --symbols . ", options, NULL);
  json_object *root = stal_test_cli_json (arguments);
  json_object *rows = json_object_object_get (root, "instructions");
  GString *text = g_string_new (NULL);
  guint64 lines = 0;

  for (gsize i = 0; i < json_object_array_length (rows); i++)
    {
      json_object *row = json_object_array_get_idx (rows, i);

      lines |= 1U << get_number (row, "line");
      if ((guint64) get_number (row, "address") != call)
        {
          ck_assert_int_eq (get_number (row, "total"), 0);
          continue;
        }
      stal_assert_contains (stal_test_json_at (row, "/text"), " <leaf>");
      stal_assert_contains (stal_test_json_at (row, "/path"), "p.c");
      g_string_printf (text, "%d %d/%d %s %s", (int) get_number (row, "line"),
                       (int) get_number (row, "self"), (int) get_number (row, "total"),
                       stal_test_json_at (row, "/inlined"), stal_test_json_at (row, "/symbol"));
    }
  /* Whether the entry of main has a line of its own depends on the compiler. */
  for (guint line = 0; line <= 8; line++)
    if (line != 6 && lines >> line & 1)
      g_string_append_printf (text, " %u", line);
  json_object_put (root);
  return g_string_free (text, FALSE);
}

STAL_TEST (an_instruction_has_its_line_in_the_function_shown)
{
  guint64 call = prepare ();

  stal_assert_taken_str (describe (call, "--function main"), "7 0/7 \"step\" \"main\" 7 8");
  stal_assert_taken_str (describe (call, "--function step"), "4 4/7 null \"main\" 4");
}

STAL_TEST (weights_follow_the_selection_and_the_operations)
{
  guint64 call = prepare ();

  stal_assert_taken_str (describe (call, "--function step --to 0.5s"), "4 0/3 null \"main\" 4");
  stal_assert_taken_str (describe (call, "--function step --prune leaf"), "4 4/4 null \"main\" 4");
  stal_assert_taken_str (describe (call, "--function step --charge leaf"), "4 7/7 null \"main\" 4");
  stal_assert_taken_str (describe (call, "--function main --fold-inlined"),
                         "7 4/7 \"step\" \"main\" 7 8");
}

STAL_TEST (what_is_missing_is_named)
{
  prepare ();
  stal_scratch_write ("plain", "main;work 1\n", -1);
  stal_test_cli_fails ("disassemble in", 2, "--function");
  stal_test_cli_fails ("disassemble in --function mian", 2, "no function named");
  stal_test_cli_fails ("disassemble plain --function main", 1, "no addresses");
  stal_test_cli_fails ("disassemble in --function main", 1, "Add symbols");
  stal_test_cli_fails ("disassemble in --function leaf --symbols .", 1, "recorded addresses");
  /* The machine in the ELF header becomes one that does not exist. */
  g_free (run ("printf '\\167\\167' | dd of=--help bs=1 seek=18 conv=notrunc status=none"));
  stal_test_cli_fails ("disassemble in --function main --symbols .", 1, "binutils-multiarch");
  g_autofree char *path = g_strdup (g_getenv ("PATH"));
  g_setenv ("PATH", stal_scratch_path ("none"), TRUE);
  stal_test_cli_fails ("disassemble in --function main --symbols .", 1, "package binutils.");
  g_setenv ("PATH", path, TRUE);
}

STAL_TEST (hotspots_reads_the_code_under_a_pile)
{
  stal_scratch_write ("p.c", "long f (long a, long b) { return a / b + 1; }\nint main (void) {}\n",
                      -1);
  g_autofree char *after =
      run ("cc -O1 -g -fPIE -pie p.c -o p && objdump -d p | grep -A1 '[ \tis]div' | tail -1");
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < 100; i++)
    g_string_append_printf (text, "p 1/1 %u.0: 1000000 cpu-clock:\n\t%x f (/gone/p)\n\n", i,
                            (guint) g_ascii_strtoull (after, NULL, 16));
  stal_scratch_write ("in", text->str, -1);
  g_autofree char *guessed = stal_test_cli_output ("hotspots in");
  g_autofree char *read = stal_test_cli_output ("hotspots in --symbols .");
  stal_assert_contains (guessed, "f: Cache (Suspected)");
  stal_assert_contains (read, "f: CPU");
  stal_assert_contains (read, "behind a division");
}
