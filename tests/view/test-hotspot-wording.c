#include "support/scratch.h"
#include "support/test.h"
#include "support/traces.h"
#include "view/hotspots/wording.h"

typedef struct
{
  StalHotspots report;
  StalHotspot hotspot;
} Case;

static StalFunctionId
find_function (const StalTrace *trace, const char *name)
{
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (g_str_has_prefix (trace->functions.data[id].name, name))
      return id;
  ck_abort_msg ("no function %s", name);
  return STAL_NONE;
}

/* A hotspot of weight 100 in the first frame of @stack, which calls each other one for @weight. */
static Case
make_case (const char *stack, StalHotspotClass class, StalCost cost, gint64 weight)
{
  g_autofree char *text = g_strdup_printf ("%s 100\n%s 100\n", stack, stack);
  g_auto (GStrv) names = g_strsplit (stack, ";", -1);
  const StalTrace *trace = stal_test_load_text (text);
  Case self = { { .trace = trace, .sources = stal_hotspot_sources_find (trace), .total = 200 },
                { .function = find_function (trace, names[0]),
                  .total = 100,
                  .fixable = 100,
                  .waiter = STAL_NONE,
                  .host = STAL_NONE,
                  .ipc = -1,
                  .miss_rate = -1,
                  .pile = -1,
                  .class = class } };

  self.hotspot.costs[cost] = 100;
  for (StalCost other = 0; other < STAL_N_COSTS; other++)
    self.hotspot.entries[other] = STAL_NONE;
  for (guint i = 1; names[i]; i++)
    self.hotspot.callees[i - 1] = (StalCallee){ find_function (trace, names[i]), weight };
  return self;
}

/* Takes @texts. */
static char *
join (GStrv texts)
{
  g_auto (GStrv) taken = texts;

  return g_strjoinv ("\n", taken);
}

STAL_TEST (the_first_fix_follows_the_call_and_the_language)
{
  static const struct
  {
    const char *stack;
    StalHotspotClass class;
    StalCost cost;
    const char *fix;
  } cases[] = {
    { "main.route;regexp.MustCompile", STAL_CLASS_CPU, STAL_COST_LIBRARY, "Compile the regular" },
    { "main.fill;runtime.growslice", STAL_CLASS_ALLOCATION, STAL_COST_ALLOCATION,
      "Make the slice" },
    { "fill;std::vector<int>::push_back(int&&)", STAL_CLASS_ALLOCATION, STAL_COST_ALLOCATION,
      "Call reserve()" },
    { "seek;std::find<int*, int>(int*, int*, int const&)", STAL_CLASS_CPU, STAL_COST_LIBRARY,
      "Replace the linear" },
    { "app::seek;<alloc::vec::Vec<T> as core::clone::Clone>::clone", STAL_CLASS_ALLOCATION,
      STAL_COST_COPYING, "Avoid the clone" },
    { "com.shop.Cart.total;java.util.LinkedList.get", STAL_CLASS_CPU, STAL_COST_LIBRARY,
      "Each access by position" },
    { "com.shop.Cart.load;okio.Buffer.fill", STAL_CLASS_SYSCALL, STAL_COST_IO_WAIT,
      "Make fewer round trips" },
    { "near;std::lower_bound<std::_Rb_tree_const_iterator<int>, int>(int)", STAL_CLASS_CPU,
      STAL_COST_LIBRARY, "Call the set" },
    { "near;std::lower_bound<int*, int>(int)", STAL_CLASS_CPU, STAL_COST_LIBRARY,
      "Call std::lower_bound" },
    { "stamp;mktime", STAL_CLASS_SYSCALL, STAL_COST_SYSCALL, "Set TZ" },
    { "stamp;mktime", STAL_CLASS_CPU, STAL_COST_LIBRARY, "Call mktime less" },
    { "main.pack;compress/gzip.(*Writer).Write", STAL_CLASS_ALLOCATION, STAL_COST_ALLOCATION,
      "Keep the compressor" },
    { "ask;recv", STAL_CLASS_SYSCALL, STAL_COST_IO_WAIT, "Make fewer round trips" },
    { "save;fdatasync", STAL_CLASS_SYSCALL, STAL_COST_IO_WAIT, "Sync once" },
    { "main.save;os.(*File).Write", STAL_CLASS_SYSCALL, STAL_COST_SYSCALL,
      "If the writes are small, gather them in a bufio" },
    { "draw;cairo_stroke", STAL_CLASS_CPU, STAL_COST_LIBRARY, "Call cairo_stroke less often" },
    { "main.show;fmt.Fprintf", STAL_CLASS_CPU, STAL_COST_LIBRARY, "Call fmt.Fprintf less often" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      Case self = make_case (cases[i].stack, cases[i].class, cases[i].cost, 90);
      g_auto (GStrv) fixes = stal_hotspot_dup_fixes (&self.hotspot, &self.report);
      ck_assert_msg (g_str_has_prefix (fixes[0], cases[i].fix), "%s: %s", cases[i].stack, fixes[0]);
      ck_assert_uint_le (g_strv_length (fixes), 2);
      stal_trace_unref (self.report.trace);
    }
}

STAL_TEST (replies_that_each_take_40_ms_suggest_delayed_acknowledgements)
{
  Case self = make_case ("ask;recv", STAL_CLASS_SYSCALL, STAL_COST_IO_WAIT, 0);

  self.hotspot.total = self.hotspot.costs[STAL_COST_IO_WAIT] = 420000000;
  self.hotspot.entries[STAL_COST_IO_WAIT] = find_function (self.report.trace, "recv");
  for (gint64 n_waits = 10; n_waits <= 20; n_waits += 10)
    {
      self.hotspot.n_io_waits = n_waits;
      g_autofree char *fixes = join (stal_hotspot_dup_fixes (&self.hotspot, &self.report));
      ck_assert_int_eq (strstr (fixes, "TCP_NODELAY") != NULL, n_waits == 10);
    }
  stal_trace_unref (self.report.trace);
}

STAL_TEST (a_holder_is_told_to_do_its_io_outside_the_lock)
{
  Case self = make_case ("save;lookup", STAL_CLASS_LOCK, STAL_COST_IO_WAIT, 0);

  self.hotspot.queued[STAL_QUEUE_LOCK] = 80;
  self.hotspot.waiter = find_function (self.report.trace, "lookup");
  g_autofree char *evidence = join (stal_hotspot_dup_evidence (&self.hotspot, &self.report));
  g_autofree char *fixes = join (stal_hotspot_dup_fixes (&self.hotspot, &self.report));
  stal_assert_contains (evidence, "while it held a lock");
  stal_assert_contains (evidence, "inferred");
  stal_assert_contains (evidence, "lookup waited most");
  ck_assert (g_str_has_prefix (fixes, "Do the I/O outside the lock"));
  stal_trace_unref (self.report.trace);
}

STAL_TEST (evidence_names_the_call_and_not_the_leaf_under_it)
{
  Case self = make_case ("load;fetch_rows;objc_msgSend", STAL_CLASS_CPU, STAL_COST_LIBRARY, 90);

  self.hotspot.entries[STAL_COST_LIBRARY] = self.hotspot.callees[1].function;
  self.hotspot.callees[1] = (StalCallee){ STAL_NONE };
  g_autofree char *evidence = join (stal_hotspot_dup_evidence (&self.hotspot, &self.report));
  stal_assert_contains (evidence, "its calls of fetch_rows");
  ck_assert_ptr_null (strstr (evidence, "objc_msgSend"));
  stal_trace_unref (self.report.trace);
}

STAL_TEST (a_pool_is_named_after_all_that_it_pools)
{
  static const struct
  {
    gint64 weight;
    const char *name;
  } cases[] = { { 96, "unknown caller of pwrite" },
                { 50, "unknown callers of pwrite, pread" },
                { 30, "unknown callers of pwrite, pread and others" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      Case self =
          make_case ("x;pwrite;pread", STAL_CLASS_SYSCALL, STAL_COST_SYSCALL, cases[i].weight);
      g_autoptr (GString) name = g_string_new (NULL);
      self.hotspot.kind = STAL_CULPRIT_UNKNOWN;
      stal_hotspot_append_name (&self.hotspot, &self.report, TRUE, name);
      ck_assert_str_eq (name->str, cases[i].name);
      stal_trace_unref (self.report.trace);
    }
}

STAL_TEST (commands_fit_the_language)
{
  static const struct
  {
    const char *text;
    StalRecorder recorder;
    const char *tool;
  } cases[] = {
    { "<module> (app.py:3);work (app.py:9) 5\n", STAL_RECORDER_NODE, "py-spy " },
    { "java/lang/Thread.run;com/shop/Cart.total 5\n", STAL_RECORDER_PERF, "java -XX:StartFlight" },
    { "block in run - app.rb:4;total - app.rb:9 5\n", STAL_RECORDER_PERF, "rbspy " },
    { "main;work 5\n", STAL_RECORDER_PERF, "perf " },
    { "main;work 5\n", STAL_RECORDER_INSTRUMENTS, "xcrun " },
    { "onclick;draw 5\n", STAL_RECORDER_NODE, NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      const StalTrace *trace = stal_test_load_text (cases[i].text);
      const char *command = stal_trace_find_profile_command (trace, cases[i].recorder);
      ck_assert_msg (cases[i].tool ? command && g_str_has_prefix (command, cases[i].tool)
                                   : !command,
                     "%s: %s", cases[i].text, command ? command : "none");
      stal_trace_unref (trace);
    }
}

STAL_TEST (only_program_text_is_quoted_and_only_a_relative_path_beside_the_recording)
{
  const char *folders[] = { NULL };
  const char *secret = stal_scratch_write ("token", "secret\n", -1);

  stal_scratch_write ("cart.go", "package main\n\t total++\n", -1);
  const char *recording = stal_scratch_write ("cart.trace", "", 0);
  stal_assert_taken_str (
      stal_source_line_dup_quote ((StalSourceLine){ "./cart.go", 2 }, folders, recording),
      "total++");
  ck_assert_ptr_null (
      stal_source_line_dup_quote ((StalSourceLine){ "./cart.go", 3 }, folders, recording));
  ck_assert_ptr_null (
      stal_source_line_dup_quote ((StalSourceLine){ "/gone/cart.go", 2 }, folders, recording));
  ck_assert_ptr_null (
      stal_source_line_dup_quote ((StalSourceLine){ secret, 1 }, folders, recording));
}
