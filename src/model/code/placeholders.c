/* The frames that operations put in: made here, so that every frame anywhere is a function of the
 * trace. */
#include "model/builder-private.h"

static StalFunctionId
add_placeholder (StalBuilder *self, const char *name, StalFunctionFlags flags)
{
  const char *kept = stal_builder_keep (self, name);

  stal_array_push (&self->trace->functions, (StalFunction){
                                                .name = kept,
                                                .short_name = kept,
                                                .bare_name = kept,
                                                .source_path = "",
                                                .binary = STAL_NONE,
                                                .module = STAL_NONE,
                                                .category = STAL_CATEGORY_SYSTEM,
                                                .flags = flags | STAL_FUNCTION_PLACEHOLDER,
                                            });
  return self->trace->functions.len - 1;
}

static void
add_bar (StalBuilder *self, StalLibraryId id)
{
  StalLibrary *library = &self->trace->libraries.data[id];
  g_autofree char *name = g_strdup_printf (*library->name == '[' ? "%s" : "[%s]", library->name);

  library->bar = add_placeholder (self, name, 0);
  StalFunction *bar = &self->trace->functions.data[library->bar];
  bar->category = library->category;
  *(library->is_module ? &bar->module : &bar->binary) = id;
}

/* How many bytes at the ends of @a and @b are equal. */
static gsize
count_common_end (const char *a, const char *b)
{
  gsize count = 0;

  for (gsize i = strlen (a), j = strlen (b); i > 0 && j > 0 && a[--i] == b[--j];)
    count++;
  return count;
}

/* By name, and then by the path read backwards. */
static int
compare_binaries (gconstpointer a, gconstpointer b, gpointer unused)
{
  const StalLibrary *left = *(StalLibrary *const *) a;
  const StalLibrary *right = *(StalLibrary *const *) b;
  int order = strcmp (left->name, right->name);
  gsize common = order ? 0 : count_common_end (left->path, right->path);
  gsize i = strlen (left->path) - common;
  gsize j = strlen (right->path) - common;

  return order ? order
               : (i ? (guchar) left->path[i - 1] : 0) - (j ? (guchar) right->path[j - 1] : 0);
}

/* Makes the label of @self reach back to the first folder that the path of @other lacks. */
static void
lengthen_label (StalLibrary *self, const StalLibrary *other)
{
  const char *start = strchr (self->path, '\0') - count_common_end (self->path, other->path);

  if (start > self->path)
    start--;
  while (start > self->path && !strchr ("/\\", start[-1]))
    start--;
  if (strlen (start) > strlen (self->label))
    self->label = start;
}

static void
label_libraries (StalTrace *trace)
{
  g_autoptr (GPtrArray) binaries = g_ptr_array_new ();

  STAL_ARRAY_FOREACH (library, &trace->libraries)
    {
      library->label = library->name;
      if (!library->is_module)
        g_ptr_array_add (binaries, library);
    }
  /* The paths that end most alike become neighbours. */
  stal_sort (binaries->pdata, binaries->len, sizeof (gpointer), compare_binaries, NULL);
  for (guint i = 1; i < binaries->len; i++)
    {
      StalLibrary *before = binaries->pdata[i - 1];
      StalLibrary *after = binaries->pdata[i];
      if (!g_str_equal (before->name, after->name))
        continue;
      lengthen_label (before, after);
      lengthen_label (after, before);
    }
}

void
stal_builder_add_bars (StalBuilder *self, StalLibraryId first)
{
  label_libraries (self->trace);
  for (StalLibraryId id = first; id < self->trace->libraries.len; id++)
    add_bar (self, id);
  /* The bar of a binary that holds kernel code is kernel code too. */
  STAL_ARRAY_FOREACH (function, &self->trace->functions)
    if (function->role == STAL_ROLE_KERNEL && function->binary != STAL_NONE)
      self->trace->functions.data[self->trace->libraries.data[function->binary].bar].role =
          STAL_ROLE_KERNEL;
}

static char *
dup_row_name (const StalTrack *track)
{
  return *track->detail ? g_strdup_printf ("%s (%s)", track->name, track->detail)
                        : g_strdup (track->name);
}

static void
add_thread_row (StalBuilder *self, StalThread *thread)
{
  const StalTrack *track = &self->trace->tracks.data[thread->track];
  g_autofree char *name = dup_row_name (track);

  thread->row = add_placeholder (self, name, STAL_FUNCTION_GROUP);
  if (!*thread->recorded_name)
    return;
  g_autofree char *spelling =
      g_strconcat (thread->recorded_name, name + strlen (track->name), NULL);
  stal_builder_add_alias (self, stal_builder_add_name (self, spelling),
                          stal_builder_add_name (self, name));
}

void
stal_builder_add_placeholders (StalBuilder *self)
{
  StalTrace *trace = self->trace;

  trace->charged_frame = add_placeholder (self, "[charged]", 0);
  trace->system_frame = add_placeholder (self, "[system]", 0);
  stal_builder_add_bars (self, 0);
  STAL_ARRAY_FOREACH (thread, &trace->threads)
    if (thread->track != STAL_NONE)
      add_thread_row (self, thread);
  if (stal_trace_has_wakers (trace))
    trace->no_thread_row = add_placeholder (self, "[on no thread]", STAL_FUNCTION_GROUP);
  trace->first_state_row = trace->functions.len;
  STAL_ARRAY_FOREACH (name, &trace->state_names)
    add_placeholder (self, **name ? *name : "[state not recorded]", STAL_FUNCTION_GROUP);
  /* A process's row is found by counting on from the rows of states. */
  STAL_ARRAY_FOREACH (process, &trace->processes)
    {
      g_autofree char *name = process->track == STAL_NONE
                                  ? g_strdup (process->name)
                                  : dup_row_name (&trace->tracks.data[process->track]);
      add_placeholder (self, name, STAL_FUNCTION_GROUP);
    }
}
