/* The few fixes that a hotspot's evidence and language speak for, the most particular first. */
#include "view/hotspots/wording.h"

#include "base/i18n.h"
#include "base/plain-text.h"
#include "view/hotspots/language.h"

#define MOST_FIXES 3
/* General advice only fills the list up to this many. */
#define ENOUGH_FIXES 2
/* A call or a cost below this share of a hotspot suggests no fix. */
#define LEAST_SHARE 0.25

#define ANY (~0U)
#define C STAL_LANGUAGE_C
#define CXX STAL_LANGUAGE_CXX
#define RUST STAL_LANGUAGE_RUST
#define GO STAL_LANGUAGE_GO
#define SWIFT STAL_LANGUAGE_SWIFT
#define JVM STAL_LANGUAGE_JVM
#define PYTHON STAL_LANGUAGE_PYTHON
#define SCRIPTED STAL_LANGUAGES_SCRIPTED
#define HOSTED STAL_LANGUAGES_HOSTED

typedef enum
{
  NO_TOPIC,
  /* Told by the name of what is called. */
  BLOCKING_LOOP,
  COMPILING,
  MATCHING,
  SYNCING,
  FLUSHING,
  OPENING,
  CONNECTING,
  QUERYING,
  SPAWNING,
  SORTING,
  SHIFTING,
  INDEXING,
  BISECTING,
  MEASURING,
  SEARCHING,
  REHASHING,
  JOINING,
  GROWING,
  COPYING,
  THROWING,
  ZONING,
  RESETTING,
  WRITING,
  READING,
  /* Told by the costs. */
  COMPARING,
  ACKNOWLEDGING,
  HOLDING_ASLEEP,
  HOLDING_IN_IO,
  HOLDING_AT_WORK,
  CROWDING,
  SLOW_STAGE,
  STRAGGLING,
  SERIALIZING,
  SLEEPING,
  TIMING_OUT,
  BLOCKING,
  STARVING,
  FAULTING,
  ALLOCATING,
  COLLECTING,
  COLLECTING_OFTEN,
  LOCKING,
  WAITING_FOR_LOCK,
  CALLING_KERNEL,
  WALKING,
  SPREADING,
  COMPUTING,
  INTERPRETING,
  /* Told by the pattern on a heap. */
  LEAKING,
  HOARDING,
  PEAKING,
  SHRINKING,
  N_TOPICS,
} Topic;

/* Regular expressions over the short names of well-known libraries' functions. The first that
 * matches counts. */
static const char *const calls[N_TOPICS] = {
  [BLOCKING_LOOP] = "^blocking call in the event loop$",
  [BLOCKING] = "^blocking call$",
  [COMPILING] = "\\bregcomp$|^regexp\\.(Must)?Compile|^regexp\\.Match(String)?$|regex::basic_regex|"
                "\\bRegex(Builder)?::(new|build)$|Pattern\\W+compile|^re\\._?compile|"
                "pcre2?_compile|g_regex_new|NSRegularExpression init|RE2::RE2",
  [MATCHING] = "\\bregexec$|^regexp\\.\\(\\*Regexp\\)|std::regex_(search|match|replace)|^RegExp:",
  [SYNCING] = "(\\b|_)f(data)?sync$|File\\)\\.Sync$|::sync_(all|data)$|FileChannel\\w*\\W+force",
  [FLUSHING] = "std::endl|ostream::operator<<|(\\b|_)f?[fF]lush$",
  [OPENING] =
      "(^|_)(f?open(at)?|l?stat|opendir)(64)?$|^os\\.(Open|OpenFile|ReadFile|ReadDir|Stat)$|"
      "fs::(read|read_to_string|metadata|File::open)$|fstream::(open|basic_)|readFileSync|"
      "[wW]ithContentsOf(File|URL)|template\\.ParseFiles",
  [CONNECTING] = "(^|_)(connect|getaddrinfo)$|^(net|crypto/tls)\\..*Dial|TcpStream::connect",
  [QUERYING] =
      "^sqlite3_(step|exec|prepare)|^PQexec|^mysql_(real_)?query|^database/sql\\..*(Query|Exec)|"
      "executeFetchRequest|NSManagedObjectContext\\.fetch|\\bexecuteQuery",
  [SPAWNING] = "^(__libc_)?(v?fork|system|popen|posix_spawnp?)$|pthread_create|^os/exec\\.|"
               "thread::(spawn|thread)$|process::Command",
  [SORTING] = "(\\b|_)(q|stable_)?sort(ed|_r|_by\\w*|_unstable\\w*)?(\\(.*)?$|^(sort\\.(Sl|So|St|"
              "Ints|Fl)|slices\\.Sort)",
  [SHIFTING] = "\\b(vector|Vec|Array|ArrayList)\\b.*\\b(erase|remove|removeFirst)(\\(.*)?$|"
               "\\bVec\\b.*::insert$|^slices\\.(Delete|Insert)\\b",
  [INDEXING] = "LinkedList\\W+(get|set|node)\\b|^g_s?list_nth|\\b(Iterator|Chars)\\b.*::nth$|^std::"
               "(advance|distance|next)$",
  [BISECTING] = "^std::(lower_bound|upper_bound|binary_search|equal_range)$",
  [MEASURING] = "(^|_)str(len|n?cat)(_\\w+)?$",
  [SEARCHING] =
      "^std::(ranges::)?(find|find_if|count|count_if|any_of)$|^slices\\.(Contains|Index)|"
      "\\b(slice|Vec|\\[T\\]|Iter|Iterator)\\b.*::(contains|position|find|any)$|"
      "(List|Array|Sequence|Collection)\\W+(contains|indexOf|firstIndex|includes)|^lfind$|"
      "g_s?list_(find|index)",
  [REHASHING] = "[rR]ehash|^runtime\\.(hashGrow|growWork|evacuate)|HashMap\\W+resize",
  [JOINING] = "^runtime\\.concatstring|^std::operator\\+$|StringConcat|stringByAppending",
  [GROWING] =
      "(\\b|_)realloc|growslice|\\b(push_back|emplace_back|grow_one|grow_amortized|finish_grow)$|"
      "\\bVec\\b.*::push$|ArrayList\\W+grow|\\bArray\\.append",
  [COPYING] = "::(clone|to_vec|to_owned)$|\\b(\\w+)::(~?\\2|operator=)$|"
              "\\bdeepcopy\\b|^(slices|maps|bytes)\\.Clone|structuredClone|(^|_)strn?dup$",
  [THROWING] = "^__cxa_throw|^_Unwind_(RaiseException|Resume)|fillInStackTrace",
  [ZONING] = "(^|_)(mktime|localtime|tzset)$",
  [RESETTING] = "^compress/\\w+\\.(NewWriter|\\(\\*Writer\\)\\.Write)",
  [WRITING] = "(^|_)(p?write|send|sendto)(64)?$|^os\\.\\(\\*File\\)\\.Write|^fmt\\.F?[pP]rint|"
              "Write\\W+write_(all|fmt)$|stdio::_print$|FileOutputStream\\W+write|writeSync",
  [READING] = "(^|_)(p?read|recv|recvfrom)(64)?$|^os\\.\\(\\*File\\)\\.Read|Read\\W+read_exact$|"
              "FileInputStream\\W+read|readSync",
};

/* Of a topic's rows, the first that fits the language is given. A topic may have none that fits. */
static const struct
{
  Topic topic;
  guint languages;
  const char *text;
} advice[] = {
  { BLOCKING_LOOP, ANY,
    N_ ("This call blocks the event loop. Await an async version of it, or move it to "
        "asyncio.to_thread().") },
  { COMPILING, ANY, N_ ("Compile the regular expression once, and keep it.") },
  { MATCHING, ANY,
    N_ ("Where a plain search for a string would do, use it instead of the regular expression, or "
        "before it.") },
  { SYNCING, ANY, N_ ("Sync once for a batch of writes, not after each.") },
  { FLUSHING, CXX,
    N_ ("Flush once at the end, not for each line: write '\\n' instead of std::endl.") },
  { FLUSHING, ANY, N_ ("Flush once at the end, or for a batch, not after each write.") },
  { OPENING, ANY,
    N_ ("If it is the same file each time, open it once, and keep it open or keep what was "
        "read.") },
  { CONNECTING, ANY, N_ ("Keep connections open, and use them again.") },
  { QUERYING, ANY,
    N_ ("Make fewer queries: fetch many rows in one, or keep the result. If one query is slow, "
        "give it an index.") },
  { SPAWNING, ANY,
    N_ ("Start fewer threads or processes: keep a pool of workers, or give each more to do.") },
  { SORTING, ANY,
    N_ ("Sort once, after all items are in. If only the first few are needed, select them or keep "
        "a heap.") },
  { SHIFTING, ANY,
    N_ ("Each insertion or removal moves all later items. Use a double-ended queue, or remove all "
        "in one pass.") },
  { INDEXING, ANY,
    N_ ("Each access by position walks from the start. Iterate once, or use an array.") },
  { BISECTING, CXX,
    N_ ("Call the set’s or map’s own lower_bound() or find(): the generic function walks it item "
        "by item.") },
  { MEASURING, C | CXX,
    N_ ("Keep the string’s length, instead of scanning for its end each time.") },
  { SEARCHING, ANY,
    N_ ("Replace the linear search with a hash set or map, or sort once and bisect.") },
  { REHASHING, ~SCRIPTED, N_ ("Give the hash table its final size at the start.") },
  { JOINING, GO, N_ ("Build the string in a strings.Builder, instead of adding strings up.") },
  { JOINING, JVM, N_ ("Build the string in one StringBuilder, instead of adding strings up.") },
  { JOINING, ANY, N_ ("Append to one string, instead of making a new one for each part.") },
  { GROWING, C,
    N_ ("Allocate the buffer’s final size at the start, or else grow it by doubling.") },
  { GROWING, CXX,
    N_ ("Call reserve() with the final size before filling the container, or reuse it.") },
  { GROWING, RUST, N_ ("Make the vector with Vec::with_capacity(), or clear and reuse one.") },
  { GROWING, GO, N_ ("Make the slice with its final capacity, or reuse one with s[:0].") },
  { GROWING, SWIFT, N_ ("Call reserveCapacity() with the final size before filling the array.") },
  { GROWING, ~SCRIPTED, N_ ("Give the container its final size at the start.") },
  { COPYING, CXX,
    N_ ("Do not copy the value: take a reference (const T & or const auto &), or std::move it. If "
        "it is built anew each time, build it once.") },
  { COPYING, RUST,
    N_ ("Avoid the clone: borrow the value, move it, or share it in an Rc or Arc.") },
  { COPYING, GO, N_ ("Avoid the copy: pass a pointer or a slice of the original.") },
  { COPYING, C, N_ ("Avoid the copy: pass a pointer to the original.") },
  { COPYING, SWIFT,
    N_ ("Avoid the copy: change the value in place or as inout, while nothing else refers to "
        "it.") },
  { COPYING, ANY, N_ ("Avoid the copy: share the value, or copy only the part that changes.") },
  { THROWING, ANY,
    N_ ("Report common outcomes with a return value, and keep exceptions for rare ones.") },
  { ZONING, ANY,
    N_ ("Set TZ, or work in UTC: without TZ, each conversion checks the time zone’s file.") },
  { RESETTING, GO,
    N_ ("Keep the compressor and Reset() it: a new one allocates its tables anew.") },
  { WRITING, GO, N_ ("If the writes are small, gather them in a bufio.Writer.") },
  { WRITING, RUST, N_ ("If the writes are small, gather them in a BufWriter.") },
  { WRITING, JVM, N_ ("If the writes are small, gather them in a BufferedOutputStream.") },
  { WRITING, ANY, N_ ("If the writes are small, gather them in a buffer and write it at once.") },
  { READING, GO, N_ ("If the reads are small, read through a bufio.Reader.") },
  { READING, RUST, N_ ("If the reads are small, read through a BufReader.") },
  { READING, JVM, N_ ("If the reads are small, read through a BufferedInputStream.") },
  { READING, ANY, N_ ("If the reads are small, read large blocks into a buffer.") },

  { COMPARING, ANY,
    N_ ("Work out each item’s key once before the sort, not in every comparison.") },
  { ACKNOWLEDGING, ANY,
    N_ ("Waits of about 40 ms suggest TCP’s delayed acknowledgement. Send each message in one "
        "write, or set TCP_NODELAY.") },
  { HOLDING_ASLEEP, ANY,
    N_ ("Release the lock before the sleep or the slow call, and take it again only to store the "
        "result.") },
  { HOLDING_IN_IO, ANY,
    N_ ("Do the I/O outside the lock: take what it needs, release the lock, and then read or "
        "write.") },
  { HOLDING_AT_WORK, ANY,
    N_ ("Do the work outside the lock: copy or swap the data under it, and compute afterwards.") },
  { CROWDING, ANY,
    N_ ("If it must be held that long, let more in at once: a lock for each part of the data, or "
        "more places in a pool.") },
  { SLOW_STAGE, ANY,
    N_ ("Others wait for what it produces. Run this stage in more workers, with several requests "
        "under way, or give it batches.") },
  { SERIALIZING, ANY, N_ ("Start the tasks together, and wait for them afterwards.") },
  { STRAGGLING, ANY,
    N_ ("If other workers finish sooner, share the work more evenly: let each take small pieces "
        "from one queue.") },
  { SLEEPING, GO, N_ ("If it sleeps to poll, wait on a channel or a sync.Cond instead.") },
  { SLEEPING, ANY, N_ ("If it sleeps to poll, wait on a condition or a queue instead.") },
  { TIMING_OUT, ANY,
    N_ ("It waits for a timer or a timeout. Shorten that, or skip it where it is not needed.") },
  { BLOCKING, ANY, N_ ("Make fewer round trips, or have several under way at once.") },
  { STARVING, ANY, N_ ("Run no more busy threads than there are cores.") },
  { FAULTING, ~HOSTED,
    N_ ("Keep large buffers and use them again: fresh memory costs a fault for each page.") },
  { ALLOCATING, GO,
    N_ ("Allocate less: reuse buffers from one call to the next, or keep them in a sync.Pool.") },
  { ALLOCATING, HOSTED,
    N_ ("Make fewer short-lived objects: move them out of the loop, or update one in place.") },
  { ALLOCATING, SWIFT | STAL_LANGUAGE_OBJC,
    N_ ("Make and retain fewer objects: move them out of the loop, or reuse them.") },
  { ALLOCATING, ANY,
    N_ ("Reuse buffers from one call to the next, instead of allocating each time.") },
  { COLLECTING, ANY, N_ ("Allocate less in the functions that lead the allocation profile.") },
  { COLLECTING_OFTEN, GO, N_ ("Raise GOGC, so that collections are rarer.") },
  { COLLECTING_OFTEN, ANY, N_ ("Give the heap more room, so that collections are rarer.") },
  { LOCKING, ANY,
    N_ ("Lock or send less often: gather results locally, and hand them over in batches.") },
  { WAITING_FOR_LOCK, ANY,
    N_ ("Find who holds the lock, and move slow work out of that critical section.") },
  { CALLING_KERNEL, ANY,
    N_ ("Make fewer system calls: batch small operations, or keep their results.") },
  { WALKING, ~SCRIPTED,
    N_ ("Visit the data in the order in which it lies in memory, and keep it contiguous instead of "
        "following pointers.") },
  { SPREADING, ~HOSTED,
    N_ ("If the loop searches, shorten the search with an index or a better hash. Keep the fields "
        "that it reads together.") },
  { COMPUTING, ANY,
    N_ ("Do less work: use a better algorithm, or keep results that are needed again.") },
  { INTERPRETING, PYTHON, N_ ("Hand the inner loop to a built-in function or a native library.") },

  { LEAKING, CXX,
    N_ ("Give the block an owner that frees it, such as a std::unique_ptr or a container.") },
  { LEAKING, RUST, N_ ("Look for a cycle of Rc or Arc, and for Box::leak() or mem::forget().") },
  { LEAKING, SWIFT | STAL_LANGUAGE_OBJC,
    N_ ("Look for a cycle of strong references, and make one of them weak.") },
  { LEAKING, ~(HOSTED | GO),
    N_ ("Free the block when its last user is done, on early returns and errors too.") },
  { HOARDING, ANY,
    N_ ("If a cache or a list keeps it, limit its size, or remove entries that are done with.") },
  { PEAKING, ANY,
    N_ ("Hold less at once: work through the data in pieces, or release it before the next "
        "step.") },
  { SHRINKING, ANY, N_ ("Store the data more compactly, or share equal values.") },
};

typedef struct
{
  const StalHotspot *hotspot;
  const StalTrace *trace;
  StalLanguage language;
  gboolean is_given[N_TOPICS];
  GPtrArray *texts;
} Fixes;

/* Whether the list has advice on @topic afterwards. */
static gboolean
offer (Fixes *self, Topic topic)
{
  for (gsize i = 0; i < G_N_ELEMENTS (advice) && !self->is_given[topic]; i++)
    if (advice[i].topic == topic && advice[i].languages & self->language &&
        self->texts->len < MOST_FIXES)
      {
        g_ptr_array_add (self->texts, g_strdup (_ (advice[i].text)));
        self->is_given[topic] = TRUE;
      }
  return self->is_given[topic];
}

static gboolean
matters (const Fixes *self, gint64 part)
{
  return part > 0 && (double) part >= LEAST_SHARE * (double) self->hotspot->total;
}

static gpointer
compile_calls (gpointer data)
{
  static GRegex *patterns[N_TOPICS];

  for (Topic topic = 0; topic < N_TOPICS; topic++)
    if (calls[topic])
      patterns[topic] = g_regex_new (calls[topic], G_REGEX_RAW, 0, NULL);
  return (gpointer) patterns;
}

/* Whether the costs bear out what the name of @function suggests. */
static gboolean
fits (const Fixes *self, Topic topic, StalFunctionId function)
{
  const gint64 *costs = self->hotspot->costs;

  switch (topic)
    {
    case READING:
      return matters (self, costs[STAL_COST_SYSCALL]);
    case WRITING:
    case FLUSHING:
    case ZONING:
      return matters (self, costs[STAL_COST_SYSCALL] + costs[STAL_COST_IO_WAIT]);
    case GROWING:
    case COPYING:
    case RESETTING:
      return self->hotspot->class == STAL_CLASS_ALLOCATION;
    case BISECTING:
      return strstr (stal_trace_get_function (self->trace, function)->name, "_Rb_tree") != NULL;
    default:
      return TRUE;
    }
}

static Topic
find_topic (const Fixes *self, StalFunctionId function)
{
  static GOnce once = G_ONCE_INIT;
  GRegex **patterns = (GRegex **) g_once (&once, compile_calls, NULL);
  const gsize most_read_bytes = 200;

  if (function == STAL_NONE)
    return NO_TOPIC;
  const char *whole = stal_trace_get_function (self->trace, function)->short_name;
  g_autoptr (GString) name = g_string_new_len (whole, (gssize) strnlen (whole, most_read_bytes));
  g_string_replace (name, "<…>", "", 0);
  for (Topic topic = 0; topic < N_TOPICS; topic++)
    if (patterns[topic] && g_regex_match (patterns[topic], name->str, 0, NULL))
      return fits (self, topic, function) ? topic : NO_TOPIC;
  return NO_TOPIC;
}

static void
offer_for_queues (Fixes *self)
{
  const StalHotspot *hotspot = self->hotspot;
  const gint64 *costs = hotspot->costs;
  gint64 io = costs[STAL_COST_SYSCALL] + costs[STAL_COST_IO_WAIT];

  if (hotspot->class == STAL_CLASS_LOCK && matters (self, hotspot->queued[STAL_QUEUE_LOCK]))
    offer (self, costs[STAL_COST_SLEEP] > hotspot->total / 2 ? HOLDING_ASLEEP
                 : io > hotspot->total / 2                   ? HOLDING_IN_IO
                                                             : HOLDING_AT_WORK);
  else if (matters (self, hotspot->queued[STAL_QUEUE_RESULT]) && hotspot->class != STAL_CLASS_LOCK)
    offer (self, SLOW_STAGE);
  else if (matters (self, hotspot->queued[STAL_QUEUE_JOIN]))
    offer (self, STRAGGLING);
}

/* Whether @function is worth calling less. An allocator, a lock or a wait has better advice, and
 * what is inlined, such as an iterator, is mostly the loop itself. */
static gboolean
is_plain_call (const Fixes *self, StalFunctionId function)
{
  const StalFunction *called = stal_trace_get_function (self->trace, function);
  const gint64 *costs = self->hotspot->costs;

  /* The compiler makes these calls, so the user's text has none to remove. */
  if (g_regex_match_simple ("^(_|swift[_:]|objc_|runtime\\.|Builtins_)", called->short_name,
                            G_REGEX_RAW, 0))
    return FALSE;
  return self->hotspot->kind == STAL_CULPRIT_USER && called->role == STAL_ROLE_NONE &&
         called->flags == 0 && called->inlining != STAL_INLINED_ALWAYS &&
         !matters (self, costs[STAL_COST_COPYING]) &&
         !matters (self, costs[STAL_COST_SLEEP] + costs[STAL_COST_LOCKING] +
                             costs[STAL_COST_LOCK_WAIT] + costs[STAL_COST_IO_WAIT]);
}

/* What the heaviest way into @cost waits for. */
static StalWaitKind
get_wait_kind (const Fixes *self, StalCost cost)
{
  StalFunctionId entry = self->hotspot->entries[cost];

  return entry == STAL_NONE ? STAL_WAIT_UNKNOWN
                            : stal_trace_get_function (self->trace, entry)->waits_for;
}

/* Linux holds an acknowledgement back for 40 ms, and the sender holds its next small write for it.
 */
static gboolean
waits_for_acknowledgements (const Fixes *self)
{
  const gint64 least_ns = 39000000, most_ns = 48000000, least_waits = 5;
  const StalHotspot *hotspot = self->hotspot;
  gint64 wait = hotspot->costs[STAL_COST_IO_WAIT];

  return matters (self, wait) && hotspot->n_io_waits >= least_waits &&
         get_wait_kind (self, STAL_COST_IO_WAIT) == STAL_WAIT_NETWORK &&
         wait / hotspot->n_io_waits >= least_ns && wait / hotspot->n_io_waits <= most_ns;
}

/* Whether any call had advice. */
static gboolean
offer_for_calls (Fixes *self)
{
  const StalHotspot *hotspot = self->hotspot;
  const StalCallee *first = &hotspot->callees[0];
  guint before = self->texts->len;

  if (hotspot->costs[STAL_COST_OWN] < hotspot->total / 2 &&
      find_topic (self, hotspot->host) == SORTING)
    offer (self, COMPARING);
  if (matters (self, hotspot->costs[STAL_COST_SYSCALL]) &&
      find_topic (self, hotspot->entries[STAL_COST_SYSCALL]) == BLOCKING_LOOP)
    offer (self, BLOCKING_LOOP);
  if (waits_for_acknowledgements (self))
    offer (self, ACKNOWLEDGING);
  if (matters (self, hotspot->costs[STAL_COST_COPYING]))
    offer (self, COPYING);
  for (guint i = 0; i < STAL_MAX_CALLEES && matters (self, hotspot->callees[i].weight); i++)
    offer (self, find_topic (self, hotspot->callees[i].function));
  if (matters (self, hotspot->costs[STAL_COST_LIBRARY]) &&
      find_topic (self, hotspot->entries[STAL_COST_LIBRARY]) == THROWING)
    offer (self, THROWING);
  if (self->texts->len > before)
    return TRUE;
  if (first->weight > hotspot->total / 2 && is_plain_call (self, first->function))
    {
      g_autofree char *text =
          g_strdup_printf (_ ("Call %s less often, or keep its result."),
                           stal_trace_get_function (self->trace, first->function)->short_name);
      g_ptr_array_add (self->texts, stal_text_dup_printable (text));
      return TRUE;
    }
  /* What a library does inside is not the user's to change, so these count only without one. */
  for (StalCost cost = STAL_COST_ALLOCATION; cost < STAL_N_COSTS; cost++)
    if (matters (self, hotspot->costs[cost]))
      offer (self, find_topic (self, hotspot->entries[cost]));
  return self->texts->len > before;
}

static Topic
get_cost_topic (StalCost cost)
{
  static const Topic topics[STAL_N_COSTS] = {
    [STAL_COST_OWN] = COMPUTING,          [STAL_COST_LIBRARY] = COMPUTING,
    [STAL_COST_UNNAMED] = COMPUTING,      [STAL_COST_ALLOCATION] = ALLOCATING,
    [STAL_COST_LOCKING] = LOCKING,        [STAL_COST_LOCK_WAIT] = WAITING_FOR_LOCK,
    [STAL_COST_SYSCALL] = CALLING_KERNEL, [STAL_COST_IO_WAIT] = BLOCKING,
    [STAL_COST_KERNEL] = FAULTING,        [STAL_COST_COPYING] = COPYING,
    [STAL_COST_SLEEP] = SLEEPING,         [STAL_COST_READY] = STARVING,
  };

  return topics[cost];
}

static void
offer_for_costs (Fixes *self)
{
  const StalHotspot *hotspot = self->hotspot;
  StalCost largest = 0;

  for (StalCost cost = 1; cost < STAL_N_COSTS; cost++)
    largest = hotspot->costs[cost] > hotspot->costs[largest] ? cost : largest;
  /* The wait for a core after a hand-over is the price of handing over. */
  if (hotspot->class == STAL_CLASS_LOCK && largest == STAL_COST_READY)
    largest = STAL_COST_LOCKING;
  if (hotspot->class == STAL_CLASS_CACHE && offer (self, WALKING))
    offer (self, SPREADING);
  else if (hotspot->class == STAL_CLASS_ALLOCATION && largest != STAL_COST_COPYING)
    {
      if (largest != STAL_COST_KERNEL || !offer (self, FAULTING))
        offer (self, ALLOCATING);
    }
  else if (!offer (self, get_cost_topic (largest)))
    offer (self, COMPUTING);
  if (self->texts->len >= ENOUGH_FIXES)
    return;
  if (largest == STAL_COST_OWN && hotspot->kind == STAL_CULPRIT_USER)
    offer (self, INTERPRETING);
  else if (largest == STAL_COST_LOCK_WAIT)
    offer (self, LOCKING);
}

static gboolean
times_out (const Fixes *self)
{
  StalWaitKind kind = get_wait_kind (self, STAL_COST_SLEEP);

  return self->hotspot->costs[STAL_COST_SLEEP] > self->hotspot->total / 2 &&
         (kind == STAL_WAIT_CHANNEL || kind == STAL_WAIT_CONDITION);
}

static void
offer_for_pattern (Fixes *self)
{
  static const Topic topics[][2] = {
    [STAL_PATTERN_GROWTH] = { GROWING, ALLOCATING },
    [STAL_PATTERN_PEAK] = { PEAKING, SHRINKING },
    [STAL_PATTERN_LEAK] = { LEAKING, HOARDING },
    [STAL_PATTERN_IN_USE] = { HOARDING, SHRINKING },
  };

  offer (self, topics[self->hotspot->pattern][0]);
  offer (self, topics[self->hotspot->pattern][1]);
}

GStrv
stal_hotspot_dup_fixes (const StalHotspot *self, const StalHotspots *report)
{
  Fixes fixes = { self, report->trace, stal_hotspot_find_language (self, report->trace),
                  .texts = g_ptr_array_new () };
  gboolean holds =
      self->class == STAL_CLASS_LOCK && matters (&fixes, self->queued[STAL_QUEUE_LOCK]);

  if (self->pattern > STAL_PATTERN_CHURN)
    offer_for_pattern (&fixes);
  else if (self->kind == STAL_CULPRIT_COLLECTOR)
    {
      offer (&fixes, COLLECTING);
      offer (&fixes, COLLECTING_OFTEN);
    }
  else if (self->class == STAL_CLASS_LOCK && stal_hotspot_is_charged_as_holder (self, report))
    {
      offer (&fixes, HOLDING_AT_WORK);
      offer (&fixes, CROWDING);
    }
  else if (self->queued[STAL_QUEUE_SERIES] > self->total / 2)
    offer (&fixes, SERIALIZING);
  else if (holds)
    {
      offer_for_queues (&fixes);
      if (!offer_for_calls (&fixes))
        offer (&fixes, CROWDING);
    }
  else if (times_out (&fixes))
    offer (&fixes, TIMING_OUT);
  else
    {
      /* More workers help a stage that waits. One that computes should first compute less. */
      if (self->waited > self->total / 2)
        offer_for_queues (&fixes);
      if (self->class == STAL_CLASS_CACHE || !offer_for_calls (&fixes))
        offer_for_costs (&fixes);
      offer_for_queues (&fixes);
      if (self->pattern == STAL_PATTERN_CHURN)
        offer (&fixes, ALLOCATING);
    }
  g_ptr_array_add (fixes.texts, NULL);
  return (GStrv) g_ptr_array_free (fixes.texts, FALSE);
}
