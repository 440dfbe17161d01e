/* What to record, and how. A recipe comes from the user alone, never from a trace or a view. */
#pragma once

#include <gio/gio.h>

typedef enum
{
  STAL_TEMPLATE_TIME,
  STAL_TEMPLATE_WAITS,
  STAL_TEMPLATE_ALLOCATIONS,
  STAL_TEMPLATE_TASKS,
  STAL_TEMPLATE_CALLS,
  STAL_N_TEMPLATES,
} StalTemplate;

/* The name for scripts and settings. */
const char *stal_template_get_name (StalTemplate self);
/* STAL_N_TEMPLATES if no template has @name. */
StalTemplate stal_template_find (const char *name);
/* These two are translated. The summary is a line on what it answers. */
const char *stal_template_get_title (StalTemplate self);
const char *stal_template_get_summary (StalTemplate self);
/* Whether it can record a process that runs already. */
gboolean stal_template_can_attach (StalTemplate self);

/* The target is one of `command`, `pid` and `address`. The strings are owned. */
typedef struct
{
  StalTemplate template;
  GStrv command;     /* an argument vector, which no shell sees */
  char *folder;      /* where the command runs; NULL for the current one */
  GStrv environment; /* "NAME=value", on top of the recorder's own; may be NULL */
  int pid;           /* of a running process, or 0 */
  char *address;     /* of a Go server with net/http/pprof, such as localhost:6060; or NULL */
  guint seconds;     /* after which to stop; 0 for never, or for an address five */
} StalRecipe;

StalRecipe *stal_recipe_copy (const StalRecipe *self);
void stal_recipe_free (StalRecipe *self);
/* The target in words that are safe to show: a command as it could be typed into a shell. */
char *stal_recipe_dup_target (const StalRecipe *self);
/* A file name from the target and the time, such as "app-20260131-120000.trace". */
char *stal_recipe_dup_file_name (const StalRecipe *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalRecipe, stal_recipe_free)
