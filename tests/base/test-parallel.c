#include "base/parallel.h"
#include "support/test.h"

#define N_PARTS 1000

typedef struct
{
  guint n_calls[N_PARTS];
  GCancellable *cancellable;
} Job;

static void
count (gsize part, gpointer data)
{
  Job *job = data;

  job->n_calls[part]++;
  if (part == 10)
    g_cancellable_cancel (job->cancellable);
}

STAL_TEST (every_part_is_done_once)
{
  for (gboolean is_large = FALSE; is_large <= TRUE; is_large++)
    {
      Job job = { 0 };
      stal_parallel_run (N_PARTS, is_large, count, &job, NULL);
      for (gsize part = 0; part < N_PARTS; part++)
        ck_assert_uint_eq (job.n_calls[part], 1);
    }
}

STAL_TEST (no_part_begins_once_cancelled)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Job job = { .cancellable = cancellable };

  stal_parallel_run (N_PARTS, FALSE, count, &job, cancellable);
  for (gsize part = 0; part < N_PARTS; part++)
    ck_assert_uint_eq (job.n_calls[part], part <= 10);
}
