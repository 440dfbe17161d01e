#include "import/trace-event/readers.h"

#include "base/i18n.h"
#include "import/trace-event/arguments.h"
#include "import/trace-event/owners.h"

/* A category with more names than this in one process gets one track for them all. */
#define MAX_TRACKS_OF_CATEGORY 12
/* Keeps a file that opens thousands of slices under one id from taking quadratic time. */
#define MAX_SEARCHED_OPEN 256

typedef struct
{
  guint64 key;
  StalArgumentsRef arguments;
  StalFunctionId function;
  StalStringId category;
  StalProcessId process;
  StalTrackId track; /* STAL_NONE if it is to be chosen */
  char phase;
  guint8 has_name;
  guint8 is_reporter; /* it begins one of Chromium's frames */
} Record;

/* An async slice. Its indexes are STAL_NONE where there is nothing. */
typedef struct
{
  guint32 begin; /* a record */
  guint32 end;   /* a record */
  guint32 root;
  guint32 below; /* the one that was open under the same key before this */
  guint32 step;  /* its latest */
  guint32 depth;
} Span;

struct StalEventAsync
{
  StalEventReader *reader;
  StalNumbers times;
  STAL_ARRAY (Record) records;
  STAL_ARRAY (Span) spans; /* by start */
  StalIntMap open;         /* for each key, its latest open span plus 1 */
};

StalEventAsync *
stal_event_async_new (StalEventReader *reader)
{
  StalEventAsync *self = g_new0 (StalEventAsync, 1);

  self->reader = reader;
  return self;
}

void
stal_event_async_free (StalEventAsync *self)
{
  stal_array_clear (&self->times);
  stal_array_clear (&self->records);
  stal_array_clear (&self->spans);
  stal_int_map_clear (&self->open);
  g_free (self);
}

void
stal_event_async_add (StalEventAsync *self, const StalEvent *event)
{
  StalEventReader *reader = self->reader;
  StalJsonValue name = event->members[STAL_MEMBER_NAME];
  guint64 key;

  if (!stal_event_get_key (event, reader, &key))
    return;
  /* The older kind does not nest, and its name is part of the key. */
  if (!strchr ("ben", event->phase))
    key = stal_event_hash (key, &name);
  if (event->phase == 'T' || event->phase == 'p')
    {
      StalJsonValue step = stal_json_get_member (&event->members[STAL_MEMBER_ARGS], "step");
      name = stal_json_is_text (&step) ? step : name;
    }
  gboolean is_reporter = stal_event_frames_add_reporter (reader->frames, event, self->records.len);
  stal_array_push (&self->times, event->time);
  stal_array_push (
      &self->records,
      (Record){ key, stal_event_arguments_keep (reader->arguments, event),
                stal_event_intern_name (reader, &name),
                stal_json_intern (&event->members[STAL_MEMBER_CAT], reader->import->strings),
                stal_builder_intern_process (reader->import->builder, event->pid),
                event->has_track ? event->track : STAL_NONE, event->phase, name.length > 0,
                is_reporter });
}

static const Record *
get_begin (const StalEventAsync *self, guint32 span)
{
  return &self->records.data[self->spans.data[span].begin];
}

/* The latest open span with the key of @record, and its name if @by_name. One in the same process
 * is preferred, since unrelated processes count their ids alike. */
static guint32
find_open (const StalEventAsync *self, const Record *record, gboolean by_name)
{
  guint32 top = stal_int_map_get (&self->open, record->key);
  guint32 span = top == STAL_NONE ? STAL_NONE : top - 1;
  guint32 elsewhere = STAL_NONE;

  for (int n = 0; span != STAL_NONE && n < MAX_SEARCHED_OPEN;
       span = self->spans.data[span].below, n++)
    {
      const Record *begin = get_begin (self, span);
      if (by_name && begin->function != record->function)
        continue;
      if (begin->process == record->process)
        return span;
      if (elsewhere == STAL_NONE)
        elsewhere = span;
    }
  return elsewhere;
}

static guint32
add_span (StalEventAsync *self, guint32 begin, guint32 parent)
{
  Span span = { begin, STAL_NONE, self->spans.len, STAL_NONE, STAL_NONE };

  if (parent != STAL_NONE)
    {
      span.root = self->spans.data[parent].root;
      span.depth = self->spans.data[parent].depth + 1;
    }
  stal_array_push (&self->spans, span);
  return self->spans.len - 1;
}

static void
open_span (StalEventAsync *self, guint32 index)
{
  const Record *record = &self->records.data[index];
  guint32 parent =
      record->phase == 'S' || record->is_reporter ? STAL_NONE : find_open (self, record, FALSE);
  gboolean nests = parent != STAL_NONE && get_begin (self, parent)->process == record->process;
  guint32 span = add_span (self, index, nests ? parent : STAL_NONE);
  guint32 top = stal_int_map_get (&self->open, record->key);

  if (record->phase == 'n')
    return;
  self->spans.data[span].below = top == STAL_NONE ? STAL_NONE : top - 1;
  stal_int_map_set (&self->open, record->key, span + 1);
}

static void
end_step (StalEventAsync *self, guint32 span, guint32 index)
{
  guint32 step = self->spans.data[span].step;

  if (step != STAL_NONE && self->spans.data[step].end == STAL_NONE)
    self->spans.data[step].end = index;
}

/* A "T" names the time after it, and a "p" the time before. */
static void
add_step (StalEventAsync *self, guint32 span, guint32 index)
{
  guint32 before = self->spans.data[span].step;

  end_step (self, span, index);
  guint32 step = add_span (self, index, span);
  Span *spans = self->spans.data;
  spans[span].step = step;
  if (self->records.data[index].phase == 'p')
    {
      spans[step].begin = before == STAL_NONE ? spans[span].begin : spans[before].end;
      spans[step].end = index;
      spans[step].step = step;
    }
}

static void
close_span (StalEventAsync *self, guint32 span, guint32 index)
{
  Span *spans = self->spans.data;
  guint64 key = self->records.data[index].key;
  guint32 above = stal_int_map_get (&self->open, key) - 1;

  end_step (self, span, index);
  spans[span].end = index;
  if (above == span)
    {
      stal_int_map_set (&self->open, key, spans[span].below + 1);
      return;
    }
  while (spans[above].below != span)
    above = spans[above].below;
  spans[above].below = spans[span].below;
}

static void
pair_records (StalEventAsync *self)
{
  g_autofree guint32 *order = stal_event_sort_order (self->reader, &self->times);

  for (gsize i = 0; i < self->records.len && stal_event_may_go_on (self->reader, i); i++)
    {
      const Record *record = &self->records.data[order[i]];
      if (strchr ("bnS", record->phase))
        {
          open_span (self, order[i]);
          continue;
        }
      guint32 span = find_open (self, record, record->phase == 'e' && record->has_name);
      if (span == STAL_NONE)
        stal_diagnostics_count_harmless (
            self->reader->import->diagnostics,
            _ ("Async ends and steps whose slice never began were skipped"), STAL_PLACE_NONE, 0);
      else if (record->phase == 'e' || record->phase == 'F')
        close_span (self, span, order[i]);
      else
        add_step (self, span, order[i]);
    }
  stal_int_map_clear (&self->open);
}

/* How many names the roots have, for each process and category. */
static void
count_names (const StalEventAsync *self, StalIntMap *counts)
{
  g_auto (StalIntMap) seen = { 0 };

  STAL_ARRAY_FOREACH (span, &self->spans)
    {
      const Record *root = get_begin (self, span->root);
      guint64 group = stal_pair (root->process, root->category);
      guint64 name = stal_hash_mix (group, root->function);
      if (stal_int_map_get (&seen, name) != STAL_NONE)
        continue;
      guint32 count = stal_int_map_get (counts, group);
      stal_int_map_set (&seen, name, TRUE);
      stal_int_map_set (counts, group, count == STAL_NONE ? 1 : count + 1);
    }
}

static StalTrackId
choose_track (const StalEventAsync *self, const Record *root, const StalIntMap *name_counts)
{
  StalImport *import = self->reader->import;
  const StalTrace *trace = stal_builder_peek (import->builder);
  StalStringId name = root->category;

  if (root->track != STAL_NONE)
    return root->track;
  if (stal_int_map_get (name_counts, stal_pair (root->process, root->category)) <=
      MAX_TRACKS_OF_CATEGORY)
    name = stal_import_intern (import, stal_trace_get_function (trace, root->function)->name);
  else if (name == STAL_STRING_EMPTY)
    name = stal_builder_add_own_name (import->builder, N_ ("Async slices"));
  return stal_event_owners_get_track (
      self->reader->owners, trace->processes.data[root->process].pid, STAL_TRACK_EVENTS, name);
}

static void
emit_span (const StalEventAsync *self, guint32 index, StalTrackId track)
{
  StalBuilder *builder = self->reader->import->builder;
  const Span *span = &self->spans.data[index];
  /* A span whose `step` is itself comes from a "p", which is described by the event that ends it.
   */
  const Record *record = &self->records.data[span->step == index ? span->end : span->begin];
  StalSlice slice = { .start = self->times.data[span->begin],
                      .function = record->function,
                      .unfinished = span->end == STAL_NONE,
                      .has_depth = TRUE,
                      .depth = span->depth,
                      .arguments = record->arguments };

  if (record->phase == 'n')
    {
      stal_builder_add_instant (builder, track, slice.start, slice.function, slice.arguments);
      return;
    }
  if (!slice.unfinished)
    slice.end = self->times.data[span->end];
  if (!slice.unfinished && (record->phase == 'b' || record->phase == 'S'))
    slice.end_arguments = self->records.data[span->end].arguments;
  if (get_begin (self, span->root)->is_reporter)
    stal_event_frames_add_slice (self->reader->frames, &slice);
  else
    stal_builder_add_slice (builder, track, &slice);
}

void
stal_event_async_finish (StalEventAsync *self)
{
  g_auto (StalIntMap) name_counts = { 0 };
  g_auto (StalNumbers) roots = { 0 };
  StalTrackId track = STAL_NONE;

  pair_records (self);
  count_names (self, &name_counts);
  STAL_ARRAY_FOREACH (span, &self->spans)
    stal_array_push (&roots, span->root);
  g_autofree guint32 *order = stal_event_sort_order (self->reader, &roots);
  stal_array_clear (&roots);
  for (gsize i = 0; i < self->spans.len && stal_event_may_go_on (self->reader, i); i++)
    {
      const Span *span = &self->spans.data[order[i]];
      const Record *begin = get_begin (self, order[i]);
      if (span->depth == 0)
        track = begin->is_reporter
                    ? stal_event_frames_enter_reporter (self->reader->frames, span->begin)
                    : choose_track (self, begin, &name_counts);
      emit_span (self, order[i], track);
    }
}
