#include "import/classify.h"

#include "symbols/classify.h"
#include "symbols/roles.h"
#include "symbols/short-name.h"

/* Modules and short names, which need all the functions of a trace to be known. */

typedef struct
{
  gboolean is_code;
  gboolean is_standard;
  gint8 dependency_vote; /* 1 if its source is in a dependency folder, -1 if elsewhere, 0 if unknown
                          */
  StalStringId scope;    /* its module, if that turns out to be a namespace */
} ModuleFinding;

typedef struct
{
  StalImport *import;
  const StalTrace *trace;
  ModuleFinding *findings; /* for each function */
  StalIntMap go_binaries;  /* a set; STAL_NONE is a binary too */
  StalIntMap scope_kinds;  /* the most that any name says about each scope */
} Search;

typedef struct
{
  gint64 dependency_votes;
  guint32 n_functions[STAL_N_CATEGORIES];
} Tally;

/* The name of a slice or a marker may look like anything, so it is not taken for code. */
static void
find_code (Search *self)
{
  for (StalStackId id = 1; id < self->trace->stacks.nodes.len; id++)
    self->findings[self->trace->stacks.nodes.data[id].function].is_code = TRUE;
  for (StalFunctionId id = 0; id < self->trace->functions.len; id++)
    {
      const StalFunction *function = &self->trace->functions.data[id];
      ModuleFinding *finding = &self->findings[id];

      finding->is_code |=
          function->binary != STAL_NONE || *function->source_path || function->module != STAL_NONE;
      finding->is_code &= !(function->flags & (STAL_FUNCTION_UNNAMED | STAL_FUNCTION_PLACEHOLDER));
      if (finding->is_code && g_str_has_prefix (function->name, "runtime."))
        stal_int_map_set (&self->go_binaries, function->binary, TRUE);
    }
}

static char *
dup_module (Search *self, const StalFunction *function, const char *script, StalLanguage *language)
{
  const char *class_name;
  char *module = NULL;

  *language = STAL_LANGUAGE_JAVASCRIPT;
  if (script)
    return stal_module_dup_script (script);
  *language = STAL_LANGUAGE_GO;
  if (g_str_has_suffix (function->source_path, ".go") ||
      stal_int_map_get (&self->go_binaries, function->binary) != STAL_NONE)
    module = stal_module_dup_go_package (function->name);
  if (module)
    return module;
  *language = STAL_LANGUAGE_NATIVE;
  module = stal_module_dup_swift (function->name, function->source_path);
  if (module)
    return module;
  module = stal_module_dup_java_package (function->name, &class_name);
  if (module)
    *language = STAL_LANGUAGE_JAVA;
  return module;
}

static void
note_scope (Search *self, StalFunctionId id)
{
  const StalFunction *function = &self->trace->functions.data[id];
  StalScopeKind kind;
  g_autofree char *name = stal_module_dup_scope (function->name, function->short_name, &kind);

  if (!name)
    return;
  StalStringId scope = stal_import_intern (self->import, name);
  guint32 known = stal_int_map_get (&self->scope_kinds, scope);
  if (known == STAL_NONE || kind > known)
    stal_int_map_set (&self->scope_kinds, scope, kind);
  self->findings[id].scope = scope;
  self->findings[id].is_standard = stal_module_is_standard (name, STAL_LANGUAGE_NATIVE);
}

static void
read_function (Search *self, StalFunctionId id)
{
  StalImport *import = self->import;
  const StalFunction *function = &self->trace->functions.data[id];
  const char *path_in_name = stal_find_path_in_name (function->name);

  if (path_in_name)
    {
      self->findings[id].dependency_vote = stal_module_is_dependency_path (path_in_name) ? 1 : -1;
      return;
    }
  g_autofree char *script = stal_module_dup_script_path (function->name, function->source_path);
  const char *source = script ? script : function->source_path;
  StalLanguage language = STAL_LANGUAGE_NATIVE;
  g_autofree char *module = dup_module (self, function, script, &language);

  /* A module that is known already, as from a mangled name, overrides what the name suggests. */
  if (function->module != STAL_NONE &&
      g_strcmp0 (module, self->trace->libraries.data[function->module].name) != 0)
    {
      g_free (module);
      module = g_strdup (self->trace->libraries.data[function->module].name);
      language = STAL_LANGUAGE_NATIVE;
    }
  g_autofree char *short_name = stal_shorten_name (function->name, language);

  if (short_name)
    stal_builder_set_function_short_name (import->builder, id,
                                          stal_import_intern (import, short_name));
  if (*source)
    self->findings[id].dependency_vote = stal_module_is_dependency_path (source) ? 1 : -1;
  if (!module)
    {
      note_scope (self, id);
      return;
    }
  self->findings[id].is_standard = stal_module_is_standard (module, language);
  /* A script that is a binary already need not be a module too. */
  if (!script || !g_str_equal (module, stal_trace_get_binary_name (self->trace, id)))
    stal_builder_set_function_module (import->builder, id, stal_import_intern (import, module));
}

/* Where inlined calls have no frames, a function of the user's may first be seen at a line of a
 * system header. Any line elsewhere shows whose it is. */
static void
correct_votes (Search *self)
{
  const StalTrace *trace = self->trace;

  STAL_ARRAY_FOREACH (location, &trace->locations)
    if (location->line != STAL_NONE && self->findings[location->function].dependency_vote > 0)
      {
        const StalFunction *function = &trace->functions.data[location->function];
        const char *path = trace->lines.data[location->line].path;

        if (function->start_line == 0 && !g_str_equal (path, function->source_path) &&
            !stal_module_is_dependency_path (path))
          self->findings[location->function].dependency_vote = -1;
      }
}

/* A module's functions go together, by majority: some have no source path, and the path of some is
 * that of code inlined from elsewhere. */
static void
classify (Search *self)
{
  const StalTrace *trace = self->trace;
  g_autofree Tally *tallies = g_new0 (Tally, trace->libraries.len + 1);

  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (trace->functions.data[id].module != STAL_NONE)
      tallies[trace->functions.data[id].module].dependency_votes +=
          self->findings[id].dependency_vote;
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    {
      const StalFunction *function = &trace->functions.data[id];
      const ModuleFinding *finding = &self->findings[id];
      Tally *tally = function->module == STAL_NONE ? NULL : &tallies[function->module];

      if (function->category == STAL_CATEGORY_USER &&
          (finding->is_standard ||
           (tally ? tally->dependency_votes : finding->dependency_vote) > 0))
        stal_builder_set_function_category (self->import->builder, id, STAL_CATEGORY_LIBRARY);
      if (tally && ++tally->n_functions[function->category] >=
                       tally->n_functions[trace->libraries.data[function->module].category])
        stal_builder_set_library_category (self->import->builder, function->module,
                                           function->category);
    }
}

void
stal_import_find_modules (StalImport *import)
{
  const StalTrace *trace = stal_builder_peek (import->builder);
  g_autofree ModuleFinding *findings = g_new0 (ModuleFinding, trace->functions.len + 1);
  Search self = { import, trace, findings };

  find_code (&self);
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (findings[id].is_code)
      read_function (&self, id);
  for (StalFunctionId id = 0; id < trace->functions.len; id++)
    if (findings[id].scope != STAL_STRING_EMPTY &&
        stal_int_map_get (&self.scope_kinds, findings[id].scope) == STAL_SCOPE_NAMESPACE)
      stal_builder_set_function_module (import->builder, id, findings[id].scope);
  correct_votes (&self);
  classify (&self);
  stal_int_map_clear (&self.go_binaries);
  stal_int_map_clear (&self.scope_kinds);
}

/* Gives the well-known functions of a trace their roles. */

typedef struct
{
  guint8 origin;           /* a StalOrigin */
  guint8 is_in_kernel : 1; /* in some stack */
  guint8 is_outside_kernel : 1;
} RoleFinding;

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
follow_kernel (const StalTrace *trace, RoleFinding *findings)
{
  g_autofree guint8 *in_kernel = g_new0 (guint8, trace->stacks.nodes.len + 1);

  for (StalStackId id = 1; id < trace->stacks.nodes.len; id++)
    {
      StalFunctionId function = trace->stacks.nodes.data[id].function;
      RoleFinding *finding = &findings[function];

      in_kernel[id] =
          finding->origin == STAL_ORIGIN_KERNEL || (finding->origin == STAL_ORIGIN_UNKNOWN &&
                                                    in_kernel[trace->stacks.nodes.data[id].parent]);
      finding->is_in_kernel |= in_kernel[id];
      finding->is_outside_kernel |= !in_kernel[id];
    }
}

static void
set_role (StalImport *import, StalFunctionId id, StalOrigin origin)
{
  const StalFunction *function = &stal_builder_peek (import->builder)->functions.data[id];
  StalKnownFunction known = stal_find_role (function->name, function->short_name, origin);

  stal_builder_set_function_role (import->builder, id, known.role, known.waits_for);
}

/* A function called `read` is known by what it calls: the C library's enters the kernel itself,
 * even in a static binary, and never calls the user's code. */
static void
tell_namesakes_apart (StalImport *import, const StalTrace *trace, const RoleFinding *findings)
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
      set_role (import, caller_id, origin);
    }
}

/* A pass over the stacks is slow, and most traces have nothing for one to find. */
static gboolean
has_origin (const StalTrace *trace, const RoleFinding *findings, StalOrigin origin,
            gboolean needs_role)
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
  g_autofree RoleFinding *findings = g_new0 (RoleFinding, trace->functions.len + 1);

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
      const RoleFinding *finding = &findings[id];
      StalOrigin origin = finding->is_in_kernel && !finding->is_outside_kernel ? STAL_ORIGIN_KERNEL
                                                                               : finding->origin;

      set_role (import, id, origin);
      if (origin == STAL_ORIGIN_KERNEL)
        stal_builder_set_function_category (import->builder, id, STAL_CATEGORY_SYSTEM);
    }
  if (has_kernel || has_origin (trace, findings, STAL_ORIGIN_UNKNOWN, TRUE))
    tell_namesakes_apart (import, trace, findings);
}
