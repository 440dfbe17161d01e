/* Guesses whose code something is from its name, since traces seldom say. */
#pragma once

#include "base/category.h"

#include <glib.h>

/* What a trace says about a binary. */
typedef enum
{
  STAL_BINARY_UNKNOWN, /* it names no executables */
  STAL_BINARY_EXECUTABLE,
  STAL_BINARY_OTHER, /* it names executables, and this is none of them */
} StalBinaryRole;

/* @path may be empty. */
StalCategory stal_classify_binary (const char *name, const char *path, StalBinaryRole role);

/* The category of a function, which is that of its @binary unless the name says more. */
StalCategory stal_classify_function (const char *name, StalCategory binary);

/* The kernel or one of its modules. @path may be empty. */
gboolean stal_is_kernel_binary (const char *name, const char *path);
/* Whether the source at @path is in a language that has none of the C library's functions. */
gboolean stal_is_script_source (const char *path);
