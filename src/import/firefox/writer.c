/* The file is in version 49 of the processed format, in which each thread has its own tables.
 * Every string goes through append_string(), so that none keeps a home folder. */
#include "import/firefox/writer.h"

#include "base/error.h"
#include "base/i18n.h"
#include "base/paths.h"

#include <json.h>

#define NS_PER_MS 1e6
#define FLUSH_SIZE 65536

/* Where a path starts. Further in, "home" and "root" are ordinary names, as in "app/home/view". */
#define PATH_START "(?<![\\w~-])(?<!(?<!\\.)\\.)"
#define HOME_MOUNTS "(?:/var|/usr|/export|/mnt/[a-z]|/System/Volumes/Data|/proc/\\w+/root|/@fs)?"
#define NAME_END "(?![\\w.-])"

typedef struct
{
  const StalTrace *trace;
  const StalMeasure *measure;
  GRegex *homes;
  const char **files; /* the source file of each function; NULL if it has no lines */
  StalIntMap library_rows;
  StalIds libraries;
  GString *text; /* what is not compressed yet */
  GOutputStream *out;
  GError *error;
} Writer;

typedef struct
{
  guint32 function; /* a row */
  guint32 line;     /* or STAL_NONE */
  guint32 inline_depth;
  guint32 category;
} Frame;

typedef struct
{
  guint32 prefix; /* or STAL_NONE */
  guint32 frame;
  guint32 category;
} Stack;

typedef struct
{
  guint32 name;
  guint32 resource; /* this and the rest may be STAL_NONE */
  guint32 file;
  guint32 line;
} Function;

typedef struct
{
  guint32 name;
  guint32 library;
} Resource;

/* The tables of one thread. */
typedef struct
{
  StalTexts strings;
  STAL_ARRAY (Resource) resources;
  STAL_ARRAY (Function) functions;
  STAL_ARRAY (Frame) frames;
  STAL_ARRAY (Stack) stacks;
  StalIntMap string_rows, resource_rows, function_rows, frame_rows, stack_rows;
  /* A key of three numbers is made by numbering the pairs of the first two. */
  StalIntMap pairs;
  StalIntMap backtrace_rows;
  STAL_ARRAY (StalBacktrace) pending;
} Tables;

static void
tables_clear (Tables *self)
{
  stal_array_clear (&self->strings);
  stal_array_clear (&self->resources);
  stal_array_clear (&self->functions);
  stal_array_clear (&self->frames);
  stal_array_clear (&self->stacks);
  stal_array_clear (&self->pending);
  stal_int_map_clear (&self->string_rows);
  stal_int_map_clear (&self->resource_rows);
  stal_int_map_clear (&self->function_rows);
  stal_int_map_clear (&self->frame_rows);
  stal_int_map_clear (&self->stack_rows);
  stal_int_map_clear (&self->pairs);
  stal_int_map_clear (&self->backtrace_rows);
}

/* Filling the tables */

/* The row of @key. A new key gets the next row, which the caller is to add. */
static guint32
find_row (StalIntMap *rows, guint64 key)
{
  guint32 row = stal_int_map_get (rows, key);

  if (row == STAL_NONE)
    {
      row = rows->len;
      stal_int_map_set (rows, key, row);
    }
  return row;
}

static guint64
make_key (Tables *tables, guint32 a, guint32 b, guint32 c)
{
  return stal_pair (find_row (&tables->pairs, stal_pair (a, b)), c);
}

/* The trace's strings are interned, so their addresses tell them apart. */
static guint32
add_string (Tables *tables, const char *text)
{
  guint32 row = find_row (&tables->string_rows, GPOINTER_TO_SIZE (text));

  if (row == tables->strings.len)
    stal_array_push (&tables->strings, text);
  return row;
}

static guint32
add_resource (Writer *self, Tables *tables, StalLibraryId id)
{
  guint32 library = find_row (&self->library_rows, id);
  guint32 row = find_row (&tables->resource_rows, id);

  if (library == self->libraries.len)
    stal_array_push (&self->libraries, id);
  if (row == tables->resources.len)
    stal_array_push (
        &tables->resources,
        (Resource){ add_string (tables, self->trace->libraries.data[id].name), library });
  return row;
}

static guint32
add_function (Writer *self, Tables *tables, StalFunctionId id)
{
  guint32 row = find_row (&tables->function_rows, id);

  if (row < tables->functions.len)
    return row;
  const StalFunction *function = stal_trace_get_function (self->trace, id);
  const char *file = self->files[id] ? self->files[id] : function->source_path;
  Function added = { add_string (tables, function->name), STAL_NONE, STAL_NONE, STAL_NONE };

  if (function->binary != STAL_NONE)
    added.resource = add_resource (self, tables, function->binary);
  if (*file)
    added.file = add_string (tables, file);
  if (function->start_line && g_str_equal (file, function->source_path))
    added.line = function->start_line;
  stal_array_push (&tables->functions, added);
  return row;
}

/* The stack of the innermost frame of @backtrace, called from the stack @prefix. */
static guint32
add_call (Writer *self, Tables *tables, guint32 prefix, StalBacktrace backtrace)
{
  const StalTrace *trace = self->trace;
  const StalLocation *location = &trace->locations.data[backtrace.location];
  StalFunctionId id = trace->stacks.nodes.data[backtrace.stack].function;
  Frame frame = { add_function (self, tables, id), STAL_NONE, 0,
                  trace->functions.data[id].category };

  if (location->line != STAL_NONE &&
      g_strcmp0 (trace->lines.data[location->line].path, self->files[id]) == 0)
    frame.line = trace->lines.data[location->line].number;
  if (location->is_inlined)
    frame.inline_depth =
        prefix == STAL_NONE
            ? 1
            : tables->frames.data[tables->stacks.data[prefix].frame].inline_depth + 1;
  guint32 frame_row = find_row (&tables->frame_rows,
                                make_key (tables, frame.line, frame.inline_depth, frame.function));
  if (frame_row == tables->frames.len)
    stal_array_push (&tables->frames, frame);
  guint32 row = find_row (&tables->stack_rows, stal_pair (prefix, frame_row));
  if (row == tables->stacks.len)
    stal_array_push (&tables->stacks, (Stack){ prefix, frame_row, frame.category });
  return row;
}

static guint64
make_backtrace_key (Tables *tables, StalBacktrace backtrace)
{
  return make_key (tables, backtrace.location, backtrace.detour, backtrace.stack);
}

static guint32
add_sample (Writer *self, Tables *tables, const StalSamples *samples, gsize index)
{
  const StalTrace *trace = self->trace;
  StalBacktrace frame = stal_trace_get_sample_backtrace (trace, samples, index);
  gboolean has_locations =
      samples->backtrace.len > 0 && samples->backtrace.data[index] != STAL_BACKTRACE_EMPTY;
  guint32 row = STAL_NONE;

  /* This keeps a stack without locations apart from one whose callers were at their usual sites. */
  if (!has_locations)
    frame.detour = STAL_NONE;
  while (frame.stack != STAL_STACK_ROOT)
    {
      row = stal_int_map_get (&tables->backtrace_rows, make_backtrace_key (tables, frame));
      if (row != STAL_NONE)
        break;
      stal_array_push (&tables->pending, frame);
      if (has_locations)
        frame = stal_backtraces_get_caller (&trace->backtraces, &trace->stacks, frame);
      else
        frame.stack = trace->stacks.nodes.data[frame.stack].parent;
    }
  while (tables->pending.len > 0)
    {
      frame = tables->pending.data[--tables->pending.len];
      row = add_call (self, tables, row, frame);
      stal_int_map_set (&tables->backtrace_rows, make_backtrace_key (tables, frame), row);
    }
  return row;
}

/* The format gives a function one file. That is its own if any of its lines are there. */
static const char **
find_files (const StalTrace *trace)
{
  const char **files = g_new0 (const char *, trace->functions.len + 1);

  STAL_ARRAY_FOREACH (location, &trace->locations)
    if (location->line != STAL_NONE)
      {
        const char *path = trace->lines.data[location->line].path;
        if (!files[location->function] ||
            g_str_equal (path, trace->functions.data[location->function].source_path))
          files[location->function] = path;
      }
  return files;
}

/* JSON */

static GRegex *
compile_homes (void)
{
  g_autofree char *folder = g_canonicalize_filename (g_get_home_dir (), "/");
  g_autofree char *valid = g_utf8_make_valid (folder, -1);
  g_autofree char *own = g_regex_escape_string (folder[1] ? valid : "/root", -1);
  /* A folder of several names is the user's wherever in a path it is. */
  g_autofree char *pattern =
      g_strconcat (strchr (own + 1, '/') ? "" : PATH_START, own, NAME_END,
                   "|" PATH_START HOME_MOUNTS "(?:/(?:home|Users)/[\\w.@+$-]+|/root" NAME_END ")"
                   "|\\b[A-Za-z]:[\\\\/]+Users[\\\\/]+[^\\\\/]+",
                   NULL);

  return g_regex_new (pattern, 0, 0, NULL);
}

static void
flush (Writer *self)
{
  if (!self->error)
    g_output_stream_write_all (self->out, self->text->str, self->text->len, NULL, NULL,
                               &self->error);
  g_string_truncate (self->text, 0);
}

static void
append (Writer *self, const char *json)
{
  g_string_append (self->text, json);
  if (self->text->len >= FLUSH_SIZE)
    flush (self);
}

static void
append_string (Writer *self, const char *before, const char *text)
{
  g_autofree char *shortened = g_regex_replace_literal (self->homes, text, -1, 0, "~", 0, NULL);
  json_object *string = json_object_new_string (shortened ? shortened : "");

  append (self, before);
  append (self, json_object_to_json_string_ext (string, JSON_C_TO_STRING_NOSLASHESCAPE));
  json_object_put (string);
}

static void
append_number (Writer *self, const char *before, double number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  append (self, before);
  append (self, g_ascii_formatd (text, sizeof text, "%.16g", number));
}

static void
begin_table (Writer *self, const char *name, gsize length)
{
  g_string_append_printf (self->text, ",\"%s\":{\"length\":%zu", name, length);
}

/* The values are @stride bytes apart. @none stands for STAL_NONE, and for all if @first is NULL. */
static void
append_column (Writer *self, const char *name, const guint32 *first, gsize stride, gsize length,
               const char *none)
{
  g_string_append_printf (self->text, ",\"%s\":[", name);
  for (gsize i = 0; i < length; i++)
    {
      guint32 value = first ? first[i * stride / sizeof *first] : STAL_NONE;
      char text[16];
      g_snprintf (text, sizeof text, "%u", value);
      append (self, i ? "," : "");
      append (self, value == STAL_NONE ? none : text);
    }
  append (self, "]");
}

#define APPEND_FIELD(self, name, rows, field, none)                                                \
  append_column (self, name, (rows).data ? &(rows).data->field : NULL, sizeof *(rows).data,        \
                 (rows).len, none)
#define APPEND_CONSTANT(self, name, rows, json)                                                    \
  append_column (self, name, NULL, 0, (rows).len, json)

static void
append_tables (Writer *self, const Tables *tables)
{
  begin_table (self, "stackTable", tables->stacks.len);
  APPEND_FIELD (self, "prefix", tables->stacks, prefix, "null");
  APPEND_FIELD (self, "frame", tables->stacks, frame, "null");
  APPEND_FIELD (self, "category", tables->stacks, category, "null");
  APPEND_CONSTANT (self, "subcategory", tables->stacks, "0");
  append (self, "}");

  begin_table (self, "frameTable", tables->frames.len);
  APPEND_FIELD (self, "func", tables->frames, function, "null");
  APPEND_FIELD (self, "line", tables->frames, line, "null");
  APPEND_FIELD (self, "inlineDepth", tables->frames, inline_depth, "0");
  APPEND_FIELD (self, "category", tables->frames, category, "null");
  APPEND_CONSTANT (self, "subcategory", tables->frames, "0");
  APPEND_CONSTANT (self, "address", tables->frames, "-1");
  APPEND_CONSTANT (self, "nativeSymbol", tables->frames, "null");
  APPEND_CONSTANT (self, "innerWindowID", tables->frames, "null");
  APPEND_CONSTANT (self, "implementation", tables->frames, "null");
  APPEND_CONSTANT (self, "column", tables->frames, "null");
  append (self, "}");

  begin_table (self, "funcTable", tables->functions.len);
  APPEND_FIELD (self, "name", tables->functions, name, "null");
  APPEND_FIELD (self, "resource", tables->functions, resource, "-1");
  APPEND_FIELD (self, "fileName", tables->functions, file, "null");
  APPEND_FIELD (self, "lineNumber", tables->functions, line, "null");
  APPEND_CONSTANT (self, "columnNumber", tables->functions, "null");
  APPEND_CONSTANT (self, "isJS", tables->functions, "false");
  APPEND_CONSTANT (self, "relevantForJS", tables->functions, "false");
  append (self, "}");

  begin_table (self, "resourceTable", tables->resources.len);
  APPEND_FIELD (self, "name", tables->resources, name, "null");
  APPEND_FIELD (self, "lib", tables->resources, library, "null");
  APPEND_CONSTANT (self, "host", tables->resources, "null");
  APPEND_CONSTANT (self, "type", tables->resources, "1");

  append (self, "},\"stringArray\":[");
  for (gsize i = 0; i < tables->strings.len; i++)
    append_string (self, i ? "," : "", tables->strings.data[i]);
  append (self, "]");
}

/* What a stored weight is divided by. The format has times in milliseconds. */
static double
get_divisor (const StalMeasure *measure)
{
  return (double) measure->scale * (measure->unit == STAL_UNIT_NANOSECONDS ? NS_PER_MS : 1);
}

static void
append_samples (Writer *self, Tables *tables, const StalSamples *samples)
{
  g_auto (StalIds) rows = { 0 };

  for (gsize i = 0; i < samples->stack.len; i++)
    stal_array_push (&rows, add_sample (self, tables, samples, i));
  begin_table (self, "samples", rows.len);
  append_string (self, ",\"weightType\":",
                 self->measure->unit == STAL_UNIT_NANOSECONDS ? "tracing-ms"
                 : self->measure->unit == STAL_UNIT_BYTES     ? "bytes"
                                                              : "samples");
  append_column (self, "stack", rows.data, sizeof *rows.data, rows.len, "null");
  /* The format needs times, so samples without them are a millisecond apart. */
  append (self, ",\"time\":[");
  for (gsize i = 0; i < rows.len; i++)
    append_number (self, i ? "," : "",
                   samples->time.len ? (double) samples->time.data[i] / NS_PER_MS : (double) i);
  append (self, "],\"weight\":[");
  for (gsize i = 0; i < rows.len; i++)
    append_number (self, i ? "," : "",
                   (double) samples->weight.data[i] / get_divisor (self->measure));
  /* The Firefox Profiler ranks and draws threads by this column. */
  if (self->measure->meaning == STAL_MEANS_CPU_TIME &&
      self->measure->unit == STAL_UNIT_NANOSECONDS && samples->time.len > 0)
    {
      append (self, "],\"threadCPUDelta\":[");
      for (gsize i = 0; i < rows.len; i++)
        append_number (self, i ? "," : "",
                       (double) samples->weight.data[i] / (double) self->measure->scale);
    }
  append (self, "]}");
}

/* A pid or tid is text. Where the trace has none, @id keeps its owner apart from others. */
static void
append_id (Writer *self, const char *name, gint64 number, guint32 id)
{
  if (number == STAL_NO_NUMBER)
    g_string_append_printf (self->text, ",\"%s\":\"unknown-%u\"", name, id + 1);
  else
    g_string_append_printf (self->text, ",\"%s\":\"%" G_GINT64_FORMAT "\"", name, number);
}

static void
append_thread (Writer *self, const StalSamples *samples)
{
  StalThread thread = { STAL_NO_NUMBER, "[no thread]", .process = STAL_NONE };
  StalProcess process = { STAL_NO_NUMBER, "" };
  Tables tables = { 0 };

  if (samples->thread != STAL_NONE)
    {
      thread = self->trace->threads.data[samples->thread];
      process = self->trace->processes.data[thread.process];
      if (!*thread.name && thread.track != STAL_NONE)
        thread.name = self->trace->tracks.data[thread.track].name;
    }
  append_string (self, "{\"name\":", thread.name);
  append_string (self, ",\"processName\":", process.name);
  append_id (self, "pid", process.pid, thread.process);
  append_id (self, "tid", thread.tid, samples->thread);
  append (self, ",\"isMainThread\":");
  append (self, thread.tid == process.pid && thread.tid != STAL_NO_NUMBER ? "true" : "false");
  append (self, ",\"processType\":\"default\",\"processStartupTime\":0,"
                "\"processShutdownTime\":null,\"registerTime\":0,\"unregisterTime\":null,"
                "\"pausedRanges\":[],\"markers\":{\"length\":0,\"category\":[],\"data\":[],"
                "\"endTime\":[],\"name\":[],\"phase\":[],\"startTime\":[]},"
                "\"nativeSymbols\":{\"length\":0,\"address\":[],\"functionSize\":[],"
                "\"libIndex\":[],\"name\":[]}");
  append_samples (self, &tables, samples);
  append_tables (self, &tables);
  append (self, "}");
  tables_clear (&tables);
}

const char *
stal_firefox_get_meaning_name (StalMeaning meaning)
{
  switch (meaning)
    {
    case STAL_MEANS_CPU_TIME:
      return "cpu-time";
    case STAL_MEANS_CYCLES:
      return "cycles";
    case STAL_MEANS_PRESENCE:
      return "presence";
    case STAL_MEANS_ALLOCATED:
      return "allocated";
    default:
      return "";
    }
}

static void
append_meta (Writer *self, gboolean has_time)
{
  /* The Firefox Profiler takes the grey category for its default, and needs one. */
  static const char *const colors[STAL_N_CATEGORIES] = { "blue", "green", "grey", "purple" };
  const StalMeasure *measure = self->measure;
  gboolean has_period = has_time && measure->unit == STAL_UNIT_NANOSECONDS &&
                        !stal_measure_is_exact (measure) && measure->total > 0 &&
                        measure->n_samples > 0;

  append (self,
          "{\"meta\":{\"preprocessedProfileVersion\":49,\"version\":24,"
          "\"product\":\"Stalactite\",\"processType\":0,\"startTime\":0,"
          "\"symbolicated\":true,\"markerSchema\":[],\"usesOnlyOneStackType\":true,"
          "\"doesNotUseFrameImplementation\":true,\"sourceCodeIsNotOnSearchfox\":true,"
          "\"sampleUnits\":{\"time\":\"ms\",\"eventDelay\":\"ms\",\"threadCPUDelta\":\"ns\"}");
  append_number (self, ",\"interval\":",
                 has_period
                     ? (double) measure->total / (double) measure->n_samples / get_divisor (measure)
                     : 1);
  append_string (self, ",\"stalactite\":{\"measure\":", measure->name);
  append_string (self, ",\"unit\":", stal_unit_get_name (measure->unit));
  /* Sums of calls are no samples to judge hotspots by. */
  append_string (self, ",\"meaning\":",
                 measure->source == STAL_SOURCE_SAMPLES
                     ? stal_firefox_get_meaning_name (measure->meaning)
                     : "");
  append (self, has_time ? ",\"hasTime\":true}" : ",\"hasTime\":false}");
  append (self, ",\"categories\":[");
  for (StalCategory category = 0; category < STAL_N_CATEGORIES; category++)
    {
      append_string (self,
                     category ? ",{\"name\":" : "{\"name\":", stal_category_get_name (category));
      append_string (self, ",\"color\":", colors[category]);
      append (self, ",\"subcategories\":[\"Other\"]}");
    }
  append (self, "]}");
}

static void
append_libraries (Writer *self)
{
  append (self, ",\"libs\":[");
  for (gsize i = 0; i < self->libraries.len; i++)
    {
      const StalLibrary *library = &self->trace->libraries.data[self->libraries.data[i]];
      append_string (self, i ? ",{\"name\":" : "{\"name\":", library->name);
      append_string (self, ",\"debugName\":", library->name);
      append_string (self, ",\"path\":", library->path);
      append_string (self, ",\"debugPath\":", library->path);
      append (self, ",\"breakpadId\":\"\",\"codeId\":null,\"arch\":null}");
    }
  append (self, "]");
}

gboolean
stal_firefox_save (const StalTrace *trace, StalMeasureId measure, const StalSampleSeries *series,
                   const char *path, GError **error)
{
  if (series->len == 0)
    return stal_fail (error, STAL_ERROR_EMPTY,
                      _ ("No samples are selected. Choose another range, track or measure."));
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autoptr (GOutputStream) memory = g_memory_output_stream_new_resizable ();
  g_autoptr (GOutputStream) out = g_converter_output_stream_new (memory, G_CONVERTER (gzip));
  g_autoptr (GRegex) homes = compile_homes ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree const char **files = find_files (trace);
  Writer self = { trace, &trace->measures.data[measure], homes, files, .text = text, .out = out };

  append_meta (&self, series->data[0].time.len > 0);
  append (&self, ",\"threads\":[");
  for (gsize i = 0; i < series->len; i++)
    {
      append (&self, i ? "," : "");
      append_thread (&self, &series->data[i]);
    }
  append (&self, "]");
  append_libraries (&self);
  append (&self, ",\"pages\":[],\"counters\":[]}\n");
  flush (&self);
  stal_int_map_clear (&self.library_rows);
  stal_array_clear (&self.libraries);
  if (self.error)
    {
      g_propagate_error (error, self.error);
      return FALSE;
    }
  return g_output_stream_close (out, NULL, error) &&
         stal_save_file (path, g_memory_output_stream_get_data (G_MEMORY_OUTPUT_STREAM (memory)),
                         g_memory_output_stream_get_data_size (G_MEMORY_OUTPUT_STREAM (memory)),
                         error);
}

char *
stal_firefox_describe (const StalTrace *trace, StalMeasureId measure)
{
  const StalMeasure *chosen = &trace->measures.data[measure];
  g_autofree char *held = g_strdup_printf (
      chosen->source == STAL_SOURCE_SAMPLES
          ? _ ("The file holds the samples of “%s”, with their functions, libraries, source "
               "lines, threads and times.")
          : _ ("The file holds the sum of “%s” for each stack, without threads or times."),
      chosen->name);

  return g_strjoin (" ", held,
                    _ ("It leaves out other measures, intervals, counters, tasks, the call tree’s "
                       "operations, stack memory, the environment and the command line. Home "
                       "folders become “~”."),
                    NULL);
}
