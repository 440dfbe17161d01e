#include "support/tasks.h"
#include "support/test.h"
#include "view/tables/writer.h"
#include "view/tasks/tables.h"

static const char tasks[] =
    "1 main Running:0-10 Waiting:10-90 Running:90-100\n"
    "2 parse parent=1 site=main;fan Enqueued:10-20,actor=Cache Running:20-50,actor=Cache ended\n"
    "3 parse awaiter=1 site=main;retry Enqueued:15-50,actor=Cache Running:50-90,actor=Cache ended\n"
    "4 Write parent=1 site=main;fan Enqueued:0-50,pool=Global Enqueued:50-55,actor=Cache\n";

static char *
write_table (void (*write) (const StalTable *, FILE *), const StalTable *table)
{
  char *text = NULL;
  size_t length;
  FILE *out = open_memstream (&text, &length);

  write (table, out);
  ck_assert_int_eq (fclose (out), 0);
  return text;
}

static StalTable *
summarize (StalRange range, StalTaskFilter filter)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (tasks);

  return stal_task_table_new (
      trace, stal_task_summary_new (trace, &(StalSelection){ .range = range }, &filter, NULL),
      filter.grouping, NULL, stal_task_table_get_default_sort (trace));
}

/* The tasks' ids, with "g" for a group. */
static char *
list_rows (const StalTable *table)
{
  GString *text = g_string_new (NULL);

  for (gsize row = 0; row < table->n_rows; row++)
    {
      StalTaskId task = stal_task_table_get_task (table, row);
      g_string_append_c (text, task == STAL_NONE ? 'g' : (char) ('1' + task));
    }
  return g_string_free (text, FALSE);
}

STAL_TEST (states_are_clipped_to_the_range)
{
  g_autoptr (StalTable) table =
      summarize ((StalRange){ 50, 95 }, (StalTaskFilter){ .state = STAL_NONE });
  g_autoptr (GString) scratch = g_string_new (NULL);
  GString *text = g_string_new (NULL);
  StalValue totals = stal_task_table_get_totals (table, STAL_TOTALS_OF_STATES, scratch);

  stal_assert_taken_str (
      write_table (stal_table_write_csv, table),
      "name,id,process,parent,parent_source,total_ns,Running_ns,Enqueued_ns,Waiting_ns,"
      "longest_wait_ns,start_ns,end_ns,leaked\n"
      "parse,3,1,1,inferred,40,40,0,0,0,15,90,false\n"
      "main,1,1,,,45,5,0,40,40,0,,false\n"
      "Write,4,1,1,recorded,5,0,5,0,5,0,,false\n");
  stal_value_append (&totals, text);
  stal_assert_taken_str (g_string_free (text, FALSE),
                         "Running 45 ns, Enqueued 5 ns, Waiting 40 ns");
}

STAL_TEST (json_has_only_the_states_that_took_time)
{
  g_autoptr (StalTable) table = summarize (STAL_RANGE_ALL, (StalTaskFilter){ "1", STAL_NONE });

  stal_assert_taken_str (
      write_table (stal_table_write_json, table),
      "[\n    { \"name\": \"main\", \"id\": 1, \"process\": 1, \"parent\": null, "
      "\"parent_source\": null, \"total_ns\": 100, \"longest_wait_ns\": 80, \"start_ns\": 0, "
      "\"end_ns\": null, \"leaked\": false, \"states\": { \"Running\": 20, \"Waiting\": 80 }, "
      "\"waits\": { } }\n  ]");
}

STAL_TEST (tasks_are_filtered_by_name_and_by_state_in_the_range)
{
  g_autoptr (StalTable) named = summarize (STAL_RANGE_ALL, (StalTaskFilter){ "wRI", STAL_NONE });
  g_autoptr (StalTable) running = summarize ((StalRange){ 10, 60 }, (StalTaskFilter){ NULL, 0 });

  stal_assert_taken_str (list_rows (named), "4");
  stal_assert_taken_str (list_rows (running), "23");
  ck_assert_int_eq (stal_task_table_get_summary (running)->totals[1], 0);
}

STAL_TEST (creation_sites_add_up_their_tasks)
{
  g_autoptr (StalTable) table =
      summarize (STAL_RANGE_ALL, (StalTaskFilter){ NULL, STAL_NONE, STAL_GROUP_BY_SITE });

  stal_assert_taken_str (write_table (stal_table_write_csv, table),
                         "name,tasks,total_ns,Running_ns,Enqueued_ns,Waiting_ns,"
                         "longest_wait_ns,start_ns,end_ns,leaked\n"
                         "retry,1,75,40,35,0,35,15,90,\n"
                         "fan,2,95,30,65,0,50,0,55,\n"
                         "[creation not recorded],1,100,20,0,80,80,0,100,\n");
}

STAL_TEST (an_open_group_keeps_its_tasks_under_it_in_any_order)
{
  StalTaskFilter filter = { NULL, STAL_NONE, STAL_GROUP_BY_FUNCTION };
  g_autoptr (StalTable) closed = summarize (STAL_RANGE_ALL, filter);
  const StalTrace *trace = closed->trace;
  g_auto (StalExpansion) expansion = { 0 };
  StalSort sort = stal_task_table_get_default_sort (trace);

  stal_expansion_set (&expansion, stal_task_table_find_group (closed, 1), TRUE, FALSE);
  g_autoptr (StalTable) table = stal_task_table_new (
      trace,
      stal_task_summary_new (trace, &(StalSelection){ .range = STAL_RANGE_ALL }, &filter, NULL),
      filter.grouping, &expansion, sort);
  stal_assert_taken_str (list_rows (table), "g32gg");
  stal_table_sort (table, (StalSort){ sort.column, FALSE });
  stal_assert_taken_str (list_rows (table), "ggg23");
}

STAL_TEST (adjacent_ranges_add_up_to_the_whole)
{
  g_autoptr (StalTraceRef) trace = stal_test_generate_tasks (300, 4000, 7);
  gint64 sums[STAL_MAX_TASK_STATES] = { 0 };
  gint64 step = trace->duration_ns / 7 + 1;

  STAL_ARRAY_FOREACH (span, &trace->task_spans)
    sums[span->state] += span->end - span->start;
  for (gint64 start = 0; start < trace->duration_ns; start += step)
    {
      g_autoptr (StalTaskSummary) part =
          stal_task_summary_new (trace, &(StalSelection){ .range = { start, start + step } },
                                 &(StalTaskFilter){ .state = STAL_NONE }, NULL);
      for (gsize state = 0; state < part->n_slots; state++)
        sums[state] -= part->totals[state];
    }
  ck_assert_uint_eq (trace->task_spans.len, 4000);
  for (gsize state = 0; state < trace->task_states.len; state++)
    ck_assert_int_eq (sums[state], 0);
}

STAL_TEST (actors_come_before_pools_and_a_departure_before_an_arrival)
{
  g_autoptr (StalTraceRef) trace = stal_test_build_tasks (tasks);
  g_autoptr (StalTable) whole =
      stal_actor_table_new (trace, &(StalSelection){ .range = { 0, 100 } }, NULL);
  g_autoptr (StalTable) late =
      stal_actor_table_new (trace, &(StalSelection){ .range = { 40, 100 } }, NULL);
  g_autofree char *whole_text = write_table (stal_table_write_csv, whole);
  g_autofree char *late_text = write_table (stal_table_write_csv, late);

  ck_assert_msg (strstr (whole_text, ",false,70,50,35,3,2\nGlobal,"), "%s", whole_text);
  ck_assert_msg (strstr (late_text, ",false,50,15,10,2,1\nGlobal,"), "%s", late_text);
}

STAL_TEST (waiting_is_split_by_what_it_is_for)
{
  g_autoptr (StalTraceRef) trace =
      stal_test_build_tasks ("1 a Waiting:0-10,stack=a;rt.lock Waiting:10-40,stack=a;rt.read "
                             "Waiting:40-45,stack=a;rt.lock");
  g_autoptr (StalTable) table = stal_task_table_new (
      trace,
      stal_task_summary_new (trace, &(StalSelection){ .range = STAL_RANGE_ALL },
                             &(StalTaskFilter){ .state = STAL_NONE }, NULL),
      STAL_GROUP_NOTHING, NULL, stal_task_table_get_default_sort (trace));
  g_autofree char *json = write_table (stal_table_write_json, table);

  stal_assert_contains (json, "\"states\": { \"Waiting\": 45 }");
  stal_assert_contains (json, "\"lock\": 15");
  stal_assert_contains (json, "\"longest_wait_ns\": 30");
}
