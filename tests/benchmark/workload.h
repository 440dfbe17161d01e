/* A synthetic program being sampled: the same seeded samples for every format's writer. */
#pragma once

#include <glib.h>

#define WORKLOAD_NAME "atlas"
#define WORKLOAD_PID 4200
#define WORKLOAD_N_THREADS 8
#define WORKLOAD_N_BINARIES 12
#define WORKLOAD_N_FUNCTIONS 6000
#define WORKLOAD_MAX_DEPTH 30
#define WORKLOAD_PERIOD_NS 1000000
/* How many distinct addresses of one function turn up in stacks. */
#define WORKLOAD_N_SITES 16

typedef struct
{
  guint function;
  guint site;
} WorkloadFrame;

typedef struct
{
  gint64 time_ns;
  guint thread;
  guint core;
  /* The stack is that of the thread's previous sample. */
  gboolean repeated;
  guint depth;
  /* Root first. */
  WorkloadFrame frames[WORKLOAD_MAX_DEPTH];
} WorkloadSample;

typedef struct
{
  GRand *random;
  gint64 time_ns;
  char *names[WORKLOAD_N_FUNCTIONS];
  WorkloadSample latest[WORKLOAD_N_THREADS];
} Workload;

Workload *workload_new (void);
void workload_free (Workload *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Workload, workload_free)

/* Valid until the next call. */
const WorkloadSample *workload_next (Workload *self);

/* Binary 0 is the executable. */
guint workload_get_binary (guint function);
const char *workload_get_binary_name (guint binary);
guint64 workload_get_load_address (guint binary);
/* From the start of the function. */
guint workload_get_offset (WorkloadFrame frame);
guint64 workload_get_address (WorkloadFrame frame);
