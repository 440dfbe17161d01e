/* The events of a process are rows in TraceN.run/event_data_PID.oa. Their number, stacks, types and
 * symbols are in zipped typed streams in shared_data/N.run. */
#include "import/bundle/allocations.h"

#include "base/i18n.h"
#include "import/bundle/frames.h"
#include "import/bundle/typed-stream.h"
#include "model/samples/heap.h"

#define MAGIC 0x12340a0a
#define HEADER_SIZE 4096
#define MAX_NAME_LENGTH 4096
/* A real run has two archives and a file of events for each process. */
#define MAX_FILES 64

/* The layout of Instruments 8, little-endian. */
typedef struct
{
  guint32 magic;
  guint32 unknown[2];
  guint32 header_size;
  guint32 row_size;
} Header;

typedef struct
{
  guint64 time;
  guint64 address;
  guint64 references;
  gint32 change;
  gint32 size;
  guint32 event;
  guint32 thread;
  guint32 category;
  guint32 stack;
  guint32 neighbours[2];
} Row;

G_STATIC_ASSERT (sizeof (Row) == 56);

enum
{
  EVENT_ALLOCATE = 16,
  EVENT_FREE = 19,
  EVENT_MAP = 24,
};

/* The values of a PFTSymbolData. The last of these counts the pairs of address and line after it.
 */
enum
{
  SYMBOL_NAME,
  SYMBOL_SOURCE,
  SYMBOL_OWNER,
  SYMBOL_N_ADDRESSES = 4,
};

#define OWNER_PATH 1

/* An XRRawBacktrace has a pid, its depth, and then its addresses, leaf first. */
#define STACK_DEPTH 1

typedef struct
{
  const char *path;
  GBytes *bytes;
  StalTypedStream *stream;
  StalTypedValue root;
} Archive;

/* Objects that the rows name by number. */
typedef struct
{
  StalTypedStream *stream;
  StalIntMap positions; /* at the top of the stream, by id */
  StalIntMap interned;  /* what an object is in the model, by its place in the stream */
} Substitutions;

typedef struct
{
  const StalBundleRun *run;
  StalImport *import;
  STAL_ARRAY (Archive) archives;
  /* Of the process being read. */
  gint64 pid;
  StalFrames *frames;
  Substitutions stacks;
  Substitutions categories;
  StalIntMap thread_names;
} Reader;

static GPtrArray *
list_files (const StalBundle *bundle, const char *prefix, const char *suffix)
{
  GPtrArray *files = g_ptr_array_new ();

  for (guint i = 0; i < bundle->names->len; i++)
    if (g_str_has_prefix (bundle->names->pdata[i], prefix) &&
        g_str_has_suffix (bundle->names->pdata[i], suffix))
      g_ptr_array_add (files, bundle->names->pdata[i]);
  return files;
}

static GPtrArray *
list_event_files (const StalBundle *bundle, guint32 run)
{
  g_autofree char *folder = g_strdup_printf ("Trace%u.run/", run);

  return list_files (bundle, folder, ".oa");
}

gboolean
stal_bundle_has_allocations (const StalBundle *bundle, guint32 run)
{
  g_autoptr (GPtrArray) files = list_event_files (bundle, run);

  return files->len > 0;
}

/* The start of the one file in the zip @name, or NULL. */
static GBytes *
unzip (const Reader *self, const char *name, gsize wanted)
{
  StalProgress *progress = self->import->progress;
  g_autoptr (GBytes) bytes = stal_bundle_read (self->run->bundle, name, G_MAXSIZE, progress, NULL);

  if (!bytes)
    return NULL;
  g_autoptr (StalProgress) uncounted = stal_progress_new ();
  g_autoptr (StalSource) source =
      stal_source_new (g_memory_input_stream_new_from_bytes (bytes), uncounted);
  g_autoptr (StalContainer) zip = stal_container_new_from_source (source, progress, NULL);
  const GPtrArray *names = zip ? stal_container_get_names (zip) : NULL;
  return names && names->len > 0
             ? stal_container_read (zip, names->pdata[0], wanted, progress, NULL)
             : NULL;
}

static void
read_archives (Reader *self)
{
  g_autofree char *folder = g_strdup_printf ("shared_data/%u.run/", self->run->number);
  g_autoptr (GPtrArray) files = list_files (self->run->bundle, folder, ".zip");

  for (guint i = 0; i < MIN (files->len, 2 * MAX_FILES); i++)
    {
      g_autoptr (GBytes) bytes = unzip (self, files->pdata[i], G_MAXSIZE);
      gsize size = 0;
      const guint8 *data = bytes ? g_bytes_get_data (bytes, &size) : NULL;
      StalTypedStream *stream = stal_typed_stream_new (data, size, self->import->progress);
      if (stream)
        stal_array_push (&self->archives,
                         (Archive){ files->pdata[i], g_steal_pointer (&bytes), stream,
                                    stal_typed_get (stream, STAL_TYPED_TOP, 0) });
    }
}

static void
report_leaks_instrument (const Reader *self)
{
  static const char class_name[] = "XRLeaksRun";
  g_autofree char *suffix = g_strdup_printf ("/run_data/%u.run.zip", self->run->number);
  g_autoptr (GPtrArray) files = list_files (self->run->bundle, "instrument_data/", suffix);

  for (guint i = 0; i < MIN (files->len, MAX_FILES); i++)
    {
      g_autoptr (GBytes) head = unzip (self, files->pdata[i], HEADER_SIZE);
      gsize size = 0;
      const void *data = head ? g_bytes_get_data (head, &size) : NULL;
      if (size > 0 && memmem (data, size, class_name, strlen (class_name)))
        {
          stal_diagnostics_warn_harmless (
              self->import->diagnostics,
              _ ("The findings of the Leaks instrument were not read. Here, “leaked-bytes” is all "
                 "that was never freed, whether or not it can still be reached."));
          return;
        }
    }
}

/* The text of an NSString, or NULL. */
static char *
dup_text (const StalTypedStream *stream, StalTypedValue string)
{
  StalTypedValue text = stal_typed_unwrap (stream, string);

  return text.kind == STAL_TYPED_BYTES
             ? g_strndup ((const char *) text.bytes, MIN (text.number, MAX_NAME_LENGTH))
             : NULL;
}

static void
read_symbol (Reader *self, const StalTypedStream *stream, StalTypedValue data)
{
  g_autofree char *name = dup_text (stream, stal_typed_get (stream, data, SYMBOL_NAME));
  g_autofree char *source = dup_text (stream, stal_typed_get (stream, data, SYMBOL_SOURCE));
  g_autofree char *binary = dup_text (
      stream, stal_typed_get (stream, stal_typed_get (stream, data, SYMBOL_OWNER), OWNER_PATH));
  gsize count = MIN (stal_typed_get (stream, data, SYMBOL_N_ADDRESSES).number,
                     stal_typed_count (stream, data) / 2);

  for (gsize i = 0, at = SYMBOL_N_ADDRESSES + 1; name && i < count; i++, at += 2)
    stal_frames_name_address (
        self->frames, self->pid,
        (StalImageAddress){
            { binary, "" },
            stal_typed_get (stream, data, at).number,
            .symbol = { name, source, stal_typed_get (stream, data, at + 1).number } });
}

/* Each is a name and the thread's number, as in "Main Thread  0x1f". */
static void
read_thread_names (Reader *self, const StalTypedStream *stream, StalTypedValue list)
{
  for (gsize i = 0; i < stal_typed_count (stream, list); i++)
    {
      g_autofree char *name = dup_text (stream, stal_typed_get (stream, list, i));
      char *number = name ? g_strrstr (name, " 0x") : NULL;
      if (!number)
        continue;
      *number++ = '\0';
      stal_int_map_set (&self->thread_names, (guint32) g_ascii_strtoull (number, NULL, 16),
                        stal_import_intern (self->import, g_strchomp (name)));
    }
}

/* Whether an object among the values of @parent holds the text @text. */
static gboolean
has_text (const StalTypedStream *stream, StalTypedValue parent, const char *text)
{
  for (gsize i = 0; i < stal_typed_count (stream, parent); i++)
    if (stal_typed_is_text (stream, stal_typed_get (stream, parent, i), text))
      return TRUE;
  return FALSE;
}

static StalTypedValue
find_child (const StalTypedStream *stream, StalTypedValue parent, const char *class_name)
{
  for (gsize i = 0; i < stal_typed_count (stream, parent); i++)
    if (stal_typed_is (stream, stal_typed_get (stream, parent, i), class_name))
      return stal_typed_get (stream, parent, i);
  return (StalTypedValue){ 0 };
}

static void
read_symbols (Reader *self, const Archive *archive)
{
  const StalTypedStream *stream = archive->stream;
  guint64 latest = 0;

  read_thread_names (self, stream, find_child (stream, archive->root, "NSMutableArray"));
  for (gsize i = 0; i < stal_typed_count (stream, archive->root); i++)
    {
      StalTypedValue value = stal_typed_get (stream, archive->root, i);
      /* An earlier object has been read already. */
      if (stal_typed_is (stream, value, "PFTSymbolData") && value.number > latest)
        {
          latest = value.number;
          read_symbol (self, stream, value);
        }
    }
}

/* The map is a stream of its own: a count, then pairs of object and id. */
static gboolean
substitutions_init (Substitutions *self, const StalTypedStream *outer, StalTypedValue object,
                    StalProgress *progress)
{
  StalTypedValue map = stal_typed_unwrap (
      outer, stal_typed_look_up (outer, stal_typed_get (outer, object, 0), "id_map_nsdata"));

  if (map.kind == STAL_TYPED_BYTES)
    self->stream = stal_typed_stream_new (map.bytes, map.number, progress);
  for (gsize i = 2; self->stream && i < stal_typed_count (self->stream, STAL_TYPED_TOP); i += 2)
    if (stal_typed_get (self->stream, STAL_TYPED_TOP, i - 1).kind == STAL_TYPED_OBJECT)
      stal_int_map_set (&self->positions,
                        (guint32) stal_typed_get (self->stream, STAL_TYPED_TOP, i).number, i - 1);
  return self->stream != NULL;
}

static StalTypedValue
substitutions_get (const Substitutions *self, guint32 id)
{
  return stal_typed_get (self->stream, STAL_TYPED_TOP, stal_int_map_get (&self->positions, id));
}

static void
substitutions_clear (Substitutions *self)
{
  g_clear_pointer (&self->stream, stal_typed_stream_free);
  stal_int_map_clear (&self->positions);
  stal_int_map_clear (&self->interned);
  *self = (Substitutions){ 0 };
}

static void
count_fault (const Reader *self, const char *what)
{
  stal_diagnostics_count (self->import->diagnostics, what, STAL_PLACE_NONE, 0);
}

static StalBacktraceId
get_backtrace (Reader *self, guint32 id)
{
  const StalTypedStream *stream = self->stacks.stream;
  StalTypedValue stack = substitutions_get (&self->stacks, id);
  StalCode code = { stal_int_map_get (&self->stacks.interned, stack.number) };

  if (code.id == STAL_NONE)
    {
      guint64 depth = stal_typed_get (stream, stack, STACK_DEPTH).number;
      g_auto (StalNumbers) addresses = { 0 };
      for (gsize i = 0; depth < stal_typed_count (stream, stack) && i < depth; i++)
        stal_array_push (&addresses,
                         (gint64) stal_typed_get (stream, stack, STACK_DEPTH + 1 + i).number);
      if (!stal_typed_is (stream, stack, "XRRawBacktrace") ||
          !stal_frames_read_addresses (self->frames, self->pid, &addresses, &code))
        code.id = STAL_BACKTRACE_EMPTY;
      stal_int_map_set (&self->stacks.interned, stack.number, code.id);
    }
  if (code.id == STAL_BACKTRACE_EMPTY)
    count_fault (self, _ ("Allocations whose stack is missing or unreadable show as “[no stack]”"));
  return code.id;
}

static StalStringId
get_type (Reader *self, guint32 id)
{
  StalTypedValue category = substitutions_get (&self->categories, id);
  StalStringId type = stal_int_map_get (&self->categories.interned, category.number);

  if (type == STAL_NONE)
    {
      g_autofree char *name = dup_text (self->categories.stream, category);
      type = name ? stal_import_intern (self->import, name) : STAL_STRING_EMPTY;
      stal_int_map_set (&self->categories.interned, category.number, type);
    }
  return type;
}

static Row
get_row (const guint8 *rows, gsize index)
{
  Row row;

  memcpy (&row, rows + index * sizeof row, sizeof row);
  return (Row){ GUINT64_FROM_LE (row.time),
                GUINT64_FROM_LE (row.address),
                .change = GINT32_FROM_LE (row.change),
                .size = GINT32_FROM_LE (row.size),
                .event = GUINT32_FROM_LE (row.event),
                .thread = GUINT32_FROM_LE (row.thread),
                .category = GUINT32_FROM_LE (row.category),
                .stack = GUINT32_FROM_LE (row.stack) };
}

static gboolean
is_sound (const Reader *self, Row row)
{
  return row.size >= 0 && row.time <= STAL_TIME_LIMIT &&
         stal_int_map_get (&self->categories.positions, row.category) != STAL_NONE;
}

/* Rows of another layout with the same size would give sizes and ids that make no sense. */
static gboolean
has_known_layout (const Reader *self, const guint8 *rows, gsize n_rows)
{
  gsize n_allocations = 0, n_sound = 0;

  for (gsize i = 0; i < n_rows; i++)
    {
      Row row = get_row (rows, i);
      n_allocations += row.event == EVENT_ALLOCATE;
      n_sound += row.event == EVENT_ALLOCATE && is_sound (self, row) && row.size == row.change;
    }
  return n_sound > n_allocations / 2;
}

static StalThreadId
get_thread (Reader *self, StalProcessId process, guint32 number)
{
  StalThreadId thread = stal_builder_intern_thread (self->import->builder, process, number);
  StalStringId name = stal_int_map_get (&self->thread_names, number);

  if (name != STAL_NONE)
    stal_builder_set_thread_name (self->import->builder, thread, name);
  return thread;
}

static void
add_rows (Reader *self, StalProcessId process, const guint8 *rows, gsize n_rows)
{
  g_autoptr (StalHeap) heap = stal_heap_new (self->import->builder, process, FALSE);
  g_auto (StalIntMap) blocks = { 0 }; /* by address */

  for (gsize i = 0; i < n_rows && stal_progress_check_step (self->import->progress, i, NULL); i++)
    {
      Row row = get_row (rows, i);
      if (row.event == EVENT_MAP)
        {
          stal_diagnostics_count_harmless (
              self->import->diagnostics,
              _ ("Regions of virtual memory are no part of the heap, and were left out"),
              STAL_PLACE_NONE, 0);
          continue;
        }
      if (row.event == EVENT_FREE ? row.time > STAL_TIME_LIMIT
                                  : row.event != EVENT_ALLOCATE || !is_sound (self, row))
        {
          count_fault (self, _ ("Events of the Allocations instrument that are damaged or of an "
                                "unknown kind were left out"));
          continue;
        }
      stal_heap_advance (heap, (gint64) row.time);
      /* A block whose address is given out again has been freed. */
      guint32 block = stal_int_map_get (&blocks, row.address);
      gboolean is_freed = block != STAL_NONE && stal_heap_release (heap, block);
      if (row.event == EVENT_ALLOCATE)
        {
          block =
              stal_heap_add_kind (heap, (StalBlockKind){ get_thread (self, process, row.thread),
                                                         get_backtrace (self, row.stack), row.size,
                                                         get_type (self, row.category) });
          stal_int_map_set (&blocks, row.address, block);
          stal_heap_allocate (heap, block);
        }
      else if (!is_freed)
        count_fault (self, _ ("Frees of blocks whose allocation was not recorded were left out"));
    }
  stal_heap_finish (heap);
}

/* NULL, or why the events in @path cannot be read. */
static const char *
read_process (Reader *self, const char *path)
{
  StalImport *import = self->import;
  const Archive *shared = NULL;

  STAL_ARRAY_FOREACH (archive, &self->archives)
    if (has_text (archive->stream, archive->root, strrchr (path, '/') + 1))
      shared = archive;
  if (!shared)
    return _ ("Their description is missing, damaged or in an unknown format.");

  const StalTypedStream *stream = shared->stream;
  StalTypedValue descriptor =
      stal_typed_get (stream, find_child (stream, shared->root, "XREventDescriptor"), 0);
  StalTypedValue properties = stal_typed_look_up (stream, descriptor, "_props");
  StalTypedValue count =
      stal_typed_unwrap (stream, stal_typed_look_up (stream, properties, "next_event_id"));
  if (count.kind != STAL_TYPED_NUMBER ||
      !substitutions_init (&self->stacks, stream,
                           stal_typed_look_up (stream, descriptor, "_substitutions"),
                           import->progress) ||
      !substitutions_init (&self->categories, stream,
                           stal_typed_look_up (stream, properties, "category_substitutions"),
                           import->progress))
    return _ ("Their description is missing, damaged or in an unknown format.");

  g_autoptr (GBytes) bytes = stal_bundle_read (
      self->run->bundle, path, HEADER_SIZE + MIN (count.number, G_MAXUINT32) * sizeof (Row),
      import->progress, NULL);
  gsize size = 0;
  const guint8 *data = bytes ? g_bytes_get_data (bytes, &size) : NULL;
  if (size < HEADER_SIZE + sizeof (Row))
    return _ ("Their file is empty, damaged or larger than 2 GiB.");

  Header header;
  gsize n_rows = MIN ((size - HEADER_SIZE) / sizeof (Row), count.number);
  memcpy (&header, data, sizeof header);
  if (GUINT32_FROM_LE (header.magic) != MAGIC ||
      GUINT32_FROM_LE (header.header_size) != HEADER_SIZE ||
      GUINT32_FROM_LE (header.row_size) != sizeof (Row) ||
      !has_known_layout (self, data + HEADER_SIZE, n_rows))
    return _ ("They are not laid out as Instruments 8 writes them.");
  if (n_rows < count.number)
    stal_diagnostics_warn (import->diagnostics,
                           _ ("The allocations in “%s” are cut off after %s events. Blocks that "
                              "were freed later count as never freed."),
                           path, stal_format_count ((gint64) n_rows).text);

  StalTypedValue repository = find_child (stream, shared->root, "XRBacktraceRepository");
  g_autofree char *name = dup_text (stream, stal_typed_get (stream, repository, 1));
  self->pid =
      (guint32) g_ascii_strtoull (strrchr (path, '_') ? strrchr (path, '_') + 1 : "", NULL, 10);
  StalProcessId process = stal_builder_intern_process (import->builder, self->pid);
  if (name)
    stal_builder_set_process_name (import->builder, process, stal_import_intern (import, name));

  /* The repository names the archive that has the symbols of its process. */
  g_autofree char *symbols = dup_text (
      stream, stal_typed_get (stream, find_child (stream, repository, "XRSharedArchiveObject"), 0));
  STAL_ARRAY_FOREACH (archive, &self->archives)
    if (symbols && strstr (archive->path, symbols))
      read_symbols (self, archive);
  add_rows (self, process, data + HEADER_SIZE, n_rows);
  return NULL;
}

char *
stal_bundle_read_allocations (const StalBundleRun *run, StalImport *import)
{
  g_autoptr (GPtrArray) files = list_event_files (run->bundle, run->number);
  Reader self = { run, import, .frames = stal_frames_new (run, import) };
  char *first_warning = NULL;

  read_archives (&self);
  for (guint i = 0; i < MIN (files->len, MAX_FILES); i++)
    {
      const char *cause = read_process (&self, files->pdata[i]);
      substitutions_clear (&self.stacks);
      substitutions_clear (&self.categories);
      if (!cause)
        continue;
      g_autofree char *warning = g_strdup_printf (
          _ ("The allocations in “%s” were skipped. %s To see them, export the Allocations List "
             "with “xctrace export” on the Mac, and open that."),
          (const char *) files->pdata[i], cause);
      stal_diagnostics_warn (import->diagnostics, "%s", warning);
      if (!first_warning)
        first_warning = g_steal_pointer (&warning);
    }
  if (files->len > MAX_FILES)
    stal_diagnostics_warn (import->diagnostics,
                           _ ("Only the allocations of the first %d processes were read."),
                           MAX_FILES);
  if (!first_warning)
    report_leaks_instrument (&self);
  STAL_ARRAY_FOREACH (archive, &self.archives)
    {
      stal_typed_stream_free (archive->stream);
      g_bytes_unref (archive->bytes);
    }
  stal_array_clear (&self.archives);
  stal_int_map_clear (&self.thread_names);
  stal_frames_free (self.frames);
  return first_warning;
}
