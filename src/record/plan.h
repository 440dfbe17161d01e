/* The commands that carry out a recipe. */
#pragma once

#include "base/array.h"
#include "record/recipe.h"

typedef enum
{
  STAL_RUNTIME_NATIVE, /* or unknown */
  STAL_RUNTIME_GO,
  STAL_RUNTIME_JAVA,
  STAL_RUNTIME_NODE,
  STAL_RUNTIME_PYTHON,
} StalRuntime;

/* Where the recording's bytes come from. */
typedef enum
{
  STAL_YIELD_PERF,      /* the output of a perf that attaches to the program */
  STAL_YIELD_OUTPUT,    /* the program's own */
  STAL_YIELD_FILE,      /* the largest that the program left in the work folder */
  STAL_YIELD_CONVERTER, /* that of a command which runs afterwards, and may read that file */
} StalYield;

typedef struct
{
  StalYield yield;
  StalRuntime runtime;
  GStrv command; /* NULL for a running process */
  GStrv environment;
  GStrv companion; /* runs beside the program; or NULL */
  GStrv converter;
  char *scratch;       /* a private folder, which goes with the plan */
  char *work;          /* a folder in it */
  const char *nothing; /* translated: what to check if the yield is empty; or NULL */
} StalPlan;

StalPlan *stal_plan_new (const StalRecipe *recipe, GError **error);
void stal_plan_free (StalPlan *self);
/* The bytes in the work folder. @largest, unless NULL, gets the path of its largest file or NULL.
 */
guint64 stal_plan_measure_work (const StalPlan *self, char **largest, guint *n_files);

/* The path of the recorder @name, or an error that names its Debian @package. */
char *stal_find_recorder (const char *name, const char *package, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalPlan, stal_plan_free)
