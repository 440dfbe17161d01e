#include "analysis/hotspots/duties.h"

/* A function of one statement has it this near its name, in every style of braces. */
#define FIRST_STATEMENT_LINES 2
#define SMALL_CLOSURE_LINES 3
#define SMALL_CONSTRUCTOR_LINES 6
/* A search for the user's frames gives up here, so that deep stacks cost no more than others. */
#define MAX_SEARCHED_FRAMES 512

/* By name */

static gboolean
has_any_prefix (const char *name, const char *const *prefixes)
{
  for (; *prefixes; prefixes++)
    if (**prefixes == *name && g_str_has_prefix (name, *prefixes))
      return TRUE;
  return FALSE;
}

/* What starts a process or a thread passes for the user's when it is linked in, or when the trace
 * names no binaries. */
static gboolean
is_starter (const char *name)
{
  static const char *const names[] = { "_start",
                                       "clone",
                                       "clone3",
                                       "__clone",
                                       "__clone3",
                                       "start_thread",
                                       "java_start(Thread*)",
                                       "thread_native_entry(Thread*)",
                                       "thread_native_entry",
                                       "Thread::call_run()",
                                       "Thread::call_run",
                                       NULL };

  /* Austin and py-spy put the process and the thread above each stack. */
  return g_strv_contains (names, name) || g_str_has_prefix (name, "thread (") ||
         g_str_has_prefix (name, "process ") ||
         ((*name == 'P' || *name == 'T') && strlen (name) > 3 &&
          name[1 + strspn (name + 1, "0123456789:")] == '\0');
}

static gboolean
runs_event_loop (const char *name)
{
  static const char *const prefixes[] = { "UIApplicationMain",
                                          "NSApplicationMain",
                                          "-[NSApplication run]",
                                          "-[UIApplication _run]",
                                          "static App.main()",
                                          "CFRunLoopRun",
                                          "_CFRunLoopRun",
                                          "dispatch_main",
                                          "g_main_loop_run",
                                          "g_application_run",
                                          "gtk_main",
                                          "QCoreApplication::exec",
                                          "QEventLoop::exec",
                                          "uv_run",
                                          "ev_run",
                                          "event_base_loop",
                                          "sd_event_loop",
                                          "wl_display_run",
                                          "boost::asio::io_context::run",
                                          "asio::io_context::run",
                                          "android.os.Looper.loop",
                                          "run_forever",
                                          "BaseEventLoop.run_forever",
                                          NULL };

  return has_any_prefix (name, prefixes);
}

static gboolean
is_closure (const char *name)
{
  const char *go_closure = strstr (name, ".func");

  return (go_closure && g_ascii_isdigit (go_closure[strlen (".func")])) ||
         strstr (name, ".gowrap") || strstr (name, "{closure") || strstr (name, "{lambda") ||
         strstr (name, "<lambda") || strstr (name, "lambda$") || strstr (name, "$$Lambda") ||
         g_str_has_prefix (name, "closure #") || g_str_has_prefix (name, "operator()");
}

typedef enum
{
  MEMBER_OTHER,
  MEMBER_CONSTRUCTOR,
  MEMBER_COPY,
  MEMBER_DESTRUCTOR,
} Member;

/* @name is a short one, such as std::vector<…>::vector. */
static Member
find_member (const char *name)
{
  const char *separator = g_strrstr (name, "::");
  const char *member = separator ? separator + 2 : name;
  gsize length = strcspn (member, " @<(");

  if (*member == '~' || strstr (name, "ptr::drop_in_place") || g_str_has_suffix (name, "deinit") ||
      g_str_has_prefix (name, "outlined destroy of "))
    return MEMBER_DESTRUCTOR;
  if (g_str_has_prefix (name, "outlined init with copy of ") ||
      g_str_has_prefix (name, "initializeWithCopy for ") ||
      g_str_has_prefix (name, "slices.Clone") || g_str_has_prefix (name, "maps.Clone") ||
      g_str_equal (name, "deepcopy") || g_str_equal (name, "structuredClone"))
    return MEMBER_COPY;
  if (!separator || length == 0 || g_str_has_prefix (name, "py::"))
    return MEMBER_OTHER;
  if (g_strv_contains ((const char *const[]){ "operator=", "clone", "clone_from", "to_vec",
                                              "to_owned", "substr", NULL },
                       member))
    return MEMBER_COPY;
  const char *type_end = memchr (name, '<', separator - name);
  type_end = type_end ? type_end : separator;
  return (gsize) (type_end - name) >= length && strncmp (type_end - length, member, length) == 0
             ? MEMBER_CONSTRUCTOR
             : MEMBER_OTHER;
}

/* Other constructors of a library do real work, such as compiling a regular expression. */
static gboolean
constructs_value (const char *name)
{
  static const char *const types[] = { "vector",   "basic_string<", "map",        "multimap",
                                       "set",      "multiset",      "unordered_", "deque",
                                       "list",     "pair",          "tuple",      "shared_ptr",
                                       "function", "optional",      "variant",    NULL };

  for (const char *at = name; (at = strstr (at, "::")); at += 2)
    if (has_any_prefix (at + 2, types))
      return g_str_has_prefix (name, "std::");
  return FALSE;
}

/* @function is a constructor. */
static gboolean
is_copy_constructor (const StalFunction *function)
{
  const char *type = g_strrstr (function->short_name, "::") + 2;
  const char *parameters = strrchr (function->bare_name, '(');
  g_autofree char *word = g_strndup (type, strcspn (type, " @<("));

  return parameters && g_str_has_suffix (parameters, " const&)") && strstr (parameters, word);
}

/* By size */

/* What the trace saw of a function's body. */
typedef struct
{
  guint32 first_line; /* 0 if it saw none */
  guint32 last_line;
  gboolean makes_calls; /* real ones, that were not inlined */
} Body;

static void
find_calls (Body *bodies, const StalTrace *trace, const guint8 *duties)
{
  /* For each stack, the user's function that its frame was inlined into, or is. */
  g_autofree StalFunctionId *hosts = g_new (StalFunctionId, trace->stacks.nodes.len);

  hosts[STAL_STACK_ROOT] = STAL_NONE;
  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      StalStack stack = trace->stacks.nodes.data[id];
      const StalFunction *function = &trace->functions.data[stack.function];
      StalFunctionId host = hosts[stack.parent];
      gboolean is_inlined = function->inlining != STAL_INLINED_NEVER;

      if (host != STAL_NONE && !is_inlined && function->role != STAL_ROLE_PAGE_FAULT &&
          function->role != STAL_ROLE_INTERRUPT && function->role != STAL_ROLE_KERNEL)
        bodies[host].makes_calls = TRUE;
      hosts[id] = duties[stack.function] & STAL_DUTY_OWN ? stack.function
                  : is_inlined                           ? host
                                                         : STAL_NONE;
    }
}

/* A profile of the heap or of waits sees only the lines that allocate or wait. */
static gboolean
sees_every_line (const StalTrace *trace)
{
  STAL_ARRAY_FOREACH (measure, &trace->measures)
    if (measure->meaning >= STAL_MEANS_CPU_TIME && measure->meaning <= STAL_MEANS_PRESENCE)
      return TRUE;
  return FALSE;
}

static Body *
measure_bodies (const StalTrace *trace, const guint8 *duties)
{
  Body *bodies = g_new0 (Body, trace->functions.len + 1);

  if (!sees_every_line (trace))
    return bodies;
  STAL_ARRAY_FOREACH (location, &trace->locations)
    if (location->line != STAL_NONE)
      {
        Body *body = &bodies[location->function];
        guint32 number = trace->lines.data[location->line].number;
        body->first_line = body->first_line ? MIN (body->first_line, number) : number;
        body->last_line = MAX (body->last_line, number);
      }
  if (trace->lines.len > 0)
    find_calls (bodies, trace, duties);
  return bodies;
}

static StalDuty
find_size_duties (const StalFunction *function, const Body *body)
{
  gboolean is_inlined = function->inlining == STAL_INLINED_ALWAYS;
  guint32 extent = body->last_line - body->first_line;

  if (is_closure (function->name))
    return STAL_DUTY_WRAPPER | (extent >= SMALL_CLOSURE_LINES            ? 0
                                : is_inlined                             ? STAL_DUTY_HELPER
                                : body->first_line && !body->makes_calls ? STAL_DUTY_CALLBACK
                                                                         : 0);
  if (g_str_equal (function->name, "main"))
    return STAL_DUTY_WRAPPER;
  if (extent > 0 || body->makes_calls || function->start_line == 0 ||
      body->first_line - function->start_line > FIRST_STATEMENT_LINES)
    return 0;
  return is_inlined ? STAL_DUTY_HELPER : STAL_DUTY_CALLBACK;
}

static StalDuty
find_member_duties (const StalFunction *function, const Body *body, gboolean is_own)
{
  switch (find_member (function->short_name))
    {
    case MEMBER_DESTRUCTOR:
      return STAL_DUTY_COPIES | STAL_DUTY_DESTROYS;
    case MEMBER_COPY:
      return STAL_DUTY_COPIES | STAL_DUTY_CLONES;
    case MEMBER_CONSTRUCTOR:
      if (!is_own)
        return constructs_value (function->short_name) ? STAL_DUTY_COPIES : 0;
      if (is_copy_constructor (function))
        return STAL_DUTY_COPIES | STAL_DUTY_CLONES;
      /* In Rust, a function may have the name of its module. */
      return body->last_line - body->first_line < SMALL_CONSTRUCTOR_LINES &&
                     (body->first_line || function->inlining != STAL_INLINED_NEVER) &&
                     !g_str_has_suffix (function->source_path, ".rs")
                 ? STAL_DUTY_COPIES
                 : 0;
    default:
      return 0;
    }
}

guint8 *
stal_duties_new (const StalTrace *trace, const guint8 *categories)
{
  guint8 *duties = g_atomic_rc_box_alloc0 (trace->functions.len + 1);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = &trace->functions.data[id];
      if (runs_event_loop (function->name))
        duties[id] = STAL_DUTY_LOOP;
      else if (categories[id] == STAL_CATEGORY_USER && function->flags == 0 &&
               function->role == STAL_ROLE_NONE && !is_starter (function->name))
        duties[id] = STAL_DUTY_OWN;
    }
  g_autofree Body *bodies = measure_bodies (trace, duties);
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = &trace->functions.data[id];
      gboolean is_own = duties[id] & STAL_DUTY_OWN;
      duties[id] |= find_member_duties (function, &bodies[id], is_own) |
                    (is_own ? find_size_duties (function, &bodies[id]) : 0);
    }
  return duties;
}

/* The user's frames */

StalOwnFrames
stal_own_frames_find (const StalTrace *trace, const guint8 *duties, StalBacktrace backtrace)
{
  gboolean has_locations = backtrace.location != STAL_LOCATION_UNKNOWN;
  StalOwnFrames self = { 0 };

  for (guint i = 0; i < MAX_SEARCHED_FRAMES && backtrace.stack != STAL_STACK_ROOT &&
                    self.len < STAL_MAX_OWN_FRAMES;
       i++)
    {
      StalStack stack = trace->stacks.nodes.data[backtrace.stack];
      if (duties[stack.function] & STAL_DUTY_OWN)
        {
          self.functions[self.len] = stack.function;
          self.lines[self.len++] = trace->locations.data[backtrace.location].line;
        }
      backtrace = has_locations && stack.parent != STAL_STACK_ROOT
                      ? stal_backtraces_get_caller (&trace->backtraces, &trace->stacks, backtrace)
                      : (StalBacktrace){ stack.parent };
    }
  return self;
}

int
stal_own_frames_search (const StalOwnFrames *self, StalFunctionId function)
{
  for (guint i = 0; i < self->len; i++)
    if (self->functions[i] == function)
      return (int) i;
  return -1;
}
