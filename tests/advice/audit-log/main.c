// Tellers book transfers. Each syncs the audit log with the books' mutex held, not once a batch.
// Decoy: verify takes the CPU.
// Expect: book_transfer lock|syscall waiting
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t books = PTHREAD_MUTEX_INITIALIZER;
static uint64_t balance;
static FILE *audit;
static int fixed;

__attribute__ ((noinline)) static uint64_t
verify (uint64_t code)
{
  for (int i = 0; i < 50000; i++)
    code = (code ^ (code >> 31)) * 2654435761U + 1;
  return code & 1023;
}

__attribute__ ((noinline)) static void
book_transfer (uint64_t amount)
{
  pthread_mutex_lock (&books);
  balance += amount;
  fprintf (audit, "%lu\n", amount);
  fflush (audit);
  if (!fixed)
    fsync (fileno (audit)); // FIX
  pthread_mutex_unlock (&books);
}

static void *
teller (void *unused)
{
  for (int i = 1; i <= 500; i++)
    {
      book_transfer (verify (i));
      if (fixed && i % 50 == 0)
        fsync (fileno (audit));
    }
  return unused;
}

int
main (int argc, char **argv)
{
  fixed = argc > 1 && strcmp (argv[1], "fixed") == 0;
  audit = fopen ("audit.log", "w");
  if (!audit)
    return 1;
  pthread_t tellers[4];
  for (int i = 0; i < 4; i++)
    pthread_create (&tellers[i], NULL, teller, NULL);
  for (int i = 0; i < 4; i++)
    pthread_join (tellers[i], NULL);
  printf ("%lu\n", balance);
  return fclose (audit);
}
