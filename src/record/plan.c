#include "record/plan.h"

#include "base/error.h"
#include "base/i18n.h"
#include "shims.h"
#include "symbols/native/elf-file.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gstdio.h>

#define DEFAULT_SERVER_SECONDS 5

char *
stal_find_recorder (const char *name, const char *package, GError **error)
{
  char *path = g_find_program_in_path (name);

  if (!path)
    (void) stal_fail (error, STAL_ERROR_UNSUPPORTED,
                      _ ("This template needs %s, which is not installed. Debian and Ubuntu have "
                         "it in the package %s."),
                      name, package);
  return path;
}

/* The program */

/* The file that running @name would start, or NULL. */
static char *
find_program (const char *name, const char *folder, GStrv environment)
{
  const char *search = g_environ_getenv (environment, "PATH");
  g_auto (GStrv) places = g_strsplit (strchr (name, '/') ? "."
                                      : search           ? search
                                                         : "/usr/bin",
                                      ":", -1);
  g_autofree char *base = g_canonicalize_filename (folder ? folder : ".", NULL);

  for (char **place = places; *place; place++)
    {
      g_autofree char *start = g_canonicalize_filename (*place, base);
      g_autofree char *path = *name == '/' ? g_strdup (name) : g_build_filename (start, name, NULL);
      if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer (&path);
    }
  return NULL;
}

static StalRuntime
find_runtime_by_name (const char *path)
{
  static const struct
  {
    const char *pattern;
    StalRuntime runtime;
  } names[] = {
    { "go", STAL_RUNTIME_GO },          { "java", STAL_RUNTIME_JAVA },
    { "mvn*", STAL_RUNTIME_JAVA },      { "gradle*", STAL_RUNTIME_JAVA },
    { "node", STAL_RUNTIME_NODE },      { "nodejs", STAL_RUNTIME_NODE },
    { "python*", STAL_RUNTIME_PYTHON },
  };
  g_autofree char *name = g_path_get_basename (path);

  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (g_pattern_match_simple (names[i].pattern, name))
      return names[i].runtime;
  return STAL_RUNTIME_NATIVE;
}

/* By its name, by the interpreter on its first line, or by the section that Go's linker writes. */
static StalRuntime
find_runtime (const char *path)
{
  StalRuntime runtime = find_runtime_by_name (path);
  g_autoptr (FILE) file = stal_open_regular_file (path);
  g_autoptr (Elf) elf = stal_elf_open (path, "");
  char line[256];
  GElf_Shdr header;

  if (runtime == STAL_RUNTIME_NATIVE && elf &&
      stal_elf_find_section (elf, ".go.buildinfo", &header))
    return STAL_RUNTIME_GO;
  if (!file || !fgets (line, sizeof line, file) || !g_str_has_prefix (line, "#!"))
    return runtime;
  g_auto (GStrv) words = g_strsplit_set (line + 2, " \t\r\n", -1);
  for (char **word = words; *word && runtime == STAL_RUNTIME_NATIVE; word++)
    runtime = find_runtime_by_name (*word);
  return runtime;
}

static gboolean
check_program (StalPlan *self, const StalRecipe *recipe, GError **error)
{
  if (recipe->folder && !g_file_test (recipe->folder, G_FILE_TEST_IS_DIR))
    {
      g_autofree char *shown = g_filename_display_name (recipe->folder);
      return stal_fail (error, STAL_ERROR_UNREADABLE, _ ("There is no folder “%s”."), shown);
    }
  g_autofree char *path = find_program (recipe->command[0], recipe->folder, self->environment);
  g_autofree char *shown = g_filename_display_name (recipe->command[0]);
  if (!path)
    return stal_fail (error, STAL_ERROR_UNREADABLE, _ ("There is no program “%s”."), shown);
  self->runtime = find_runtime (path);
  return TRUE;
}

static gboolean
check_process (StalPlan *self, const StalRecipe *recipe, GError **error)
{
  g_autofree char *folder = g_strdup_printf ("/proc/%d", recipe->pid);
  g_autofree char *link = g_build_filename (folder, "exe", NULL);
  g_autofree char *path = g_file_read_link (link, NULL);

  if (!stal_template_can_attach (recipe->template))
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("The template %s cannot record a process that runs already."),
                      stal_template_get_title (recipe->template));
  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    return stal_fail (error, STAL_ERROR_UNREADABLE, _ ("There is no process %d."), recipe->pid);
  self->runtime = path ? find_runtime (path) : STAL_RUNTIME_NATIVE;
  return TRUE;
}

/* Changing the command */

static void
set_variable (StalPlan *self, const char *name, const char *value)
{
  self->environment = g_environ_setenv (self->environment, name, value, TRUE);
}

static void
prepend_to_variable (StalPlan *self, const char *name, const char *value, const char *separator)
{
  const char *old = g_environ_getenv (self->environment, name);
  g_autofree char *joined = g_strconcat (value, old && *old ? separator : NULL, old, NULL);

  set_variable (self, name, joined);
}

static void
insert_words (StalPlan *self, guint position, const char *const *words)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) old = self->command;

  for (guint i = 0; i < position; i++)
    g_strv_builder_add (builder, old[i]);
  g_strv_builder_addv (builder, (const char **) words);
  g_strv_builder_addv (builder, (const char **) old + position);
  self->command = g_strv_builder_end (builder);
}

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* The templates */

/* A runtime names its generated code only when asked. */
static void
plan_perf (StalPlan *self)
{
  g_autofree char *log = g_strconcat ("--logfile=", self->scratch, "/v8.log", NULL);

  self->yield = STAL_YIELD_PERF;
  if (!self->command)
    return;
  set_variable (self, "PYTHONPERFSUPPORT", "1");
  if (self->runtime == STAL_RUNTIME_JAVA)
    prepend_to_variable (self, "JAVA_TOOL_OPTIONS",
                         "-XX:+IgnoreUnrecognizedVMOptions -XX:+PreserveFramePointer "
                         "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit",
                         " ");
  /* V8 also writes a log, which only a flag of the command itself can put out of the way. */
  else if (find_runtime_by_name (self->command[0]) == STAL_RUNTIME_NODE)
    insert_words (self, 1,
                  WORDS ("--perf-basic-prof", "--interpreted-frames-native-stack",
                         "--no-logfile-per-isolate", log));
  else if (self->runtime == STAL_RUNTIME_NODE)
    prepend_to_variable (self, "NODE_OPTIONS",
                         "--perf-basic-prof --interpreted-frames-native-stack", " ");
}

static gboolean
write_shim (const StalPlan *self, const char *name, GError **error)
{
  g_autofree char *source = g_strconcat ("/shims/", name, NULL);
  g_autofree char *path = g_build_filename (self->scratch, name, NULL);
  g_autoptr (GBytes) bytes = g_resource_lookup_data (stal_shims_get_resource (), source, 0, error);

  return bytes && g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL),
                                            (gssize) g_bytes_get_size (bytes), 0, 0600, error);
}

/* A script may start either runtime, so both get their shims. */
static gboolean
plan_shims (StalPlan *self, GError **error)
{
  g_autofree char *require = g_strdup_printf ("--require \"%s/node-tasks.cjs\"", self->scratch);

  self->yield = STAL_YIELD_FILE;
  self->nothing = _ ("No asyncio or node event loop ran. For threads, use the template Waits.");
  set_variable (self, "STALACTITE_TRACE_FOLDER", self->work);
  prepend_to_variable (self, "PYTHONPATH", self->scratch, ":");
  prepend_to_variable (self, "NODE_OPTIONS", require, " ");
  return write_shim (self, "sitecustomize.py", error) && write_shim (self, "node-tasks.cjs", error);
}

/* A trace has samples only while the CPU profiler runs, which would also leave the test's binary.
 */
static gboolean
plan_go_test (StalPlan *self, GError **error)
{
  g_autofree char *trace = g_strconcat ("-trace=", self->work, "/trace", NULL);
  g_autofree char *profile = g_strconcat ("-cpuprofile=", self->scratch, "/profile", NULL);
  g_autofree char *binary = g_strconcat ("-o=", self->scratch, "/test", NULL);

  if (find_runtime_by_name (self->command[0]) != STAL_RUNTIME_GO ||
      g_strcmp0 (self->command[1], "test") != 0)
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("Go’s tasks are recorded from “go test”, or from the address of a server "
                         "that imports net/http/pprof."));
  self->yield = STAL_YIELD_FILE;
  self->nothing = _ ("Go traces the tests of one package at a time, and only if they build.");
  /* Go takes -C only as the first flag. */
  const char *first = self->command[2] ? self->command[2] : "";
  guint skipped = g_str_has_prefix (first, "-C=")                 ? 1
                  : g_str_equal (first, "-C") && self->command[3] ? 2
                                                                  : 0;
  insert_words (self, 2 + skipped, WORDS (trace, profile, binary));
  return TRUE;
}

static GStrv
new_request (const char *curl, const StalRecipe *recipe, const char *kind)
{
  guint seconds = recipe->seconds ? recipe->seconds : DEFAULT_SERVER_SECONDS;
  const char *path = strstr (recipe->address, "/debug/pprof");
  gsize length = path ? (gsize) (path - recipe->address) : strlen (recipe->address);

  length -= length > 0 && recipe->address[length - 1] == '/';
  g_autofree char *url = g_strdup_printf ("%.*s/debug/pprof/%s?seconds=%u", (int) length,
                                          recipe->address, kind, seconds);
  return g_strdupv ((GStrv) WORDS (curl, "--disable", "--silent", "--show-error", "--fail",
                                   "--no-buffer", "--globoff", "--proto", "=http,https",
                                   "--connect-timeout", "10", "--url", url));
}

static gboolean
plan_server (StalPlan *self, const StalRecipe *recipe, GError **error)
{
  if (recipe->template != STAL_TEMPLATE_TASKS)
    return stal_fail (error, STAL_ERROR_BAD_REQUEST,
                      _ ("Only the template Tasks takes an address."));
  g_autofree char *curl = stal_find_recorder ("curl", "curl", error);
  if (!curl)
    return FALSE;
  self->yield = STAL_YIELD_OUTPUT;
  self->nothing = _ ("The server must run at that address, and import net/http/pprof.");
  self->command = new_request (curl, recipe, "trace");
  self->companion = new_request (curl, recipe, "profile");
  return TRUE;
}

/* uftrace could patch a program that was not built for it, but that crashes some. */
static gboolean
plan_calls (StalPlan *self, GError **error)
{
  g_autofree char *uftrace = stal_find_recorder ("uftrace", "uftrace", error);
  g_autofree char *data = g_strconcat ("--data=", self->work, NULL);

  if (!uftrace)
    return FALSE;
  self->yield = STAL_YIELD_CONVERTER;
  self->nothing = _ ("uftrace needs a program that was built with -pg or -finstrument-functions.");
  self->converter = g_strdupv ((GStrv) WORDS (uftrace, "dump", "--chrome", "--no-pager", data));
  insert_words (self, 0, WORDS (uftrace, "record", "--no-event", data, "--"));
  return TRUE;
}

/* heaptrack's own script would print to the program's output, open its viewer, and wait for ever
 * for a static program. So its two parts are run from here. */
static gboolean
plan_allocations (StalPlan *self, GError **error)
{
  static const char *const folders[] = { "lib", "lib64" };
  g_autofree char *script = stal_find_recorder ("heaptrack", "heaptrack", error);
  g_autofree char *bin = script ? g_path_get_dirname (script) : NULL;
  g_autofree char *raw = g_build_filename (self->work, "raw", NULL);

  if (!script)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (folders); i++)
    {
      g_autofree char *folder = g_build_filename (bin, "..", folders[i], "heaptrack", NULL);
      g_autofree char *library = g_build_filename (folder, "libheaptrack_preload.so", NULL);
      g_autofree char *interpreter = g_build_filename (folder, "libexec/heaptrack_interpret", NULL);
      if (!g_file_test (library, G_FILE_TEST_EXISTS))
        continue;
      self->yield = STAL_YIELD_CONVERTER;
      self->nothing = _ ("heaptrack needs a program that is linked dynamically and calls malloc.");
      self->converter = g_strdupv ((GStrv) WORDS (interpreter));
      prepend_to_variable (self, "LD_PRELOAD", library, ":");
      set_variable (self, "DUMP_HEAPTRACK_OUTPUT", raw);
      return TRUE;
    }
  return stal_fail (error, STAL_ERROR_UNSUPPORTED, _ ("heaptrack’s library is not beside %s."),
                    script);
}

/* perf loses the callers of Java's waits, and heaptrack does not see its heap. */
static void
plan_flight_recorder (StalPlan *self, StalTemplate template)
{
  g_autofree char *options = g_strdup_printf (
      "-Xlog:jfr+startup=off \"-XX:StartFlightRecording=settings=profile,%s,filename=%s,"
      "jdk.InitialEnvironmentVariable#enabled=false,jdk.InitialSystemProperty#enabled=false\"",
      template == STAL_TEMPLATE_WAITS ? "locking-threshold=1ms" : "allocation-profiling=high",
      self->work);

  self->yield = STAL_YIELD_FILE;
  self->nothing =
      _ ("Flight Recorder needs Java 17 or later, and writes its file when Java exits.");
  prepend_to_variable (self, "JAVA_TOOL_OPTIONS", options, " ");
}

static gboolean
fill (StalPlan *self, const StalRecipe *recipe, GError **error)
{
  if (recipe->address)
    return plan_server (self, recipe, error);
  if (!(recipe->command ? check_program : check_process) (self, recipe, error))
    return FALSE;
  self->command = g_strdupv (recipe->command);
  if (!self->command)
    {
      plan_perf (self);
      return TRUE;
    }
  if (self->runtime == STAL_RUNTIME_JAVA &&
      (recipe->template == STAL_TEMPLATE_WAITS || recipe->template == STAL_TEMPLATE_ALLOCATIONS))
    {
      plan_flight_recorder (self, recipe->template);
      return TRUE;
    }
  switch (recipe->template)
    {
    case STAL_TEMPLATE_TASKS:
      return (self->runtime == STAL_RUNTIME_GO ? plan_go_test : plan_shims) (self, error);
    case STAL_TEMPLATE_ALLOCATIONS:
      return plan_allocations (self, error);
    case STAL_TEMPLATE_CALLS:
      return plan_calls (self, error);
    default:
      plan_perf (self);
      return TRUE;
    }
}

StalPlan *
stal_plan_new (const StalRecipe *recipe, GError **error)
{
  g_autoptr (StalPlan) self = g_new0 (StalPlan, 1);

  self->environment = g_get_environ ();
  if (recipe->folder)
    {
      g_autofree char *folder = g_canonicalize_filename (recipe->folder, NULL);
      set_variable (self, "PWD", folder);
    }
  for (char **entry = recipe->environment; entry && *entry; entry++)
    {
      g_auto (GStrv) parts = g_strsplit (*entry, "=", 2);
      if (parts[0] && parts[1])
        set_variable (self, parts[0], parts[1]);
    }
  self->scratch = g_dir_make_tmp ("stalactite-XXXXXX", error);
  if (!self->scratch)
    return NULL;
  self->work = g_build_filename (self->scratch, "work", NULL);
  g_mkdir (self->work, 0700);
  return fill (self, recipe, error) ? g_steal_pointer (&self) : NULL;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  (void) g_remove (path);
  return 0;
}

void
stal_plan_free (StalPlan *self)
{
  if (self->scratch)
    nftw (self->scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
  g_strfreev (self->command);
  g_strfreev (self->environment);
  g_strfreev (self->companion);
  g_strfreev (self->converter);
  g_free (self->scratch);
  g_free (self->work);
  g_free (self);
}

guint64
stal_plan_measure_work (const StalPlan *self, char **largest, guint *n_files)
{
  g_autoptr (GDir) folder = g_dir_open (self->work, 0, NULL);
  guint64 total = 0, most = 0;

  for (const char *name; folder && (name = g_dir_read_name (folder));)
    {
      g_autofree char *path = g_build_filename (self->work, name, NULL);
      GStatBuf status;
      if (g_lstat (path, &status) != 0 || !S_ISREG (status.st_mode))
        continue;
      total += status.st_size;
      if (n_files)
        ++*n_files;
      if (largest && (guint64) status.st_size > most)
        {
          most = status.st_size;
          g_free (*largest);
          *largest = g_steal_pointer (&path);
        }
    }
  return total;
}
