#include "import/trace-event/importer.h"

#include "base/error.h"
#include "base/i18n.h"
#include "import/trace-event/arguments.h"
#include "import/trace-event/async.h"
#include "import/trace-event/flows.h"
#include "import/trace-event/frames.h"
#include "import/trace-event/node-tasks.h"
#include "import/trace-event/owners.h"
#include "import/trace-event/phases.h"
#include "import/trace-event/profiles.h"
#include "import/trace-event/samples.h"
#include "import/trace-event/vsyncs.h"

#define SPACE " \t\r\n"

typedef struct
{
  StalEventReader *reader;
  StalSource *source;
  StalJsonScanner scanner;
  gboolean is_trace;
  gboolean is_left_open; /* a bare array that stops between two events, as the format allows */
} Document;

static gboolean
sniff (const char *head, gsize length)
{
  const char *first = head + strspn (head, SPACE);

  if (*first != '{' && *first != '[')
    return FALSE;
  const char *second = first + 1 + strspn (first + 1, SPACE);
  if (second == head + length)
    return TRUE;
  if (*first == '{')
    return *second == '"' || *second == '}';
  /* Text formats start with "[unknown]" or "[003]". */
  return *second && (strchr ("{[]\"", *second) || second[strspn (second, "-.0123456789")] == ',');
}

/* FALSE if reading stopped inside an event. */
static gboolean
read_events (Document *self)
{
  StalEvent event;

  while (stal_json_next_element (&self->scanner))
    {
      if (!stal_event_scan (&event, &self->scanner))
        return FALSE;
      event.offset = stal_source_get_offset (self->source, event.whole.text);
      self->is_trace |= stal_event_dispatch (&event, self->reader);
    }
  return TRUE;
}

static void
read_object (Document *self)
{
  StalJsonScanner *scanner = &self->scanner;
  StalJsonValue key, value;

  while (stal_json_next_member (scanner, &key))
    {
      /* The key is gone once the scanner moves on. */
      gboolean is_events = stal_json_equals (&key, "traceEvents");
      gboolean is_samples = stal_json_equals (&key, "samples");
      gboolean is_frames = stal_json_equals (&key, "stackFrames");
      gboolean is_system = stal_json_equals (&key, "systemTraceEvents");

      if (is_events && stal_json_enter (scanner, STAL_JSON_ARRAY))
        {
          self->is_trace = TRUE;
          read_events (self);
        }
      else if (is_samples && stal_json_enter (scanner, STAL_JSON_ARRAY))
        self->is_trace |= stal_event_samples_read (self->reader->samples, scanner);
      else if (is_frames && stal_json_enter (scanner, STAL_JSON_OBJECT))
        stal_event_samples_read_frames (self->reader->samples, scanner);
      else if (stal_json_read (scanner, &value) && is_system && value.length > strlen ("[]"))
        stal_diagnostics_warn (self->reader->import->diagnostics,
                               _ ("The system trace in “systemTraceEvents” is not read."));
    }
}

static StalFigure
format_place (const Document *self)
{
  return stal_format_count ((gint64) stal_source_get_offset (self->source, self->scanner.at));
}

static void
report_damage (Document *self)
{
  StalDiagnostics *diagnostics = self->reader->import->diagnostics;
  StalJsonStatus status = self->scanner.status;

  if (status == STAL_JSON_OK && !stal_json_is_at_end (&self->scanner))
    stal_diagnostics_warn (diagnostics,
                           _ ("The text after the end of the JSON, from byte %s, was not read."),
                           format_place (self).text);
  else if (status == STAL_JSON_CUT_OFF && !self->is_left_open)
    stal_diagnostics_warn (
        diagnostics,
        _ ("The JSON is cut off at byte %s. Only the complete events before that were read."),
        format_place (self).text);
  else if (status == STAL_JSON_MALFORMED)
    stal_diagnostics_warn (diagnostics,
                           _ ("The JSON is malformed or nested too deeply at byte %s. Only the "
                              "events before that were read."),
                           format_place (self).text);
}

static gboolean
read_document (StalEventReader *reader, StalSource *source, GError **error)
{
  Document self = { reader, source, stal_json_scan_source (source) };

  if (stal_json_enter (&self.scanner, STAL_JSON_ARRAY))
    self.is_left_open = read_events (&self);
  else if (stal_json_enter (&self.scanner, STAL_JSON_OBJECT))
    read_object (&self);

  StalJsonStatus status = self.scanner.status;
  /* A fault of the source explains the damage, and the caller reports it. */
  if (status == STAL_JSON_CUT_OFF && stal_source_get_error (source))
    return TRUE;
  if (self.is_trace)
    report_damage (&self);
  else if (status != STAL_JSON_OK)
    g_set_error (
        error, STAL_ERROR, STAL_ERROR_DAMAGED,
        status == STAL_JSON_CUT_OFF
            ? _ ("The JSON is cut off at byte %s, before any trace event. Copy or record it again.")
            : _ ("The JSON is malformed or nested too deeply at byte %s, before any trace event."),
        format_place (&self).text);
  else
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNKNOWN_FORMAT,
                 _ ("The file is JSON, but not a trace. Trace Event JSON is an array of events "
                    "that have a “ph”, or an object with such an array in “traceEvents”."));
  return self.is_trace;
}

static gboolean
load (StalImport *import, StalSource *source, GError **error)
{
  StalEventReader reader = { .import = import,
                             .scratch = g_string_new (NULL),
                             .global_track_name = _ ("Global events"),
                             .process_track_name = _ ("Process events"),
                             .arguments = stal_event_arguments_new (import, source),
                             .owners = stal_event_owners_new (import) };

  reader.async = stal_event_async_new (&reader);
  reader.flows = stal_event_flows_new (&reader);
  reader.frames = stal_event_frames_new (&reader);
  reader.profiles = stal_event_profiles_new (&reader);
  reader.samples = stal_event_samples_new (&reader);
  reader.vsyncs = stal_event_vsyncs_new ();
  reader.tasks = stal_node_tasks_new (&reader);

  gboolean loaded =
      read_document (&reader, source, error) && stal_progress_check (import->progress, error);
  if (loaded)
    {
      stal_event_async_finish (reader.async);
      stal_event_frames_finish (reader.frames);
      stal_event_flows_finish (reader.flows);
      stal_event_profiles_finish (reader.profiles);
      stal_event_samples_finish (reader.samples);
      stal_node_tasks_finish (reader.tasks);
      stal_event_owners_finish (reader.owners);
      stal_event_arguments_finish (reader.arguments, import->diagnostics);
    }
  stal_event_async_free (reader.async);
  stal_event_flows_free (reader.flows);
  stal_event_frames_free (reader.frames);
  stal_event_profiles_free (reader.profiles);
  stal_event_samples_free (reader.samples);
  stal_event_vsyncs_free (reader.vsyncs);
  stal_node_tasks_free (reader.tasks);
  stal_event_owners_free (reader.owners);
  stal_array_clear (&reader.functions);
  g_string_free (reader.scratch, TRUE);
  return loaded;
}

const StalImporter stal_trace_event_importer = { .name = "trace-event",
                                                 .sniff = sniff,
                                                 .load = load };
