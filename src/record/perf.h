/* The ways to call perf, given what the kernel allows. */
#pragma once

#include "record/plan.h"

/* perf takes commands on its standard input, acknowledges them on its standard error, and writes
 * the recording to its standard output. So an elevated one opens none of the user's files. */
typedef struct
{
  GStrv argv;
  gboolean is_elevated;
  const char *note; /* translated: what this way lacks; or NULL */
} StalPerfCall;

typedef STAL_ARRAY (StalPerfCall) StalPerfCalls;

/* What the kernel lets this user do to a process. */
typedef struct
{
  gboolean samples;
  gboolean kernel;
  gboolean tracepoints;
  gboolean counters; /* of cycles and cache misses */
  guint buffer_kib;  /* for each core */
} StalPerfRights;

StalPerfRights stal_perf_rights_find (int pid);
/* The calls that record @pid, to be tried in order. @pkexec is NULL if nobody is to be asked. */
StalPerfCalls stal_perf_calls_new (const char *perf, const char *pkexec, StalTemplate template,
                                   StalRuntime runtime, StalPerfRights rights, int pid);
void stal_perf_calls_clear (StalPerfCalls *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalPerfCalls, stal_perf_calls_clear)
