// A build tool runs each step in a child process, and checks for its end only every 25 ms.
// Decoy: fingerprint hashes the inputs of each step. The progress thread idles.
// Expect: child_wait syscall waiting
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define STEPS 55

struct step
{
  int id;
  uint64_t inputs;
  int status;
};
struct child
{
  pid_t pid;
};

static int fixed;
static atomic_int finished;

static void *
show_progress (void *unused)
{
  for (;;)
    {
      usleep (400000);
      dprintf (STDOUT_FILENO, "[%d/%d]\n", finished, STEPS);
    }
  return unused;
}

static uint64_t
fingerprint (int id)
{
  uint64_t hash = id + 1;
  for (int i = 0; i < 1300000; i++)
    hash = (hash ^ (hash >> 27) ^ i) * 0x100000001b3;
  return hash;
}

static int
generate_output (const struct step *step)
{
  uint64_t words[4096], state = step->inputs;
  for (int i = 0; i < 4096; i++)
    words[i] = state = state * 6364136223846793005 + 1;
  return words[state % 4096] & 1;
}

static struct child
child_start (const struct step *step)
{
  pid_t pid = fork ();
  if (pid < 0)
    exit (1);
  if (pid == 0)
    {
      usleep (1000); // The tool starts up.
      _exit (generate_output (step));
    }
  return (struct child){ pid };
}

static int
child_wait (struct child *child)
{
  int status = 0;
  if (fixed)
    waitpid (child->pid, &status, 0);
  else
    while (waitpid (child->pid, &status, WNOHANG) == 0) // FIX
      usleep (25000);                                   // FIX
  return WEXITSTATUS (status);
}

static void
run_step (struct step *step)
{
  step->inputs = fingerprint (step->id);
  struct child child = child_start (step);
  step->status = child_wait (&child);
  finished++;
}

static int
run_plan (struct step *steps, int count)
{
  int changed = 0;
  for (int i = 0; i < count; i++)
    {
      steps[i].id = i;
      run_step (&steps[i]);
      changed += steps[i].status;
    }
  return changed;
}

int
main (int argc, char **argv)
{
  fixed = argc > 1 && strcmp (argv[1], "fixed") == 0;
  pthread_t progress;
  pthread_create (&progress, NULL, show_progress, NULL);
  struct step steps[STEPS];
  printf ("%d\n", run_plan (steps, STEPS));
  return 0;
}
