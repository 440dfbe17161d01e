#include "record/child.h"

#include "base/error.h"
#include "base/i18n.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* GLib's spawning returns only after the exec, which is too late for a recorder to attach. Other
 * threads may hold locks, so this makes only system calls. */
G_NORETURN static void
become (const StalLaunch *launch, int gate)
{
  sigset_t none;
  char word;

  prctl (PR_SET_PDEATHSIG, SIGKILL);
  if (launch->leads_group)
    setsid ();
  for (int number = 1; number < NSIG; number++)
    (void) signal (number, SIG_DFL);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  for (int fd = 0; fd < 3; fd++)
    if (launch->streams[fd] >= 0)
      dup2 (launch->streams[fd], fd);
  close_range (3, gate - 1, 0);
  close_range (gate + 1, G_MAXINT, 0);
  if (read (gate, &word, 1) != 1)
    _exit (1);
  if (launch->environment)
    environ = (char **) launch->environment;
  if (!launch->folder || chdir (launch->folder) == 0)
    execvp (launch->argv[0], launch->argv);
  int cause = errno;
  send (gate, &cause, sizeof cause, MSG_NOSIGNAL);
  _exit (1);
}

static gboolean
fail_to_start (const char *name, int cause, GError **error)
{
  g_autofree char *shown = g_filename_display_name (name);

  return stal_fail (error, STAL_ERROR_UNREADABLE, _ ("“%s” cannot be started: %s."), shown,
                    g_strerror (cause));
}

gboolean
stal_child_hold (StalChild *self, const StalLaunch *launch, GError **error)
{
  int gate[2];

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, gate) != 0)
    return fail_to_start (launch->argv[0], errno, error);
  pid_t pid = fork ();
  int cause = errno;
  if (pid == 0)
    become (launch, gate[1]);
  close (gate[1]);
  if (pid < 0)
    {
      close (gate[0]);
      return fail_to_start (launch->argv[0], cause, error);
    }
  *self = (StalChild){ pid, launch->leads_group, .gate = gate[0] };
  return TRUE;
}

gboolean
stal_child_release (StalChild *self, const char *name, GError **error)
{
  int cause = 0;

  send (self->gate, "", 1, MSG_NOSIGNAL);
  TEMP_FAILURE_RETRY (read (self->gate, &cause, sizeof cause));
  close (self->gate);
  self->gate = -1;
  return cause == 0 || fail_to_start (name, cause, error);
}

gboolean
stal_child_start (StalChild *self, const StalLaunch *launch, GError **error)
{
  return stal_child_hold (self, launch, error) && stal_child_release (self, launch->argv[0], error);
}

gboolean
stal_child_is_alive (StalChild *self)
{
  if (self->pid && !self->has_ended)
    self->has_ended = waitpid (self->pid, &self->status, WNOHANG) != 0;
  return self->pid && !self->has_ended;
}

void
stal_child_signal (const StalChild *self, int number)
{
  if (self->pid && !self->has_ended && (!self->leads_group || kill (-self->pid, number) != 0))
    kill (self->pid, number);
}

gboolean
stal_child_finish (StalChild *self)
{
  if (!self->pid)
    return FALSE;
  /* No process gets the number of a group that still has members. */
  gboolean has_orphans = self->leads_group && kill (-self->pid, SIGKILL) == 0 && self->has_ended;
  if (self->gate >= 0)
    close (self->gate);
  /* An elevated process takes no signals from here. It ends when its pipes close. */
  if (!self->has_ended && kill (self->pid, SIGKILL) == 0)
    TEMP_FAILURE_RETRY (waitpid (self->pid, &self->status, 0));
  self->pid = 0;
  return has_orphans;
}
