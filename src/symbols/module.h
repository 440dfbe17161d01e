/* The module that a function's name or source path gives. Each `dup` is NULL if it gives none. */
#pragma once

#include <glib.h>

typedef enum
{
  STAL_LANGUAGE_NATIVE, /* C++, Rust and Swift */
  STAL_LANGUAGE_GO,
  STAL_LANGUAGE_JAVA,
  STAL_LANGUAGE_JAVASCRIPT,
} StalLanguage;

/* @name is a demangled Rust name. */
char *stal_module_dup_crate (const char *name);
/* @name is that of a function in a Go program. */
char *stal_module_dup_go_package (const char *name);
/* If there is one, @class_name is set to the rest of @name. */
char *stal_module_dup_java_package (const char *name, const char **class_name);
char *stal_module_dup_swift (const char *name, const char *source_path);
/* The script that is @source_path, or that V8 wrote into @name for perf. */
char *stal_module_dup_script_path (const char *name, const char *source_path);
/* The end of @name that is a path, as Python writes it for perf and rbspy for folded stacks; or
 * NULL. */
const char *stal_find_path_in_name (const char *name);
/* The npm package, the part of Node.js or the file that @path is. Never NULL. */
char *stal_module_dup_script (const char *path);

/* What a name says about the `a` of `a::b`. */
typedef enum
{
  STAL_SCOPE_UNKNOWN,
  STAL_SCOPE_NAMESPACE, /* unless another name shows that it is a class */
  STAL_SCOPE_CLASS,
} StalScopeKind;

/* @name after such words as "virtual thunk to ". */
const char *stal_skip_thunk_words (const char *name);
/* The outermost scope of a C++ or Rust function. */
char *stal_module_dup_scope (const char *name, const char *short_name, StalScopeKind *kind);

gboolean stal_module_is_standard (const char *module, StalLanguage language);
/* Whether @source_path lies where a package manager or a toolchain keeps other people's code. */
gboolean stal_module_is_dependency_path (const char *source_path);
