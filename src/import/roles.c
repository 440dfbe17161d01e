#include "import/roles.h"

#include "symbols/classify.h"
#include "symbols/roles.h"

typedef struct
{
  guint8 origin;           /* a StalOrigin */
  guint8 is_in_kernel : 1; /* in some stack */
  guint8 is_outside_kernel : 1;
} Finding;

static StalOrigin
get_origin (const StalTrace *trace, const StalFunction *function, const gboolean *is_kernel)
{
  if (stal_is_script_source (function->source_path))
    return STAL_ORIGIN_SCRIPT;
  if (function->binary == STAL_NONE)
    {
      if (stal_is_kernel_entry (function->name))
        return STAL_ORIGIN_KERNEL;
      return *function->source_path && function->category == STAL_CATEGORY_USER
                 ? STAL_ORIGIN_PROGRAM
                 : STAL_ORIGIN_UNKNOWN;
    }
  if (is_kernel[function->binary])
    return STAL_ORIGIN_KERNEL;

  StalCategory category = trace->libraries.data[function->binary].category;
  return category == STAL_CATEGORY_SYSTEM || category == STAL_CATEGORY_RUNTIME
             ? STAL_ORIGIN_SYSTEM
             : STAL_ORIGIN_PROGRAM;
}

/* Folded stacks and inlined frames name no binary, but whatever the kernel calls is the kernel. */
static void
follow_kernel (const StalTrace *trace, Finding *findings)
{
  g_autofree guint8 *in_kernel = g_new0 (guint8, trace->stacks.nodes.len + 1);

  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      StalFunctionId function = trace->stacks.nodes.data[id].function;
      Finding *finding = &findings[function];

      in_kernel[id] =
          finding->origin == STAL_ORIGIN_KERNEL || (finding->origin == STAL_ORIGIN_UNKNOWN &&
                                                    in_kernel[trace->stacks.nodes.data[id].parent]);
      finding->is_in_kernel |= in_kernel[id];
      finding->is_outside_kernel |= !in_kernel[id];
    }
}

/* A function called `read` is known by what it calls: the C library's enters the kernel itself,
 * even in a static binary, and never calls the user's code. */
static void
tell_namesakes_apart (StalImport *import, const StalTrace *trace, const Finding *findings)
{
  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      StalStackId parent = trace->stacks.nodes.data[id].parent;
      if (parent == STAL_STACK_ROOT)
        continue;
      StalFunctionId caller_id = trace->stacks.nodes.data[parent].function;
      StalFunctionId callee_id = trace->stacks.nodes.data[id].function;
      const StalFunction *caller = &trace->functions.data[caller_id];
      const StalFunction *callee = &trace->functions.data[callee_id];
      StalOrigin origin;

      if (findings[caller_id].origin == STAL_ORIGIN_PROGRAM && caller->role == STAL_ROLE_NONE &&
          callee->role == STAL_ROLE_SYSCALL && findings[callee_id].origin == STAL_ORIGIN_KERNEL)
        origin = STAL_ORIGIN_SYSTEM;
      else if (findings[caller_id].origin == STAL_ORIGIN_UNKNOWN &&
               !findings[caller_id].is_in_kernel && caller->role != STAL_ROLE_NONE &&
               g_ascii_islower (*caller->name) && !strchr (caller->name, ':') &&
               callee->role == STAL_ROLE_NONE && callee->category == STAL_CATEGORY_USER)
        origin = STAL_ORIGIN_PROGRAM;
      else
        continue;
      stal_builder_set_function_role (import->builder, caller_id,
                                      stal_find_role (caller->name, caller->short_name, origin));
    }
}

/* A pass over the stacks is slow, and most traces have nothing for one to find. */
static gboolean
has_origin (const StalTrace *trace, const Finding *findings, StalOrigin origin, gboolean needs_role)
{
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (findings[id].origin == origin &&
        (!needs_role || trace->functions.data[id].role != STAL_ROLE_NONE))
      return TRUE;
  return FALSE;
}

void
stal_import_find_roles (StalImport *import)
{
  const StalTrace *trace = stal_builder_peek (import->builder);
  g_autofree gboolean *is_kernel = g_new0 (gboolean, trace->libraries.len + 1);
  g_autofree Finding *findings = g_new0 (Finding, trace->functions.len + 1);

  for (StalLibraryId id = 0; id < trace->libraries.len; id++)
    is_kernel[id] =
        stal_is_kernel_binary (trace->libraries.data[id].name, trace->libraries.data[id].path);
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    findings[id].origin = get_origin (trace, &trace->functions.data[id], is_kernel);
  gboolean has_kernel = has_origin (trace, findings, STAL_ORIGIN_KERNEL, FALSE);
  if (has_kernel)
    follow_kernel (trace, findings);
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = &trace->functions.data[id];
      const Finding *finding = &findings[id];
      StalOrigin origin = finding->is_in_kernel && !finding->is_outside_kernel ? STAL_ORIGIN_KERNEL
                                                                               : finding->origin;

      stal_builder_set_function_role (
          import->builder, id, stal_find_role (function->name, function->short_name, origin));
      if (origin == STAL_ORIGIN_KERNEL)
        stal_builder_set_function_category (import->builder, id, STAL_CATEGORY_SYSTEM);
    }
  if (has_kernel || has_origin (trace, findings, STAL_ORIGIN_UNKNOWN, TRUE))
    tell_namesakes_apart (import, trace, findings);
}
