#include "analysis/operations/operation.h"
#include "import/functions.h"
#include "import/symbolize.h"
#include "support/profiles.h"
#include "support/test.h"
#include "support/traces.h"

#define HEAD "app 7 1.0: 1 cycles:\n"

/* Each sample's frames, the outermost first, as "name@address:line", with * if inlined. */
static char *
dup_locations (const StalTrace *trace)
{
  GString *text = g_string_new (NULL);

  STAL_ARRAY_FOREACH (backtrace, &trace->samples.data->backtrace)
    {
      g_auto (StalIds) path = stal_trace_dup_locations (trace, *backtrace);
      STAL_ARRAY_FOREACH (id, &path)
        {
          const StalLocation *location = &trace->locations.data[*id];
          g_string_append_printf (text, "%s%s@%x", location->is_inlined ? "*" : "",
                                  trace->functions.data[location->function].name,
                                  (guint) location->address);
          if (location->line != STAL_NONE)
            g_string_append_printf (text, ":%u", trace->lines.data[location->line].number);
          g_string_append_c (text, id == &stal_array_last (&path) ? '\n' : ' ');
        }
    }
  return g_string_free (text, FALSE);
}

STAL_TEST (callers_keep_their_lines_and_addresses)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      HEAD
      "\t20 add (inlined)\n  v.h:3\n\t20 sum (/app)\n  a.c:9\n\t50 main (/app)\n  a.c:20\n\n" HEAD
      "\t24 sum (/app)\n  a.c:10\n\t58 main (/app)\n  a.c:21\n\n");

  stal_assert_taken_str (dup_locations (trace),
                         "main@50:20 sum@20:9 *add@20:3\nmain@58:21 sum@24:10\n");
  stal_assert_taken_str (stal_test_fold_samples (trace, NULL), "main;sum 1\nmain;sum;add 1\n");
}

STAL_TEST (an_export_gives_mappings_and_inlined_frames)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "<trace-query-result><node><schema name='time-profile'><col><mnemonic>time</mnemonic></col>"
      "<col><mnemonic>weight</mnemonic></col><col><mnemonic>stack</mnemonic></col></schema>"
      "<row><sample-time>1</sample-time><weight>1</weight><backtrace>"
      "<frame name='add' addr='0x1020' inlined='true'/><frame name='sum' addr='0x1020'>"
      "<binary name='app' UUID='AB-CD' load-addr='0x1000' path='/app'/></frame>"
      "</backtrace></row></node></trace-query-result>");

  stal_assert_taken_str (dup_locations (trace), "sum@1020 *add@1020\n");
  ck_assert_str_eq (trace->mappings.data->build_id, "AB-CD");
  ck_assert_uint_eq (trace->mappings.data->bias, 0x1000);
}

STAL_TEST (the_leaf_of_an_export_is_the_start_of_an_instruction)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      "<trace-query-result><node><schema name='time-profile'><col><mnemonic>time</mnemonic></col>"
      "<col><mnemonic>weight</mnemonic></col><col><mnemonic>stack</mnemonic></col></schema>"
      "<row><sample-time>1</sample-time><weight>1</weight><backtrace>"
      "<frame name='a' addr='0x1021'><binary id='1' name='arm' arch='arm64e'/></frame>"
      "<frame name='b' addr='0x1040'><binary ref='1'/></frame></backtrace></row>"
      "<row><sample-time>2</sample-time><weight>1</weight><backtrace>"
      "<frame name='c' addr='0x2020'><binary name='intel' arch='x86_64h'/></frame>"
      "</backtrace></row></node></trace-query-result>");

  stal_assert_taken_str (dup_locations (trace), "b@1040 a@1020\nc@201f\n");
}

STAL_TEST (static_functions_of_one_name_differ_in_their_start)
{
  g_autoptr (StalTraceRef) trace = stal_test_load_text (
      HEAD "\t1148 work+0x8 (/app)\n\n" HEAD "\t1194 work+0x4 (/app)\n\n" HEAD
           "\t55550000114c work+0xc (/app)\n\n" HEAD "\t1190 work+0x0 (/app)\n\n" HEAD
           "\t2004 A::A+0x4 (/app)\n\n" HEAD "\t2104 A::A+0x4 (/app)\n\n");

  stal_assert_taken_str (stal_test_fold_samples (trace, NULL),
                         "A::A 2\nwork@0x1140 2\nwork@0x1190 2\n");
}

STAL_TEST (speedscope_lines_are_starts_unless_they_were_sampled)
{
#define SPEEDSCOPE(column)                                                                         \
  "{\"shared\":{\"frames\":[{\"name\":\"f\",\"file\":\"a\",\"line\":3,\"col\":" column "},"        \
  "{\"name\":\"f\",\"file\":\"a\",\"line\":8,\"col\":" column "}]},"                               \
  "\"profiles\":[{\"type\":\"sampled\",\"unit\":\"none\",\"samples\":[[0],[1]],\"weights\":[1,1]}" \
  "]}"
  g_autoptr (StalTraceRef) sampled = stal_test_load_text (SPEEDSCOPE ("null"));
  g_autoptr (StalTraceRef) defined = stal_test_load_text (SPEEDSCOPE ("5"));

  stal_assert_taken_str (dup_locations (sampled), "f@0:3\nf@0:8\n");
  stal_assert_taken_str (dup_locations (defined), "f:3:5@0\nf:8:5@0\n");
}

STAL_TEST (operations_take_the_spelling_of_the_file)
{
  static const struct
  {
    const char *text;
    StalOperationKind kind;
    const char *arguments[3];
  } cases[] = {
    { HEAD "\t10 JS:*f (/tmp/perf-7.map)\n\n", STAL_OPERATION_FOCUS, { "JS:*f", "perf-7.map" } },
    { HEAD "\t10 JS:*f (/tmp/perf-7.map)\n\n", STAL_OPERATION_FOCUS_LIBRARY, { "perf-7.map" } },
    { "a;A.f_[j] 1\n", STAL_OPERATION_FOCUS, { "A.f_[j]", "[JIT]" } },
    { "a;A.f_[j] 1\na;A.f_[0] 0\n", STAL_OPERATION_FOCUS, { "A.f_[0]", "" } },
    { "a_[0];A.f_[j] 1\n", STAL_OPERATION_FOCUS_SUBTREE, { "a_[0]", "A.f_[j]" } },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (StalTraceRef) trace = stal_test_load_text (cases[i].text);
      StalOperation operation = { cases[i].kind, (GStrv) cases[i].arguments };
      g_autoptr (StalProfileRef) profile =
          stal_test_select_profile (trace, NULL, &(StalOperations){ &operation, 1 });
      ck_assert (stal_operation_check (&operation, trace, NULL));
      ck_assert_int_eq (stal_profile_get_total (profile), 1);
    }
}

static void
look_up_in_app (StalSymbolizer *self, StalBinary binary, guint64 offset, StalSymbols *frames,
                StalProgress *progress)
{
  if (!g_str_equal (binary.path, "/app"))
    return;
  if (offset == 0x20)
    stal_array_push (frames, (StalSymbol){ "_ZN3geo3addEv", "v.h", 3 });
  stal_array_push (frames, (StalSymbol){ offset < 0x50 ? "sum" : "main", "a.c", offset });
}

STAL_TEST (naming_again_makes_a_new_trace_and_leaves_the_old)
{
  StalSymbolizer symbolizer = { look_up_in_app };
  g_autoptr (StalProgress) progress = stal_progress_new ();
  const StalTrace *bare = stal_test_load_text (
      HEAD
      "\t20 [unknown] (/app)\n\t50 [unknown] (/app)\n\t9 start (/libc.so)\n\n" HEAD
      "\t24 old (inlined)\n\t24 [unknown] (/app)\n\t58 [unknown] (/app)\n\t9 start (/libc.so)\n\n");
  const StalTrace *named = stal_import_rename (bare, &symbolizer, progress, NULL);
  g_autoptr (StalTraceRef) again = stal_import_rename (named, &symbolizer, progress, NULL);

  stal_assert_taken_str (stal_test_fold_samples (bare, NULL),
                         "start;[unknown];[unknown] 1\nstart;[unknown];[unknown];old 1\n");
  ck_assert_uint_eq (again->functions.len, named->functions.len);
  stal_trace_unref (bare);
  stal_trace_unref (named);
  stal_assert_taken_str (dup_locations (again), "start@9 main@50:80 sum@20:32 *geo::add()@20:3\n"
                                                "start@9 main@58:88 sum@24:36\n");
  stal_assert_taken_str (stal_test_fold_samples (again, NULL),
                         "start;main;sum 1\nstart;main;sum;geo::add() 1\n");
  const StalFunction *add =
      stal_trace_get_function (again, stal_test_find_function (again, "geo::add()"));
  ck_assert_str_eq (again->functions.data[again->libraries.data[add->module].bar].name, "[geo]");
}
