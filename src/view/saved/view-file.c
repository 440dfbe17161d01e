#include "view/saved/view-file.h"

#include "analysis/tasks/critical-path.h"
#include "base/error.h"
#include "base/i18n.h"
#include "base/paths.h"
#include "base/plain-text.h"
#include "model/trace.h"
#include "view/saved/members.h"
#include "view/track-layout.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>

/* How a saved view refers to tracks, processes and tasks: by the numbers that the recording gave
 * them, and by name where there is no number or another recording has other numbers. */

typedef struct StalReferences StalReferences;

static const char *const kind_names[STAL_N_TRACK_KINDS] = {
  [STAL_TRACK_PROCESS] = "process", [STAL_TRACK_THREAD] = "thread",
  [STAL_TRACK_GROUP] = "group",     [STAL_TRACK_EVENTS] = "events",
  [STAL_TRACK_COUNTER] = "counter", [STAL_TRACK_TASK_COUNT] = "task-count",
  [STAL_TRACK_ACTOR] = "actor",     [STAL_TRACK_FRAME_TIME] = "frame-time",
};

struct StalReferences
{
  const StalTrace *trace;
  GHashTable *tracks; /* from the keys of a step to the StalIds of the tracks that fit it */
  guint8 *is_indexed; /* for each track, and last the top: whether its children are in there */
};

static void
free_ids (gpointer ids)
{
  stal_ids_clear (ids);
  g_free (ids);
}

static StalReferences *
references_new (const StalTrace *trace)
{
  return g_memdup2 (
      &(StalReferences){ trace, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_ids),
                         g_malloc0 (trace->tracks.len + 1) },
      sizeof (StalReferences));
}

static void
references_free (StalReferences *self)
{
  g_hash_table_unref (self->tracks);
  g_free (self->is_indexed);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalReferences, references_free)

static void
put_identity (json_object *object, const char *key, gint64 number, const char *name)
{
  if (number != STAL_NO_NUMBER)
    stal_put_integer (object, key, number);
  stal_put_text (object, "name", name);
}

static json_object *
new_step (const StalTrace *trace, StalTrackId id)
{
  const StalTrack *track = &trace->tracks.data[id];
  json_object *step = json_object_new_object ();

  stal_put_text (step, "kind", kind_names[track->kind]);
  if (track->kind == STAL_TRACK_PROCESS || track->kind == STAL_TRACK_FRAME_TIME)
    put_identity (step, "pid", trace->processes.data[track->process].pid,
                  trace->processes.data[track->process].name);
  else if (track->kind == STAL_TRACK_THREAD)
    put_identity (step, "tid", trace->threads.data[track->thread].tid,
                  trace->threads.data[track->thread].name);
  else if (track->kind == STAL_TRACK_ACTOR)
    put_identity (step, "id", trace->actors.data[track->actor].number,
                  trace->actors.data[track->actor].name);
  else
    put_identity (step, NULL, STAL_NO_NUMBER, track->name);
  return step;
}

/* Ways to match a saved track, from the surest to the loosest. */
typedef enum
{
  BY_BOTH,
  BY_NAME,
  BY_NUMBER,
  N_MATCHES
} Match;

/* Process and thread ids are reused, so the name must match too. Only the labels after a process's
 * name, and the main thread's title, may differ. */
static gboolean
can_be_same (const char *saved, const char *own)
{
  if (!saved || !*saved || !own || !*own)
    return TRUE;
  return g_str_equal (own, "Main Thread") ||
         (g_str_has_prefix (own, saved) && g_str_has_prefix (own + strlen (saved), " ("));
}

/* NULL if @step lacks what @match goes by. */
static char *
dup_key (StalTrackId parent, json_object *step, Match match)
{
  const char *kind = stal_member_text (step, "kind");
  const char *name = stal_member_text (step, "name");
  gint64 number = stal_member_integer (step, "id", STAL_NO_NUMBER);

  number = stal_member_integer (step, "tid", stal_member_integer (step, "pid", number));
  if (!kind || (match == BY_NAME && !name) || (match == BY_NUMBER && number == STAL_NO_NUMBER))
    return NULL;
  return g_strdup_printf ("%d %u %s %" G_GINT64_FORMAT " %s", match, parent, kind,
                          match == BY_NAME ? 0 : number, match == BY_NUMBER || !name ? "" : name);
}

/* A path leaves out the groups that gather tracks, which differ from one recording to the next. */
static StalTrackId
get_path_parent (const StalTrace *trace, StalTrackId id)
{
  do
    id = trace->tracks.data[id].parent;
  while (id != STAL_NONE && stal_track_layout_is_gathering (trace, id));
  return id;
}

static void
index_step (StalReferences *self, StalTrackId id, json_object *step, Match end)
{
  for (Match match = 0; match < end; match++)
    {
      g_autofree char *key = dup_key (get_path_parent (self->trace, id), step, match);
      if (!key)
        continue;
      StalIds *ids = g_hash_table_lookup (self->tracks, key);
      if (!ids)
        {
          ids = g_new0 (StalIds, 1);
          g_hash_table_insert (self->tracks, g_steal_pointer (&key), ids);
        }
      stal_array_push (ids, id);
    }
}

static void
index_children (StalReferences *self, StalTrackId parent)
{
  const StalTrack *tracks = self->trace->tracks.data;
  const StalThread *threads = self->trace->threads.data;
  gsize end = parent == STAL_NONE ? self->trace->tracks.len : tracks[parent].subtree_end;

  for (StalTrackId id = parent == STAL_NONE ? 0 : parent + 1; id < end;
       id = stal_track_layout_is_gathering (self->trace, id) ? id + 1 : tracks[id].subtree_end)
    {
      json_object *step = new_step (self->trace, id);
      index_step (self, id, step, N_MATCHES);
      if (tracks[id].kind == STAL_TRACK_THREAD && *threads[tracks[id].thread].recorded_name)
        {
          stal_put_text (step, "name", threads[tracks[id].thread].recorded_name);
          index_step (self, id, step, BY_NUMBER);
        }
      json_object_put (step);
    }
}

/* The children of @parent that fit @step, or NULL. */
static const StalIds *
find_children (StalReferences *self, StalTrackId parent, json_object *step, Match match)
{
  guint8 *is_indexed = &self->is_indexed[MIN (parent, self->trace->tracks.len)];
  g_autofree char *key = dup_key (parent, step, match);

  if (!*is_indexed)
    index_children (self, parent);
  *is_indexed = TRUE;
  return key ? g_hash_table_lookup (self->tracks, key) : NULL;
}

/* A list of steps from the outermost track down. */
static json_object *
references_write_track (StalReferences *self, StalTrackId id)
{
  json_object *path = json_object_new_array ();
  g_auto (StalIds) line = { 0 };

  for (; id != STAL_NONE; id = get_path_parent (self->trace, id))
    stal_array_push (&line, id);
  while (line.len > 0)
    {
      id = line.data[--line.len];
      json_object *step = new_step (self->trace, id);
      gssize index = stal_ids_find (
          find_children (self, get_path_parent (self->trace, id), step, BY_BOTH), id);
      if (index > 0)
        stal_put_integer (step, "index", index);
      json_object_array_add (path, step);
    }
  return path;
}

static gboolean
can_be_track (const StalTrace *trace, json_object *step, StalTrackId id)
{
  json_object *own = new_step (trace, id);
  gboolean fits = can_be_same (stal_member_text (step, "name"), stal_member_text (own, "name"));

  json_object_put (own);
  return fits;
}

static StalTrackId
find_child (StalReferences *self, StalTrackId parent, json_object *step)
{
  guint64 index = (guint64) stal_member_integer (step, "index", 0);

  for (Match match = 0; match < N_MATCHES; match++)
    {
      const StalIds *ids = find_children (self, parent, step, match);
      if (ids && index < ids->len && (match == BY_BOTH || ids->len == 1) &&
          (match != BY_NUMBER || can_be_track (self->trace, step, ids->data[index])))
        return ids->data[index];
    }
  return STAL_NONE;
}

/* Follows @path, with @first as its first step. */
static StalTrackId
follow_path (StalReferences *self, json_object *first, json_object *path)
{
  StalTrackId id = find_child (self, STAL_NONE, first);

  for (gsize i = 1; i < stal_count_items (path) && id != STAL_NONE; i++)
    id = find_child (self, id, json_object_array_get_idx (path, i));
  return id;
}

/* Each takes any JSON value, and returns STAL_NONE if the trace has no such thing. */
static StalTrackId
references_find_track (StalReferences *self, json_object *path)
{
  if (stal_count_items (path) == 0)
    return STAL_NONE;
  json_object *first = json_object_array_get_idx (path, 0);
  StalTrackId id = follow_path (self, first, path);

  if (id != STAL_NONE || g_strcmp0 (stal_member_text (first, "name"), "Other Tables") != 0)
    return id;
  /* A view may have an app's life cycle among the other tables. */
  first = json_object_new_object ();
  stal_put_text (first, "kind", kind_names[STAL_TRACK_GROUP]);
  stal_put_text (first, "name", "Life Cycle");
  id = follow_path (self, first, path);
  json_object_put (first);
  return id;
}

static json_object *
references_write_process (StalReferences *self, StalProcessId id)
{
  json_object *process = json_object_new_object ();

  put_identity (process, "pid", self->trace->processes.data[id].pid,
                self->trace->processes.data[id].name);
  return process;
}

static StalProcessId
references_find_process (StalReferences *self, json_object *process)
{
  gint64 pid = stal_member_integer (process, "pid", STAL_NO_NUMBER);
  const char *name = stal_member_text (process, "name");
  StalProcessId found[N_MATCHES] = { 0 };
  gsize counts[N_MATCHES] = { 0 };

  for (StalProcessId id = 0; id < self->trace->processes.len; id++)
    {
      const char *own = self->trace->processes.data[id].name;
      gboolean has_name = g_str_equal (own, name ? name : "");
      gboolean has_pid = self->trace->processes.data[id].pid == pid;
      gboolean fits[N_MATCHES] = { has_name && has_pid, has_name && name,
                                   has_pid && pid != STAL_NO_NUMBER && can_be_same (name, own) };
      for (Match match = 0; match < N_MATCHES; match++)
        if (fits[match] && counts[match]++ == 0)
          found[match] = id;
    }
  for (Match match = 0; match < N_MATCHES; match++)
    if (counts[match] == 1 || (match == BY_BOTH && counts[match] > 0))
      return found[match];
  return STAL_NONE;
}

static json_object *
references_write_task (StalReferences *self, StalTaskId id)
{
  const StalTask *task = &self->trace->tasks.data[id];
  json_object *object = json_object_new_object ();
  gint64 index = 0;

  stal_put_integer (object, "id", task->number);
  if (task->process != STAL_NONE)
    stal_put (object, "process", references_write_process (self, task->process));
  for (const StalTask *other = self->trace->tasks.data; other < task; other++)
    index += other->number == task->number && other->process == task->process;
  if (index > 0)
    stal_put_integer (object, "index", index);
  return object;
}

static StalTaskId
references_find_task (StalReferences *self, json_object *task)
{
  json_object *owner = stal_member (task, "process", json_type_object);
  StalProcessId process = owner ? references_find_process (self, owner) : STAL_NONE;
  gint64 number = stal_member_integer (task, "id", STAL_NO_NUMBER);
  guint64 index = (guint64) stal_member_integer (task, "index", 0);

  STAL_ARRAY_FOREACH (other, &self->trace->tasks)
    if (other->number == number && other->process == process && index-- == 0)
      return other - self->trace->tasks.data;
  return STAL_NONE;
}

#define MAX_FILE_SIZE (64 << 20)

static json_object *
parse (const char *text, gsize length)
{
  json_tokener *tokener = json_tokener_new ();

  json_tokener_set_flags (tokener, JSON_TOKENER_STRICT);
  json_object *root = json_tokener_parse_ex (tokener, text, (int) length);
  json_tokener_free (tokener);
  return root;
}

StalViewFile *
stal_view_file_load (const char *path, GError **error)
{
  g_autoptr (StalViewFile) self = g_new0 (StalViewFile, 1);
  g_autofree char *text = NULL;
  gsize length = 0;
  GStatBuf status;

  /* A pipe or a device might never end. */
  if (g_stat (path, &status) != 0 || (S_ISREG (status.st_mode) && status.st_size <= MAX_FILE_SIZE &&
                                      !g_file_get_contents (path, &text, &length, NULL)))
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_UNREADABLE, _ ("The view cannot be read: %s."),
                   g_strerror (errno));
      return NULL;
    }
  self->root = text && length <= MAX_FILE_SIZE ? parse (text, length) : NULL;
  gint64 version = stal_member_integer (self->root, "version", 0);
  if (g_strcmp0 (stal_member_text (self->root, "format"), STAL_VIEW_FILE_FORMAT) != 0 ||
      version < 1)
    g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED,
                 _ ("The file is damaged, or is not a saved view."));
  else if (version > STAL_VIEW_FILE_VERSION)
    g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                 _ ("The view was saved by a newer Stalactite. Update to open it."));
  else
    return g_steal_pointer (&self);
  return NULL;
}

gboolean
stal_view_file_save (const StalViewFile *self, const char *path, GError **error)
{
  g_autofree char *text =
      g_strconcat (json_object_to_json_string_ext (self->root, JSON_C_TO_STRING_PRETTY |
                                                                   JSON_C_TO_STRING_SPACED |
                                                                   JSON_C_TO_STRING_NOSLASHESCAPE),
                   "\n", NULL);

  return stal_save_file (path, text, strlen (text), error);
}

void
stal_view_file_free (StalViewFile *self)
{
  json_object_put (self->root);
  g_free (self);
}

guint32
stal_view_file_get_run (const StalViewFile *self)
{
  gint64 run = stal_member_integer (self->root, "run", 0);

  return run > 0 && run <= G_MAXINT ? (guint32) run : 0;
}

gboolean
stal_view_file_wants_default_run (const StalViewFile *self)
{
  return stal_member_is_true (self->root, "default_run");
}

gboolean
stal_view_file_has_operations (const StalViewFile *self)
{
  return stal_count_items (stal_member (self->root, "operations", json_type_array)) > 0;
}

const char *
stal_view_file_get_page (const StalViewFile *self)
{
  return stal_member_text (self->root, "page");
}

static void
write_times (json_object *root, const StalTrace *trace, const StalViewState *state)
{
  if (!stal_viewport_equal (state->viewport, stal_viewport_fit (trace->duration_ns)))
    {
      json_object *viewport = stal_put (root, "viewport", json_object_new_object ());
      stal_put_integer (viewport, "start_ns", state->viewport.origin_ns);
      stal_put (viewport, "start_fraction_ns",
                json_object_new_double (state->viewport.fraction_ns));
      stal_put (viewport, "span_ns", json_object_new_double (state->viewport.span_ns));
    }
  if (!stal_range_is_all (state->selection.range))
    {
      json_object *range = stal_put (root, "range", json_object_new_object ());
      stal_put_integer (range, "start_ns", state->selection.range.start);
      stal_put_integer (range, "end_ns", state->selection.range.end);
    }
}

static void
append (json_object *root, const char *key, json_object *item)
{
  json_object *list = stal_member (root, key, json_type_array);

  json_object_array_add (list ? list : stal_put (root, key, json_object_new_array ()), item);
}

static void
write_tracks (json_object *root, const StalTrace *trace, const StalViewState *state,
              StalReferences *references)
{
  STAL_ARRAY_FOREACH (id, &state->selection.tracks)
    append (root, "selected_tracks", references_write_track (references, *id));
  STAL_ARRAY_FOREACH (id, &state->hidden_tracks)
    append (root, "hidden_tracks", references_write_track (references, *id));
  STAL_ARRAY_FOREACH (id, &state->toggled_tracks)
    append (root, trace->tracks.data[*id].starts_collapsed ? "expanded_tracks" : "collapsed_tracks",
            references_write_track (references, *id));
  STAL_ARRAY_FOREACH (id, &state->pinned_tracks)
    {
      json_object *pin = json_object_new_object ();
      if (*id < trace->tracks.len)
        stal_put (pin, "track", references_write_track (references, *id));
      else if (*id == stal_track_layout_get_path_pin (trace))
        stal_put (pin, "critical_path", json_object_new_boolean (TRUE));
      else
        stal_put (pin, "task", references_write_task (references, *id - trace->tracks.len));
      append (root, "pins", pin);
    }
  if (state->selection.has_task)
    stal_put (root, "selected_task", references_write_task (references, state->selection.task));
  stal_put_text (root, "track_filter", state->track_filter);
}

static void
write_limits (json_object *root, const StalSelection *selection, StalReferences *references)
{
  if (selection->inside)
    {
      json_object *inside = stal_put (root, "inside", json_object_new_object ());
      stal_put_text (inside, "name", selection->inside->name);
      stal_put_text (inside, "source", selection->inside->source);
      stal_put (inside, "slowest_percent", json_object_new_double (selection->inside->percent));
    }
  if (selection->path.kind == STAL_PATH_OF_RUN)
    return;
  json_object *path = stal_put (root, "critical_path", json_object_new_object ());
  stal_put (path, "task", references_write_task (references, selection->path.task));
  if (selection->path.kind == STAL_PATH_OF_SLICE)
    {
      stal_put_integer (path, "start_ns", selection->path.range.start);
      stal_put_integer (path, "end_ns", selection->path.range.end);
    }
}

static json_object *
write_operation (const StalOperation *operation)
{
  const StalOperationInfo *info = stal_operation_kind_get_info (operation->kind);
  json_object *object = json_object_new_object ();

  stal_put_text (object, "name", info->name);
  for (char **text = operation->arguments; text && *text; text++)
    append (object, "arguments", json_object_new_string (*text));
  if (operation->disabled)
    stal_put (object, "off", json_object_new_boolean (TRUE));
  return object;
}

StalViewFile *
stal_view_file_new (const StalTrace *trace, const StalViewState *state, const char *page)
{
  g_autoptr (StalReferences) references = references_new (trace);
  json_object *root = json_object_new_object ();

  stal_put_text (root, "format", STAL_VIEW_FILE_FORMAT);
  stal_put_integer (root, "version", STAL_VIEW_FILE_VERSION);
  if (trace->has_chosen_run)
    stal_put_integer (root, "run", trace->run);
  else if (trace->runs.len > 1)
    stal_put (root, "default_run", json_object_new_boolean (TRUE));
  stal_put_text (root, "page", page);
  write_times (root, trace, state);
  if (state->selection.measure != STAL_NONE)
    stal_put_text (root, "measure", trace->measures.data[state->selection.measure].name);
  write_tracks (root, trace, state, references);
  write_limits (root, &state->selection, references);
  STAL_ARRAY_FOREACH (operation, &state->operations)
    append (root, "operations", write_operation (operation));
  stal_put_text (root, "search", state->search);
  if (state->search_is_regex)
    stal_put (root, "search_is_regex", json_object_new_boolean (TRUE));
  if (state->frame_process != STAL_NONE)
    stal_put (root, "frame_process", references_write_process (references, state->frame_process));
  else if (!stal_pipeline_is_empty (&trace->pipeline))
    stal_put_text (root, "frame_process", "all");
  if (state->frame_rate)
    stal_put_integer (root, "frame_rate_millihertz", state->frame_rate);
  if (state->coloring != STAL_COLORING_CATEGORY)
    stal_put_text (root, "color_by", stal_coloring_get_name (state->coloring));
  return g_memdup2 (&(StalViewFile){ root }, sizeof (StalViewFile));
}

/* Each operation and each pinned task costs a pass over the trace. */
#define MAX_ITEMS 1000
#define MAX_SHOWN_NAME 60
#define LEAST_MILLIHERTZ 1000
#define MOST_MILLIHERTZ 1000000

typedef struct
{
  json_object *root;
  const StalTrace *trace;
  StalViewState *state;
  StalReferences *references;
  GPtrArray *notices;
  guint n_lost_tracks;
  StalViewParts lost;
} Reader;

static void
leave_out (Reader *self, const char *name)
{
  g_autofree char *printable = stal_text_dup_printable (name);
  g_autofree char *shown = stal_text_dup_shortened (printable, MAX_SHOWN_NAME);

  g_ptr_array_add (
      self->notices,
      g_strdup_printf (_ ("“%s” does not apply to this trace and was left out of the view."),
                       shown));
}

static gsize
count_within_limit (Reader *self, json_object *list)
{
  if (stal_count_items (list) > MAX_ITEMS)
    g_ptr_array_add (
        self->notices,
        g_strdup_printf (_ ("Pins and operations past the first %d were left out of the view."),
                         MAX_ITEMS));
  return MIN (stal_count_items (list), MAX_ITEMS);
}

/* NAN if @key is absent. */
static double
get_real (json_object *object, const char *key)
{
  json_object *member = stal_member (object, key, json_type_double);

  member = member ? member : stal_member (object, key, json_type_int);
  return member ? json_object_get_double (member) : NAN;
}

static void
read_times (Reader *self)
{
  json_object *viewport = stal_member (self->root, "viewport", json_type_object);
  json_object *range = stal_member (self->root, "range", json_type_object);
  gint64 duration = self->trace->duration_ns;
  gint64 origin = stal_member_integer (viewport, "start_ns", 0);
  double fraction = get_real (viewport, "start_fraction_ns");
  double span = get_real (viewport, "span_ns");
  gint64 start = stal_member_integer (range, "start_ns", 0);
  gint64 end = stal_member_integer (range, "end_ns", 0);

  /* Zooming by a factor of one brings the viewport inside the trace. */
  if (self->trace->has_time && isfinite (span) && span > 0)
    self->state->viewport =
        stal_viewport_zoom ((StalViewport){ CLAMP (origin, 0, duration),
                                            fraction > 0 && fraction < 1 ? fraction : 0, span },
                            1, 0, duration);
  if (self->trace->has_time && start < end && start <= duration && end > 0)
    self->state->selection.range = (StalRange){ MAX (start, 0), MIN (end, duration + 1) };
  else if (range)
    {
      self->lost |= STAL_VIEW_PART_RANGE;
      g_ptr_array_add (self->notices,
                       g_strdup (_ ("The view’s range lies outside this trace and was left out.")));
    }
}

typedef enum
{
  ANY_TRACK,
  STARTING_OPEN,
  STARTING_COLLAPSED
} Wanted;

static void
read_tracks (Reader *self, const char *key, Wanted wanted, StalIds *ids)
{
  json_object *list = stal_member (self->root, key, json_type_array);
  g_autofree guint8 *seen = g_malloc0 (self->trace->tracks.len + 1);

  for (gsize i = 0; i < stal_count_items (list); i++)
    {
      StalTrackId id =
          references_find_track (self->references, json_object_array_get_idx (list, i));
      self->n_lost_tracks += id == STAL_NONE;
      if (id == STAL_NONE || seen[id])
        continue;
      seen[id] = TRUE;
      if (wanted == ANY_TRACK ||
          wanted ==
              (self->trace->tracks.data[id].starts_collapsed ? STARTING_COLLAPSED : STARTING_OPEN))
        stal_array_push (ids, id);
    }
}

static StalTaskId
read_task (Reader *self, json_object *task)
{
  StalTaskId id = references_find_task (self->references, task);

  if (id == STAL_NONE)
    g_ptr_array_add (
        self->notices,
        g_strdup_printf (_ ("Task %lld is not in this trace and was left out of the view."),
                         (long long) stal_member_integer (task, "id", 0)));
  return id;
}

static void
read_pins (Reader *self)
{
  json_object *pins = stal_member (self->root, "pins", json_type_array);

  for (gsize i = 0, count = count_within_limit (self, pins); i < count; i++)
    {
      json_object *pin = json_object_array_get_idx (pins, i);
      json_object *task = stal_member (pin, "task", json_type_object);
      if (stal_member_is_true (pin, "critical_path") && stal_trace_has_wakers (self->trace))
        {
          stal_ids_set_member (&self->state->pinned_tracks,
                               stal_track_layout_get_path_pin (self->trace), TRUE);
          continue;
        }
      guint32 id = task ? read_task (self, task)
                        : references_find_track (self->references,
                                                 stal_member (pin, "track", json_type_array));
      if (id != STAL_NONE)
        stal_ids_set_member (&self->state->pinned_tracks,
                             task ? stal_track_layout_get_task_pin (self->trace, id) : id, TRUE);
      else if (!task)
        self->n_lost_tracks++;
    }
}

static void
read_selection (Reader *self)
{
  StalSelection *selection = &self->state->selection;
  const char *name = stal_member_text (self->root, "measure");
  StalMeasureId measure = name ? stal_trace_find_measure (self->trace, name) : STAL_NONE;
  json_object *task = stal_member (self->root, "selected_task", json_type_object);
  StalTaskId id = task ? read_task (self, task) : STAL_NONE;

  if (measure != STAL_NONE)
    selection->measure = measure;
  else if (name)
    leave_out (self, name);
  selection->has_task = id != STAL_NONE;
  selection->task = selection->has_task ? id : 0;
  read_tracks (self, "selected_tracks", ANY_TRACK, &selection->tracks);
  if (name && measure == STAL_NONE)
    self->lost |= STAL_VIEW_PART_MEASURE;
  if (task && !selection->has_task)
    self->lost |= STAL_VIEW_PART_TASK;
  if (self->n_lost_tracks > 0)
    self->lost |= STAL_VIEW_PART_TRACKS;
}

static void
read_inside (Reader *self)
{
  json_object *inside = stal_member (self->root, "inside", json_type_object);
  const char *name = stal_member_text (inside, "name");
  const char *source = stal_member_text (inside, "source");

  if (!inside)
    return;
  g_clear_pointer (&self->state->selection.inside, stal_inside_unref);
  self->state->selection.inside =
      stal_inside_new (self->trace, name, source, get_real (inside, "slowest_percent"));
  if (self->state->selection.inside)
    return;
  self->lost |= STAL_VIEW_PART_RANGE;
  leave_out (self, name ? name : source ? source : "?");
}

/* The slice of @task that has exactly @range, or STAL_NO_SLICE. */
static StalSliceRef
find_slice (const StalTrace *trace, StalTaskId task, StalRange range)
{
  for (StalSliceRef slice = { 0 }; slice.lane < trace->lanes.len; slice.lane++)
    {
      const StalNumbers *starts = &trace->lanes.data[slice.lane].start;
      slice.index = stal_lower_bound (starts->data, 0, starts->len, range.start);
      if (slice.index < starts->len && stal_trace_get_slice_task (trace, slice) == task &&
          stal_range_equal (stal_trace_get_slice_range (trace, slice), range))
        return slice;
    }
  return STAL_NO_SLICE;
}

static void
read_path (Reader *self)
{
  json_object *path = stal_member (self->root, "critical_path", json_type_object);
  StalRange range = { stal_member_integer (path, "start_ns", -1),
                      stal_member_integer (path, "end_ns", -1) };

  if (!path)
    return;
  StalTaskId task =
      references_find_task (self->references, stal_member (path, "task", json_type_object));
  StalSliceRef slice = task == STAL_NONE ? STAL_NO_SLICE : find_slice (self->trace, task, range);
  if (slice.lane != STAL_NONE)
    self->state->selection.path = stal_path_subject_for_slice (self->trace, slice);
  else if (task != STAL_NONE && range.start < 0)
    self->state->selection.path = stal_path_subject_for_task (self->trace, task);
  else
    {
      self->lost |= STAL_VIEW_PART_TASK;
      leave_out (self, _ ("Critical Path"));
    }
}

/* NULL unless every item of @list is text. */
static GStrv
dup_arguments (json_object *list)
{
  g_auto (GStrv) arguments = g_new0 (char *, stal_count_items (list) + 1);

  for (gsize i = 0; i < stal_count_items (list); i++)
    {
      const char *text = stal_as_text (json_object_array_get_idx (list, i));
      if (!text)
        return NULL;
      arguments[i] = g_strdup (text);
    }
  return g_steal_pointer (&arguments);
}

static void
read_operation (Reader *self, json_object *object, StalViewFlags flags)
{
  const char *name = stal_member_text (object, "name");
  StalOperation operation = { .disabled = stal_member_is_true (object, "off") };

  if (!name || !stal_operation_kind_parse (name, &operation.kind))
    {
      leave_out (self, name ? name : "?");
      return;
    }
  StalSubjectKind kind = stal_operation_kind_get_info (operation.kind)->subject;
  json_object *list =
      kind == STAL_SUBJECT_NONE ? NULL : stal_member (object, "arguments", json_type_array);
  g_auto (GStrv) given = dup_arguments (list);
  operation.arguments = given;
  gboolean fits = stal_operation_check (&operation, self->trace, NULL);
  const char *subject = stal_operation_get_subject (&operation);
  if (fits || (flags & STAL_VIEW_ALL_OPERATIONS && *subject && kind != STAL_SUBJECT_TEXT))
    stal_operations_append (&self->state->operations, &operation);
  else
    leave_out (self, *subject ? subject : name);
}

static void
read_frames (Reader *self)
{
  json_object *process = stal_member (self->root, "frame_process", json_type_object);
  StalProcessId id = process ? references_find_process (self->references, process) : STAL_NONE;
  gint64 rate = stal_member_integer (self->root, "frame_rate_millihertz", 0);

  if (id != STAL_NONE || g_strcmp0 (stal_member_text (self->root, "frame_process"), "all") == 0)
    self->state->frame_process = id;
  else if (process)
    g_ptr_array_add (
        self->notices,
        g_strdup (_ ("The process whose frames the view lists is not in this trace.")));
  self->state->frame_rate = rate > 0 ? CLAMP (rate, LEAST_MILLIHERTZ, MOST_MILLIHERTZ) : 0;
}

static char *
dup_text (json_object *object, const char *key)
{
  const char *text = stal_member_text (object, key);

  return text && *text ? g_strdup (text) : NULL;
}

StalViewParts
stal_view_file_apply (const StalViewFile *self, const StalTrace *trace, StalViewFlags flags,
                      StalViewState *state, GPtrArray *notices)
{
  g_autoptr (StalReferences) references = references_new (trace);
  Reader reader = { self->root, trace, state, references, notices };
  json_object *operations = stal_member (self->root, "operations", json_type_array);
  guint32 run = stal_view_file_get_run (self);

  if (run && stal_ids_find (&trace->runs, run) < 0)
    g_ptr_array_add (notices,
                     g_strdup_printf (_ ("The view is of run %u, which this trace lacks."), run));
  if (!(flags & STAL_VIEW_WITHOUT_TIMES))
    read_times (&reader);
  read_selection (&reader);
  read_inside (&reader);
  read_path (&reader);
  read_pins (&reader);
  read_tracks (&reader, "hidden_tracks", ANY_TRACK, &state->hidden_tracks);
  read_tracks (&reader, "collapsed_tracks", STARTING_OPEN, &state->toggled_tracks);
  read_tracks (&reader, "expanded_tracks", STARTING_COLLAPSED, &state->toggled_tracks);
  if (reader.n_lost_tracks > 0)
    g_ptr_array_add (
        notices,
        g_strdup_printf (ngettext ("%u track is not in this trace and was left out of the view.",
                                   "%u tracks are not in this trace and were left out of the view.",
                                   reader.n_lost_tracks),
                         reader.n_lost_tracks));
  for (gsize i = 0, count = count_within_limit (&reader, operations); i < count; i++)
    read_operation (&reader, json_object_array_get_idx (operations, i), flags);
  read_frames (&reader);
  state->track_filter = dup_text (self->root, "track_filter");
  state->search = dup_text (self->root, "search");
  state->search_is_regex = stal_member_is_true (self->root, "search_is_regex");
  stal_coloring_parse (stal_member_text (self->root, "color_by"), &state->coloring);
  return reader.lost;
}
