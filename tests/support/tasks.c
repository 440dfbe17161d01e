#include "support/tasks.h"

#include "model/builder.h"

#define N_THREADS 8
#define N_ACTORS 4
#define N_FUNCTIONS 50

static const StalTaskState known_states[] = {
  { "Running", STAL_PHASE_RUNNING }, { "Waiting", STAL_PHASE_WAITING },
  { "Enqueued", STAL_PHASE_READY },  { "Suspended", STAL_PHASE_SUSPENDED },
  { "Runnable", STAL_PHASE_READY },  { "Creating", STAL_PHASE_CREATING },
  { "Syscall", STAL_PHASE_SYSCALL }, { "Continuation", STAL_PHASE_CONTINUATION },
};

static guint32
intern_state (StalBuilder *builder, const char *name)
{
  StalTaskPhase phase = STAL_PHASE_OTHER;

  for (gsize i = 0; i < G_N_ELEMENTS (known_states); i++)
    if (g_str_equal (name, known_states[i].name))
      phase = known_states[i].phase;
  return stal_builder_intern_task_state (builder, name, phase);
}

static StalStringId
intern_text (StalBuilder *builder, const char *text)
{
  g_autofree char *spaced = g_strdelimit (g_strdup (text), "_", ' ');

  return stal_string_pool_add (stal_builder_get_strings (builder), spaced, -1);
}

static StalFunctionId
intern_function (StalBuilder *builder, const char *name)
{
  static const struct
  {
    const char *name;
    StalRole role;
    StalWaitKind waits_for;
  } runtime[] = {
    { "rt.lock", STAL_ROLE_LOCK, STAL_WAIT_LOCK },
    { "rt.send", STAL_ROLE_LOCK, STAL_WAIT_CHANNEL },
    { "rt.receive", STAL_ROLE_RECEIVE, STAL_WAIT_CHANNEL },
    { "rt.collect", STAL_ROLE_COLLECTOR, STAL_WAIT_COLLECTOR },
    { "rt.join", STAL_ROLE_WAIT, STAL_WAIT_TASK },
    { "rt.read", STAL_ROLE_WAIT, STAL_WAIT_IO },
    { "rt.socket", STAL_ROLE_WAIT, STAL_WAIT_NETWORK },
    { "rt.fetch", STAL_ROLE_IO, STAL_WAIT_NETWORK },
    { "rt.allocate", STAL_ROLE_ALLOCATOR },
    { "rt.sleep", STAL_ROLE_WAIT, STAL_WAIT_SLEEP },
    { "rt.condition", STAL_ROLE_WAIT, STAL_WAIT_CONDITION },
  };
  StalFunctionId function =
      stal_builder_intern_function (builder, intern_text (builder, name), STAL_NONE, 0);

  for (gsize i = 0; i < G_N_ELEMENTS (runtime); i++)
    if (g_str_equal (name, runtime[i].name))
      stal_builder_set_function_role (builder, function, runtime[i].role, runtime[i].waits_for);
  return function;
}

static StalBacktraceId
intern_backtrace (StalBuilder *builder, const char *text)
{
  g_auto (GStrv) names = g_strsplit (text, ";", -1);
  StalBacktrace backtrace = { 0 };

  for (char **name = names; *name; name++)
    {
      char *at = strchr (*name, '@');
      gboolean is_inlined = **name == '+';
      StalLineId line = STAL_NONE;
      if (at)
        {
          *at = '\0';
          line = stal_builder_intern_line (builder, intern_text (builder, "a.c"),
                                           g_ascii_strtoull (at + 1, NULL, 10));
        }
      backtrace = stal_builder_add_call (
          builder, backtrace,
          stal_builder_intern_location (
              builder, (StalLocation){ intern_function (builder, *name + is_inlined), STAL_NONE,
                                       .line = line, is_inlined }));
    }
  return stal_backtraces_intern (stal_builder_get_backtraces (builder), backtrace);
}

static gint64
parse_number (const char *text)
{
  return g_ascii_strtoll (text, NULL, 10);
}

/* The value of "@key=" among @words, or NULL. */
static const char *
find_value (GStrv words, const char *key)
{
  for (; *words; words++)
    if (g_str_has_prefix (*words, key) && (*words)[strlen (key)] == '=')
      return *words + strlen (key) + 1;
  return NULL;
}

static StalTaskId
find_task (StalBuilder *builder, StalProcessId process, GStrv words, const char *key)
{
  const char *number = find_value (words, key);

  return number ? stal_builder_intern_task (builder, process, parse_number (number)) : STAL_NONE;
}

static StalThreadId
find_thread (StalBuilder *builder, StalProcessId process, GStrv words)
{
  const char *tid = find_value (words, "thread");

  return tid ? stal_builder_intern_thread (builder, process, parse_number (tid)) : STAL_NONE;
}

static void
add_span (StalBuilder *builder, StalTaskId task, const char *text)
{
  g_auto (GStrv) words = g_strsplit_set (text, ":,", -1);
  StalProcessId process = stal_builder_edit_task (builder, task)->process;
  StalTaskSpan span =
      stal_task_span (task, intern_state (builder, words[0]), parse_number (words[1]),
                      parse_number (strchr (words[1], '-') + 1));
  const char *pool = find_value (words, "pool");
  const char *actor = pool ? pool : find_value (words, "actor");
  const char *stack = find_value (words, "stack");
  const char *resumes = find_value (words, "resumes");
  const char *reason = find_value (words, "reason");
  const char *waker_stack = find_value (words, "waker-stack");

  span.thread = find_thread (builder, process, words);
  span.awaited = find_task (builder, process, words, "awaits");
  span.waker = find_task (builder, process, words, "waker");
  span.infers_waker = g_strv_contains ((const char *const *) words, "inferred");
  if (waker_stack)
    span.waker_backtrace = intern_backtrace (builder, waker_stack);
  if (actor)
    {
      StalStringId name = intern_text (builder, actor);
      span.actor = stal_builder_intern_actor (builder, process, name, name, pool != NULL);
    }
  span.backtrace = stack ? intern_backtrace (builder, stack) : STAL_BACKTRACE_EMPTY;
  span.function = resumes ? intern_function (builder, resumes) : STAL_NONE;
  span.reason = reason ? intern_text (builder, reason) : STAL_STRING_EMPTY;
  stal_builder_add_task_span (builder, &span);
  if (g_strv_contains ((const char *const *) words, "measured"))
    stal_builder_add_wait (builder, &(StalWait){ stal_builder_intern_thread (builder, process, 1),
                                                 span.start, span.end, span.backtrace,
                                                 .has_task = TRUE, task });
}

static StalTaskId
intern_line (StalBuilder *builder, GStrv words)
{
  const char *pid = find_value (words, "pid");

  return stal_builder_intern_task (
      builder, stal_builder_intern_process (builder, pid ? parse_number (pid) : 1),
      parse_number (words[0]));
}

static void
describe_task (StalBuilder *builder, StalTaskId id, GStrv words)
{
  static const char *const parent_keys[] = { NULL, "parent", "awaiter", "same-thread" };
  StalTask task = *stal_builder_edit_task (builder, id);
  const char *site = find_value (words, "site");
  const char *name = find_value (words, "name");

  task.function = intern_function (builder, words[1]);
  for (StalParentSource source = STAL_PARENT_RECORDED; source < G_N_ELEMENTS (parent_keys);
       source++)
    if (find_value (words, parent_keys[source]))
      {
        task.parent = find_task (builder, task.process, words, parent_keys[source]);
        task.parent_source = source;
      }
  task.creation_site = site ? intern_backtrace (builder, site) : STAL_BACKTRACE_EMPTY;
  task.creation_thread = find_thread (builder, task.process, words);
  if (name)
    task.name =
        stal_string_pool_get (stal_builder_get_strings (builder), intern_text (builder, name));
  task.predates = g_strv_contains ((const char *const *) words, "predates");
  task.is_main = g_strv_contains ((const char *const *) words, "is-main");
  task.ended = g_strv_contains ((const char *const *) words, "ended");
  *stal_builder_edit_task (builder, id) = task;
  for (char **word = words + 2; *word; word++)
    if (strchr (*word, ':'))
      add_span (builder, id, *word);
}

static void
add_sample (StalBuilder *builder, GStrv words)
{
  StalSample sample = { find_thread (builder, stal_builder_intern_process (builder, 1), words),
                        parse_number (words[2]),
                        .backtrace = intern_backtrace (builder, words[1]) };
  const char *count = find_value (words, "count");
  StalMeasureId measure =
      stal_builder_intern_measure (builder, "time", STAL_UNIT_NANOSECONDS, STAL_MEASURE_CPU_TIME);

  for (gint64 i = count ? parse_number (count) : 1; i > 0; i--, sample.time++)
    stal_builder_add_sample (builder, &sample, measure, 1);
}

static void
describe_function (StalBuilder *builder, GStrv words)
{
  static const char *const categories[] = { "user", "library", "system", "runtime" };
  StalFunctionId function = intern_function (builder, words[1]);
  const char *start = find_value (words, "start");

  for (StalCategory category = 0; category < G_N_ELEMENTS (categories); category++)
    if (g_strv_contains ((const char *const *) words + 2, categories[category]))
      stal_builder_set_function_category (builder, function, category);
  if (start)
    stal_builder_intern_namesake (
        builder, function,
        (StalFunctionStart){ intern_text (builder, "a.c"), parse_number (start) });
}

static void
add_interval (StalBuilder *builder, GStrv words)
{
  StalProcessId process = stal_builder_intern_process (builder, 1);
  const char *source = find_value (words, "source");
  const char *end = strchr (words[2], '-') + 1;
  StalSlice slice = { parse_number (words[2]), parse_number (end),
                      intern_function (builder, words[1]), .unfinished = !*end,
                      .owner = stal_owner_task (find_task (builder, process, words, "task")) };

  stal_builder_add_slice (
      builder,
      stal_builder_intern_track (builder, stal_builder_get_process_track (builder, process),
                                 STAL_TRACK_EVENTS,
                                 intern_text (builder, source ? source : "Requests")),
      &slice);
}

static const StalTrace *
finish (StalBuilder *builder)
{
  g_autoptr (StalProgress) progress = stal_progress_new ();

  stal_builder_set_format (builder, "synthetic");
  stal_builder_cover_time (builder, 0);
  return stal_builder_finish (builder, progress, NULL);
}

const StalTrace *
stal_test_build_tasks (const char *text)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  /* The first pass hands out the ids, before any line can mention a later task. */
  for (int pass = 0; pass < 2; pass++)
    for (char **line = lines; *line; line++)
      {
        g_auto (GStrv) words = g_strsplit (g_strstrip (*line), " ", -1);
        if (!words[0])
          continue;
        if (g_ascii_isdigit (*words[0]))
          {
            StalTaskId task = intern_line (builder, words);
            if (pass > 0)
              describe_task (builder, task, words);
          }
        else if (pass > 0 && g_str_equal (words[0], "function"))
          describe_function (builder, words);
        else if (pass > 0)
          (g_str_equal (words[0], "sample") ? add_sample : add_interval) (builder, words);
      }
  return finish (builder);
}

/* Running, waiting and enqueued in turn, with some suspensions. The ids of states, threads and
 * actors count from 0. */
static void
generate_spans (StalBuilder *builder, GRand *random, StalTaskId task, guint32 n_spans, gint64 time)
{
  StalActorId actor = g_rand_int_range (random, 0, N_ACTORS);

  for (guint32 i = 0; i < n_spans; i++)
    {
      StalTaskSpan span =
          stal_task_span (task, i % 3, time, time + g_rand_int_range (random, 1000, 10000000));
      if (span.state == 1 && g_rand_boolean (random))
        span.state = 3;
      if (span.state == 0)
        span.thread = g_rand_int_range (random, 0, N_THREADS);
      if (span.state == 0 || span.state == 2)
        span.actor = actor;
      stal_builder_add_task_span (builder, &span);
      time = span.end;
    }
}

const StalTrace *
stal_test_generate_tasks (guint32 n_tasks, guint32 n_spans, guint32 seed)
{
  g_autoptr (StalBuilder) builder = stal_builder_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  StalProcessId process = stal_builder_intern_process (builder, 1);
  StalFunctionId functions[N_FUNCTIONS];
  char name[32];

  for (int i = 0; i < 4; i++)
    intern_state (builder, known_states[i].name);
  for (int i = 0; i < N_THREADS; i++)
    stal_builder_intern_thread (builder, process, i + 1);
  for (int i = 0; i < N_ACTORS; i++)
    {
      g_snprintf (name, sizeof name, "Actor%d", i);
      stal_builder_intern_actor (builder, process, i, intern_text (builder, name), FALSE);
    }
  for (int i = 0; i < N_FUNCTIONS; i++)
    {
      g_snprintf (name, sizeof name, "work%d", i);
      functions[i] = intern_function (builder, name);
    }
  for (guint32 i = 0; i < n_tasks; i++)
    {
      StalTaskId id = stal_builder_intern_task (builder, process, i + 1);
      StalTask *task = stal_builder_edit_task (builder, id);
      task->function = functions[g_rand_int_range (random, 0, N_FUNCTIONS)];
      task->ended = TRUE;
      if (i > 0)
        {
          task->parent =
              g_rand_int_range (random, 0, (gint32) (g_rand_boolean (random) ? i : MIN (i, 10)));
          task->parent_source = STAL_PARENT_RECORDED;
          task->creation_site = stal_builder_intern_lone_frame (
              builder, stal_builder_edit_task (builder, task->parent)->function);
        }
      generate_spans (builder, random, id, MAX (1, n_spans / n_tasks + (i < n_spans % n_tasks)),
                      (gint64) i * 10000);
    }
  return finish (builder);
}
