#include "record/perf.h"

#include "base/i18n.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Every user may lock this much for each core. */
#define LEAST_BUFFER_KIB 512
#define MOST_BUFFER_KIB 8192
#define ALL_BUFFERS_KIB (256 << 10)

/* 0, or why the event cannot be opened. */
static int
try_event (int pid, guint32 type, guint64 config, gboolean in_kernel)
{
  struct perf_event_attr event = { .type = type,
                                   .size = PERF_ATTR_SIZE_VER0,
                                   .config = config,
                                   .sample_period = G_MAXINT32,
                                   .disabled = 1,
                                   .exclude_kernel = !in_kernel,
                                   .exclude_hv = 1 };
  int fd = (int) syscall (SYS_perf_event_open, &event, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);

  return fd < 0 ? errno : close (fd);
}

static guint
fit_buffer (guint64 all_kib)
{
  guint64 each = MIN (all_kib, ALL_BUFFERS_KIB) / sysconf (_SC_NPROCESSORS_CONF);

  return CLAMP (1u << g_bit_storage (each) >> 1, LEAST_BUFFER_KIB, MOST_BUFFER_KIB);
}

StalPerfRights
stal_perf_rights_find (int pid)
{
  int counters = try_event (pid, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, FALSE);
  StalPerfRights self = {
    .samples = try_event (pid, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, FALSE) == 0,
    .kernel = try_event (pid, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK, TRUE) == 0,
    .counters = counters == 0,
  };
  struct rlimit lockable = { 0 };

  getrlimit (RLIMIT_MEMLOCK, &lockable);
  self.buffer_kib = fit_buffer (geteuid () == 0 ? ALL_BUFFERS_KIB : lockable.rlim_cur >> 11);
  self.tracepoints =
      self.kernel &&
      (geteuid () == 0 || access ("/sys/kernel/tracing/events/sched/sched_waking/id", R_OK) == 0);
  return self;
}

/* Go, the JVM and V8 keep frame pointers, which are cheap and reach any depth. Other programs need
 * a copy of the stack, and CPython's frames are large. */
static const char *
choose_stacks (StalRuntime runtime, gboolean at_every_switch)
{
  switch (runtime)
    {
    case STAL_RUNTIME_NATIVE:
      return at_every_switch ? "dwarf,8192" : "dwarf,16384";
    case STAL_RUNTIME_PYTHON:
      return at_every_switch ? "dwarf,16384" : "dwarf,32768";
    default:
      return "fp";
    }
}

typedef struct
{
  const char *perf;
  StalTemplate template;
  StalRuntime runtime;
  int pid;
} Job;

static GStrv
new_argv (const Job *job, const char *pkexec, StalPerfRights rights)
{
  static const char *const counters[] = { "cycles", "instructions", "cache-references",
                                          "cache-misses" };
  g_autoptr (GStrvBuilder) words = g_strv_builder_new ();
  g_autofree char *pid = g_strdup_printf ("--pid=%d", job->pid);
  g_autofree char *buffer = g_strdup_printf ("--mmap-pages=%uK", rights.buffer_kib);
  gboolean has_wakers = job->template == STAL_TEMPLATE_WAITS && rights.tracepoints;

  if (pkexec)
    g_strv_builder_add (words, pkexec);
  g_strv_builder_add_many (words, job->perf, "record", "--control=fd:0,2", "--output=-",
                           "--buildid-mmap", "--no-buildid-cache", "--no-bpf-event", buffer,
                           "--call-graph", choose_stacks (job->runtime, has_wakers), pid, NULL);
  if (!rights.kernel)
    g_strv_builder_add_many (words, "--all-user", "--user-callchains", NULL);
  /* -F would thin out the tracepoints too. */
  g_strv_builder_add (words, "--event=cpu-clock/freq=999,name=cpu-clock/");
  for (gsize i = 0; rights.counters && i < G_N_ELEMENTS (counters); i++)
    {
      g_autofree char *event =
          g_strdup_printf ("--event=%s/freq=499,call-graph=no,name=%s/", counters[i], counters[i]);
      g_strv_builder_add (words, event);
    }
  if (job->template == STAL_TEMPLATE_WAITS)
    g_strv_builder_add (words, "--switch-events");
  if (has_wakers)
    g_strv_builder_add_many (words, "--event=sched:sched_switch", "--event=sched:sched_waking",
                             NULL);
  return g_strv_builder_end (words);
}

StalPerfCalls
stal_perf_calls_new (const char *perf, const char *pkexec, StalTemplate template,
                     StalRuntime runtime, StalPerfRights rights, int pid)
{
  Job job = { perf, template, runtime, pid };
  StalPerfCalls calls = { 0 };
  gboolean lacks_wakers = template == STAL_TEMPLATE_WAITS && !rights.tracepoints;
  const char *partial =
      _ ("The recording has the time off the CPU, but not the stacks of waits nor "
         "who ended them. Those take an administrator’s permission, which is asked "
         "for through polkit’s pkexec.");

  if (pkexec && (!rights.samples || lacks_wakers))
    {
      StalPerfRights all = { TRUE, TRUE, TRUE, rights.counters, fit_buffer (ALL_BUFFERS_KIB) };
      stal_array_push (&calls, (StalPerfCall){ new_argv (&job, pkexec, all), TRUE });
    }
  if (!rights.samples)
    return calls;
  stal_array_push (&calls, (StalPerfCall){ new_argv (&job, NULL, rights), FALSE,
                                           lacks_wakers ? partial : NULL });
  /* Counters, locked memory and tracepoints may each be refused after all. */
  StalPerfRights least = { TRUE, rights.kernel, .buffer_kib = LEAST_BUFFER_KIB };
  stal_array_push (&calls, (StalPerfCall){ new_argv (&job, NULL, least), FALSE,
                                           template == STAL_TEMPLATE_WAITS ? partial : NULL });
  return calls;
}

void
stal_perf_calls_clear (StalPerfCalls *self)
{
  STAL_ARRAY_FOREACH (call, self)
    g_strfreev (call->argv);
  stal_array_clear (self);
}
