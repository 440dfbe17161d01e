/* Five functions that are each slow for a different reason, beside two waits that cost nothing.
 * `record-bottlenecks` records it. */
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define N_TELLERS 4
#define N_RECORDS (1u << 20)

typedef struct Record
{
  struct Record *next;
  char payload[56];
} Record;

static pthread_mutex_t ledger_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queue_changed = PTHREAD_COND_INITIALIZER;
static int is_closing;
static uint64_t ledger = 1;
static Record records[N_RECORDS];

/* CPU: arithmetic on a few registers. */
static uint64_t
hash_blocks (uint64_t hash, unsigned rounds)
{
  for (unsigned i = 0; i < rounds; i++)
    {
      hash = (hash ^ (hash >> 29)) * 0xbf58476d1ce4e5b9u;
      hash = (hash ^ (hash >> 32)) + i;
    }
  return hash;
}

/* Allocation: a new block for every label. */
static uint64_t
copy_labels (void)
{
  static char *labels[1024];
  uint64_t sum = 0;

  for (unsigned i = 0; i < 1500000; i++)
    {
      char **label = &labels[i * 7 % 1024];

      free (*label);
      *label = malloc (1100 + i % 900);
      sum += *label != NULL;
    }
  return sum;
}

/* One cycle through all the records, in an order that no prefetcher can guess. */
static void
link_records (void)
{
  for (unsigned i = 0; i < N_RECORDS; i++)
    records[i].next = &records[(i * 1664525u + 1013904223u) % N_RECORDS];
}

/* Cache: every step waits for memory. */
static uint64_t
walk_records (void)
{
  const Record *record = records;

  for (unsigned i = 0; i < N_RECORDS - 1; i++)
    record = record->next;
  return (uint64_t) (record - records);
}

/* Lock: all the work is done while holding the one lock. */
static void *
update_ledger (void *unused)
{
  for (unsigned i = 0; i < 10; i++)
    {
      pthread_mutex_lock (&ledger_lock);
      ledger = hash_blocks (ledger, 3000000);
      pthread_mutex_unlock (&ledger_lock);
    }
  return unused;
}

/* System calls: one for every byte. */
static uint64_t
write_log (void)
{
  int fd = open ("/dev/null", O_WRONLY);
  uint64_t written = 0;

  for (unsigned i = 0; i < 700000; i++)
    written += write (fd, ".", 1) == 1;
  close (fd);
  return written;
}

/* Not a bottleneck: a worker that is never given a job. */
static void *
await_jobs (void *unused)
{
  pthread_mutex_lock (&queue_lock);
  while (!is_closing)
    pthread_cond_wait (&queue_changed, &queue_lock);
  pthread_mutex_unlock (&queue_lock);
  return unused;
}

/* Nor is this one, which only joins its threads. */
static void
run_tellers (void)
{
  pthread_t tellers[N_TELLERS];

  for (unsigned i = 0; i < N_TELLERS; i++)
    pthread_create (&tellers[i], NULL, update_ledger, NULL);
  for (unsigned i = 0; i < N_TELLERS; i++)
    pthread_join (tellers[i], NULL);
}

int
main (void)
{
  pthread_t worker;

  pthread_create (&worker, NULL, await_jobs, NULL);
  uint64_t sum = hash_blocks (1, 100000000);
  sum += copy_labels ();
  link_records ();
  sum += walk_records ();
  run_tellers ();
  sum += write_log ();

  pthread_mutex_lock (&queue_lock);
  is_closing = 1;
  pthread_cond_signal (&queue_changed);
  pthread_mutex_unlock (&queue_lock);
  pthread_join (worker, NULL);
  printf ("%" PRIu64 "\n", sum + ledger);
  return 0;
}
