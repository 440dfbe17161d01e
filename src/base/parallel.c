#include "base/parallel.h"

#include <stdatomic.h>

#define MAX_THREADS 4

typedef struct
{
  gsize n_parts;
  StalPartFunc work;
  gpointer data;
  GCancellable *cancellable;
  _Atomic gsize n_begun;
} Job;

static gpointer
take_parts (gpointer data)
{
  Job *job = data;

  for (gsize part;
       !g_cancellable_is_cancelled (job->cancellable) && (part = job->n_begun++) < job->n_parts;)
    job->work (part, job->data);
  return NULL;
}

void
stal_parallel_run (gsize n_parts, gboolean is_large, StalPartFunc work, gpointer data,
                   GCancellable *cancellable)
{
  Job job = { n_parts, work, data, cancellable };
  GThread *threads[MAX_THREADS] = { NULL };
  gsize n_cores = is_large ? g_get_num_processors () : 1;

  for (gsize i = 1; i < MAX_THREADS && i < MIN (n_cores, n_parts); i++)
    threads[i] = g_thread_try_new ("parts", take_parts, &job, NULL);
  take_parts (&job);
  for (gsize i = 1; i < MAX_THREADS; i++)
    if (threads[i])
      g_thread_join (threads[i]);
}
