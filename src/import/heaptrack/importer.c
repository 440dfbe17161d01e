/* heaptrack's interpreted output: a line for each string, address, stack, kind of block and event.
 * Numbers are hexadecimal. */
#include "base/error.h"
#include "base/i18n.h"
#include "import/functions.h"
#include "io/line-scanner.h"
#include "model/samples/heap.h"

#define NEWEST_VERSION 3
#define MAX_INLINED_FRAMES 256
#define NS_PER_MS 1000000

typedef struct
{
  guint32 first; /* in `locations`, innermost first */
  guint32 end;
} Address;

typedef struct
{
  StalImport *import;
  StalHeap *heap;
  StalProcessId process;
  StalThreadId thread;
  guint64 version;
  guint64 page_size;
  gint64 now;
  gboolean is_whole;
  gboolean is_raw;

  /* The file counts the first three from 1, with 0 for none. A damaged line keeps its number. */
  StalIds strings;
  STAL_ARRAY (Address) addresses;
  STAL_ARRAY (StalBacktrace) stacks;
  StalIds kinds; /* the heap's, or STAL_NONE */
  StalIds locations;
} Reader;

/* FALSE unless the next word is a number. */
static inline gboolean
take_number (StalTextSpan *line, guint64 *number)
{
  StalTextSpan word = stal_span_take_word (line);

  *number = 0;
  for (const char *at = word.start; at < word.end; at++)
    {
      int digit = *at >= '0' && *at <= '9' ? *at - '0' : g_ascii_xdigit_value (*at);
      if (digit < 0)
        return FALSE;
      *number = *number << 4 | digit;
    }
  return stal_span_length (word) - 1 < 16;
}

static gboolean
take_index (StalTextSpan *line, gsize length, guint64 *index)
{
  gboolean is_valid = take_number (line, index) && *index < length;

  *index = is_valid ? *index : 0;
  return is_valid;
}

static gboolean
read_string (Reader *self, StalTextSpan line)
{
  guint64 length = 0;
  gboolean is_valid = self->version < 3 || take_number (&line, &length);

  stal_array_push (&self->strings, stal_span_intern (stal_span_trim (line), self->import->strings));
  return is_valid;
}

/* After the module come a function, its file and its line, and then those that it is inlined into.
 */
static gboolean
read_address (Reader *self, StalTextSpan line)
{
  StalImport *import = self->import;
  Address entry = { self->locations.len };
  guint64 address, module = 0;
  gboolean is_valid =
      take_number (&line, &address) && take_index (&line, self->strings.len, &module);
  StalLibraryId binary =
      module ? stal_import_binary (import, self->strings.data[module]) : STAL_NONE;
  StalMappingId mapping =
      stal_builder_intern_mapping (import->builder, binary, STAL_STRING_EMPTY, 0);

  for (gboolean has_more = TRUE; has_more;)
    {
      guint64 name = 0, path = 0, number = 0;
      if (!stal_span_is_empty (stal_span_trim (line)))
        is_valid &= take_index (&line, self->strings.len, &name);
      if (!stal_span_is_empty (stal_span_trim (line)))
        is_valid &= take_index (&line, self->strings.len, &path) && take_number (&line, &number);
      has_more = is_valid && !stal_span_is_empty (stal_span_trim (line)) &&
                 self->locations.len - entry.first < MAX_INLINED_FRAMES;
      StalFunctionId function =
          self->strings.data[name] == STAL_STRING_EMPTY
              ? stal_import_address (import, address, binary)
              : stal_import_function (import, self->strings.data[name], binary, 0);
      stal_array_push (&self->locations,
                       stal_import_location (
                           import,
                           (StalLocation){ function, mapping, address, .is_inlined = has_more },
                           self->strings.data[path], number));
    }
  entry.end = self->locations.len;
  stal_array_push (&self->addresses, entry);
  return is_valid;
}

static gboolean
read_stack (Reader *self, StalTextSpan line)
{
  guint64 address, parent = 0;
  gboolean is_valid = take_index (&line, self->addresses.len, &address) &&
                      take_index (&line, self->stacks.len, &parent);
  StalBacktrace stack = self->stacks.data[parent];
  Address frames = self->addresses.data[address];

  for (guint32 at = frames.end; at > frames.first; at--)
    stack = stal_builder_add_call (self->import->builder, stack, self->locations.data[at - 1]);
  stal_array_push (&self->stacks, stack);
  return is_valid;
}

static gboolean
read_kind (Reader *self, StalTextSpan line)
{
  guint64 size, stack = 0;
  gboolean has_size = take_number (&line, &size) && size <= G_MAXINT64;
  gboolean is_valid = has_size && take_index (&line, self->stacks.len, &stack);
  StalBacktraceId backtrace = stal_backtraces_intern (
      stal_builder_get_backtraces (self->import->builder), self->stacks.data[stack]);

  stal_array_push (&self->kinds,
                   has_size
                       ? stal_heap_add_kind (
                             self->heap, (StalBlockKind){ self->thread, backtrace, (gint64) size })
                       : STAL_NONE);
  return is_valid;
}

static gboolean
read_event (Reader *self, char sign, StalTextSpan line, guint64 line_number)
{
  guint64 kind;

  if (!take_index (&line, self->kinds.len, &kind) || self->kinds.data[kind] == STAL_NONE)
    return FALSE;
  if (sign == '+')
    stal_heap_allocate (self->heap, self->kinds.data[kind]);
  else if (!stal_heap_release (self->heap, self->kinds.data[kind]))
    stal_diagnostics_count (self->import->diagnostics, _ ("Frees with no allocation were skipped"),
                            STAL_PLACE_LINE, line_number);
  return TRUE;
}

static gboolean
read_time (Reader *self, StalTextSpan line)
{
  guint64 ms;

  if (!take_number (&line, &ms) || ms > STAL_TIME_LIMIT / NS_PER_MS / 2)
    return FALSE;
  self->now = MAX (self->now, (gint64) ms * NS_PER_MS);
  stal_heap_advance (self->heap, self->now);
  return TRUE;
}

static gboolean
read_resident (Reader *self, StalTextSpan line)
{
  StalBuilder *builder = self->import->builder;
  guint64 n_pages;

  if (!take_number (&line, &n_pages))
    return FALSE;
  StalTrackId track = stal_builder_intern_track (
      builder, stal_builder_get_process_track (builder, self->process), STAL_TRACK_COUNTER,
      stal_builder_add_own_name (builder, N_ ("Resident Memory")));
  stal_builder_set_counter_unit (builder, track, STAL_UNIT_BYTES);
  if (self->page_size)
    stal_builder_add_counter_value (builder, track, self->now,
                                    (double) n_pages * (double) self->page_size);
  return TRUE;
}

static void
read_command (Reader *self, StalTextSpan line)
{
  StalImport *import = self->import;
  const char *command = stal_string_pool_get (
      import->strings, stal_span_intern (stal_span_trim (line), import->strings));
  g_autofree char *program = g_strndup (command, strcspn (command, " "));
  g_autofree char *name = g_path_get_basename (program);

  stal_builder_set_fact (import->builder, STAL_FACT_COMMAND, command);
  stal_builder_set_process_name (import->builder, self->process, stal_import_intern (import, name));
}

/* The other letters are suppressions, and what a later version may add. */
static gboolean
read_line (Reader *self, StalTextSpan line, guint64 line_number)
{
  char letter = *line.start++;

  if (line.start < line.end && !stal_is_blank (*line.start))
    return letter == '#';
  switch (letter)
    {
    case '+':
    case '-':
      return read_event (self, letter, line, line_number);
    case 's':
      return read_string (self, line);
    case 'i':
      return read_address (self, line);
    case 't':
      return read_stack (self, line);
    case 'a':
      return read_kind (self, line);
    case 'c':
      return read_time (self, line);
    case 'R':
      return read_resident (self, line);
    case 'I':
      return take_number (&line, &self->page_size);
    case 'X':
      read_command (self, line);
      return TRUE;
    case 'x':
    case 'm':
      self->is_raw = TRUE;
      return TRUE;
    case '#':
      self->is_whole |= stal_span_has_prefix (line, " strings:");
      return TRUE;
    default:
      return g_ascii_isalpha (letter);
    }
}

static gboolean
read_version (StalTextSpan line, guint64 *version)
{
  guint64 program;

  return stal_span_equals (stal_span_take_word (&line), "v") && take_number (&line, &program) &&
         program >= 0x10000 && take_number (&line, version) &&
         stal_span_is_empty (stal_span_trim (line));
}

static gboolean
sniff (const char *head, gsize length)
{
  guint64 version;

  head += strspn (head, "\r\n");
  return read_version ((StalTextSpan){ head, head + strcspn (head, "\r\n") }, &version);
}

static void
read_lines (Reader *self, StalSource *source)
{
  StalLineScanner lines = { source };

  for (StalTextSpan line; !self->is_raw && stal_line_scanner_next (&lines, &line);)
    {
      /* Where the file was cut, a number may lack digits. */
      if (stal_span_is_empty (line) || (lines.unterminated && *line.start != '#'))
        continue;
      if (*line.start == 'v' ? !read_version (line, &self->version)
                             : !read_line (self, line, lines.number))
        stal_diagnostics_count (self->import->diagnostics,
                                _ ("Lines that could not be read were skipped"), STAL_PLACE_LINE,
                                lines.number);
    }
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  StalProcessId process = stal_builder_intern_process (import->builder, STAL_NO_NUMBER);
  g_autoptr (StalHeap) heap = stal_heap_new (import->builder, process, TRUE);
  Reader self = { import, heap, process,
                  stal_builder_intern_thread (import->builder, process, STAL_NO_NUMBER) };

  stal_array_resize (&self.strings, 1);
  stal_array_resize (&self.addresses, 1);
  stal_array_resize (&self.stacks, 1);
  stal_heap_advance (heap, 0);
  read_lines (&self, source);
  stal_heap_finish (heap);
  /* The first string is the program's own file. */
  if (self.strings.len > 1)
    stal_array_push (&import->executables, self.strings.data[1]);
  stal_array_clear (&self.strings);
  stal_array_clear (&self.addresses);
  stal_array_clear (&self.stacks);
  stal_array_clear (&self.kinds);
  stal_array_clear (&self.locations);
  if (self.is_raw)
    return stal_fail (
        error, STAL_ERROR_UNSUPPORTED,
        _ ("This is a raw recording of heaptrack. Pipe it through heaptrack_interpret "
           "on the machine that made it."));
  if (self.version > NEWEST_VERSION)
    stal_diagnostics_warn (import->diagnostics,
                           _ ("This version of heaptrack’s format is newer than any that is known, "
                              "so it may be misread."));
  if (!self.is_whole)
    stal_diagnostics_warn (import->diagnostics,
                           _ ("The recording is cut off, so blocks that were freed later count as "
                              "leaked."));
  return TRUE;
}

const StalImporter stal_heaptrack_importer = {
  .name = "heaptrack",
  .title = N_ ("heaptrack recording"),
  .media_types = "application/x-heaptrack;",
  .recorder = STAL_RECORDER_PERF,
  .sniff = sniff,
  .load = load,
};
