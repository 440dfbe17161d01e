#include "workload.h"

#define SEED 1
#define MIN_DEPTH 6
#define N_CALLEES 6
#define FUNCTION_SIZE 1024

static const char *const binaries[WORKLOAD_N_BINARIES] = {
  WORKLOAD_NAME, "libtiles", "libroute", "libstore", "libcodec", "libshape",
  "libnet",      "libtext",  "libjobs",  "libquery", "libimage", "libgeo",
};

static const char *
pick (Workload *self, const char *const *words, gsize n_words)
{
  return words[g_rand_int (self->random) % n_words];
}

/* Half are C names, and half are long C++ names with spaces and brackets. */
static char *
make_name (Workload *self, guint function)
{
  static const char *const verbs[] = { "read",   "update", "find",  "merge",
                                       "encode", "visit",  "flush", "resolve" };
  static const char *const nouns[] = { "node",  "buffer",  "segment", "index",
                                       "layer", "request", "glyph" };
  static const char *const types[] = { "int", "unsigned long", "std::vector<float> const&",
                                       "char const*, bool" };
  const char *verb = pick (self, verbs, G_N_ELEMENTS (verbs));
  const char *noun = pick (self, nouns, G_N_ELEMENTS (nouns));
  const char *binary = binaries[workload_get_binary (function)];

  if (function % 2)
    return g_strdup_printf ("%s_%s_%s_%u", binary, noun, verb, function);
  return g_strdup_printf ("%s::%s_%u::%s(%s)", binary, noun, function, verb,
                          pick (self, types, G_N_ELEMENTS (types)));
}

Workload *
workload_new (void)
{
  Workload *self = g_new0 (Workload, 1);

  self->random = g_rand_new_with_seed (SEED);
  for (guint i = 0; i < WORKLOAD_N_FUNCTIONS; i++)
    self->names[i] = make_name (self, i);
  return self;
}

void
workload_free (Workload *self)
{
  for (guint i = 0; i < WORKLOAD_N_FUNCTIONS; i++)
    g_free (self->names[i]);
  g_rand_free (self->random);
  g_free (self);
}

static guint
below (Workload *self, guint limit)
{
  return g_rand_int (self->random) % limit;
}

/* The call graph is fixed: a call site always leads to one function, mostly in the same binary. */
static guint
get_callee (WorkloadFrame caller)
{
  guint hash = ((caller.function * N_CALLEES + caller.site + 1) * 2654435761U) >> 8;
  guint step = hash % 4 ? 1 + hash / 4 % 60 : hash / 4;

  return (caller.function + step) % WORKLOAD_N_FUNCTIONS;
}

/* Returns from some calls and makes new ones, favouring each function's first call sites. */
static void
move_stack (Workload *self, WorkloadSample *sample)
{
  guint depth = MIN_DEPTH + below (self, WORKLOAD_MAX_DEPTH - MIN_DEPTH + 1);
  guint kept = 1 + below (self, CLAMP (sample->depth, 1, depth));

  for (guint i = kept; i < depth; i++)
    {
      WorkloadFrame *caller = &sample->frames[i - 1];

      caller->site = below (self, 1 + below (self, N_CALLEES));
      sample->frames[i].function = get_callee (*caller);
    }
  sample->frames[depth - 1].site = below (self, WORKLOAD_N_SITES);
  sample->depth = depth;
}

const WorkloadSample *
workload_next (Workload *self)
{
  guint thread = below (self, WORKLOAD_N_THREADS);
  WorkloadSample *sample = &self->latest[thread];

  self->time_ns += WORKLOAD_PERIOD_NS / 4 + below (self, WORKLOAD_PERIOD_NS / 4);
  sample->time_ns = MAX (self->time_ns, sample->time_ns + WORKLOAD_PERIOD_NS);
  self->time_ns = sample->time_ns;
  sample->thread = thread;
  sample->core = below (self, WORKLOAD_N_THREADS);
  sample->repeated = sample->depth > 0 && below (self, 10) == 0;
  if (!sample->repeated)
    move_stack (self, sample);
  return sample;
}

guint
workload_get_binary (guint function)
{
  return function / (WORKLOAD_N_FUNCTIONS / WORKLOAD_N_BINARIES);
}

const char *
workload_get_binary_name (guint binary)
{
  return binaries[binary];
}

guint64
workload_get_load_address (guint binary)
{
  return 0x100000000 + (guint64) binary * 0x1000000;
}

guint
workload_get_offset (WorkloadFrame frame)
{
  return 4 * (1 + frame.site * 12 + frame.function % 12);
}

guint64
workload_get_address (WorkloadFrame frame)
{
  return workload_get_load_address (workload_get_binary (frame.function)) +
         (guint64) frame.function * FUNCTION_SIZE + workload_get_offset (frame);
}
