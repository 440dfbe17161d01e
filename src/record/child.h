/* A process that is started in two steps, so that a recorder can attach before its program runs. */
#pragma once

#include <gio/gio.h>

typedef struct
{
  char *const *argv;
  char *const *environment; /* NULL for this process's */
  const char *folder;       /* or NULL */
  int streams[3];           /* its standard input, output and error; -1 for this process's */
  gboolean leads_group;     /* so that signals reach all that it starts, and a terminal's do not */
} StalLaunch;

/* A zeroed one is no process. */
typedef struct
{
  pid_t pid;
  gboolean leads_group;
  gboolean has_ended;
  int status; /* as waitpid() gives it */
  int gate;   /* a socket to the held process, or -1 */
} StalChild;

/* Makes the process, which waits to be released. It dies with the calling thread. */
gboolean stal_child_hold (StalChild *self, const StalLaunch *launch, GError **error);
/* Lets it become the program called @name. */
gboolean stal_child_release (StalChild *self, const char *name, GError **error);
gboolean stal_child_start (StalChild *self, const StalLaunch *launch, GError **error);

/* Does not block. */
gboolean stal_child_is_alive (StalChild *self);
void stal_child_signal (const StalChild *self, int number);
/* Kills what is left of it and its group. TRUE if others of the group had outlived it. */
gboolean stal_child_finish (StalChild *self);
