#include "app/tasks/task-actions.h"

#include "app/actions.h"
#include "view/track-layout.h"

static StalTaskId
get_task (GVariant *parameter, StalDocument *document)
{
  return g_variant_get_uint32 (parameter) < stal_document_get_trace (document)->tasks.len
             ? g_variant_get_uint32 (parameter)
             : STAL_NONE;
}

static void
select_task (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  stal_view_state_unselect (state);
  state->task = get_task (parameter, document);
}

static void
select_span (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);

  if (g_variant_get_uint32 (parameter) >= trace->task_spans.len)
    return;
  stal_view_state_unselect (state);
  state->task_span = g_variant_get_uint32 (parameter);
  const StalTaskSpan *span = &trace->task_spans.data[state->task_span];
  double left = stal_viewport_get_position (&state->viewport, span->start);
  double right = stal_viewport_get_position (&state->viewport, span->end);
  state->task = span->task;
  /* A span that is partly in view stays under the pointer that clicked it. */
  if (right <= 0 || left >= 1)
    state->viewport =
        stal_viewport_pan (state->viewport, (left + right - 1) / 2, trace->duration_ns);
}

static void
pin_task (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  StalTaskId task = get_task (parameter, document);

  if (task == STAL_NONE)
    return;
  select_task (state, parameter, document);
  stal_ids_set_member (&state->pinned_tracks,
                       stal_track_layout_get_task_pin (stal_document_get_trace (document), task),
                       TRUE);
}

static void
focus_task (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  if (get_task (parameter, document) == STAL_NONE)
    return;
  state->selection.has_task = TRUE;
  state->selection.task = get_task (parameter, document);
}

static void
unfocus_task (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  state->selection.has_task = FALSE;
  state->selection.task = 0;
}

static void
select_actor (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  StalActorId actor = g_variant_get_uint32 (parameter);

  if (actor >= trace->actors.len || trace->actors.data[actor].track == STAL_NONE)
    return;
  stal_track_layout_reveal (trace, state, trace->actors.data[actor].track);
  stal_ids_set_member (&state->pinned_tracks, trace->actors.data[actor].track, TRUE);
}

static void
keep_inside (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const char *name, *source;
  double percent;

  g_variant_get (parameter, "(&s&sd)", &name, &source, &percent);
  const StalInside *inside = stal_inside_new (
      stal_document_get_trace (document), *name ? name : NULL, *source ? source : NULL, percent);
  if (!inside)
    return;
  g_clear_pointer (&state->selection.inside, stal_inside_unref);
  state->selection.inside = inside;
}

static void
clear_inside (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  g_clear_pointer (&state->selection.inside, stal_inside_unref);
}

/* Following links, and going back */

#define TRAIL "stal-trail"
#define ACTIONS "stal-actions"
#define MAX_TRAIL 100
#define TRAIL_PARTS (STAL_CHANGE_INSPECTED | STAL_CHANGE_VIEWPORT)

static void
extend_trail (GSimpleAction *follow, StalDocument *document)
{
  GSimpleAction *back = g_object_get_data (G_OBJECT (follow), TRAIL);
  GPtrArray *trail = g_object_get_data (G_OBJECT (back), TRAIL);

  if (trail->len == MAX_TRAIL)
    g_ptr_array_remove_index (trail, 0);
  g_ptr_array_add (trail, stal_document_edit (document));
  g_simple_action_set_enabled (back, TRUE);
}

static void
follow_span (GSimpleAction *follow, GVariant *span, StalDocument *document)
{
  StalViewState *state = stal_document_edit (document);

  extend_trail (follow, document);
  select_span (state, span, document);
  stal_document_commit (document, state);
}

static void
follow_line (GSimpleAction *follow, GVariant *line, StalDocument *document)
{
  extend_trail (follow, document);
  g_action_group_activate_action (g_object_get_data (G_OBJECT (follow), ACTIONS), "show-line",
                                  line);
}

static void
go_back (GSimpleAction *back, GVariant *parameter, StalDocument *document)
{
  GPtrArray *trail = g_object_get_data (G_OBJECT (back), TRAIL);
  StalViewState *state = stal_document_edit (document);

  /* The inspector shows what was selected last, which after a link to Source is a function. */
  stal_view_state_unselect (state);
  stal_document_commit (document, state);
  state = stal_document_edit (document);
  stal_view_state_adopt (state, trail->pdata[trail->len - 1], TRAIL_PARTS);
  g_ptr_array_remove_index (trail, trail->len - 1);
  g_simple_action_set_enabled (back, trail->len > 0);
  stal_document_commit (document, state);
}

static void
install_links (GActionMap *map, StalDocument *document)
{
  g_autoptr (GSimpleAction) follow =
      g_simple_action_new ("follow-task-span", G_VARIANT_TYPE_UINT32);
  g_autoptr (GSimpleAction) to_line = g_simple_action_new ("follow-line", G_VARIANT_TYPE ("(uu)"));
  GSimpleAction *back = g_simple_action_new ("back", NULL);

  g_simple_action_set_enabled (back, FALSE);
  g_object_set_data_full (G_OBJECT (back), TRAIL,
                          g_ptr_array_new_with_free_func ((GDestroyNotify) stal_view_state_free),
                          (GDestroyNotify) g_ptr_array_unref);
  g_object_set_data_full (G_OBJECT (follow), TRAIL, back, g_object_unref);
  g_signal_connect_object (follow, "activate", G_CALLBACK (follow_span), document, 0);
  g_object_set_data_full (G_OBJECT (to_line), TRAIL, g_object_ref (back), g_object_unref);
  g_object_set_data (G_OBJECT (to_line), ACTIONS, map);
  g_signal_connect_object (to_line, "activate", G_CALLBACK (follow_line), document, 0);
  g_signal_connect_object (back, "activate", G_CALLBACK (go_back), document, 0);
  g_action_map_add_action (map, G_ACTION (follow));
  g_action_map_add_action (map, G_ACTION (to_line));
  g_action_map_add_action (map, G_ACTION (back));
}

/* The critical path */

static void
choose_path (StalViewState *state, StalPathSubject subject, const StalTrace *trace)
{
  if (!stal_trace_has_wakers (trace))
    return;
  state->selection.path = subject;
  state->selection.measure = stal_trace_find_measure (trace, STAL_CRITICAL_PATH_MEASURE);
  stal_ids_set_member (&state->pinned_tracks, stal_track_layout_get_path_pin (trace), TRUE);
  if (subject.kind == STAL_PATH_OF_RUN)
    state->viewport = stal_viewport_show ((StalRange){ 0, trace->duration_ns }, trace->duration_ns);
  else if (subject.range.end > subject.range.start)
    state->viewport = stal_viewport_zoom (stal_viewport_show (subject.range, trace->duration_ns),
                                          0.92, 0.5, trace->duration_ns);
}

static void
choose_run_path (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  choose_path (state, (StalPathSubject){ 0 }, stal_document_get_trace (document));
}

static void
choose_task_path (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);

  if (get_task (parameter, document) != STAL_NONE)
    choose_path (state, stal_path_subject_for_task (trace, get_task (parameter, document)), trace);
}

static void
choose_slice_path (StalViewState *state, GVariant *parameter, StalDocument *document)
{
  const StalTrace *trace = stal_document_get_trace (document);
  StalSliceRef slice;

  g_variant_get (parameter, "(uu)", &slice.lane, &slice.index);
  if (slice.lane < trace->lanes.len && slice.index < trace->lanes.data[slice.lane].start.len)
    choose_path (state, stal_path_subject_for_slice (trace, slice), trace);
}

static const StalEditAction path_edits[] = {
  { "critical-path", NULL, choose_run_path },
  { "critical-path-of-task", "u", choose_task_path },
  { "critical-path-of-slice", "(uu)", choose_slice_path },
};

static void
show_tasks (GActionGroup *actions, GVariant *view)
{
  g_action_group_activate_action (actions, "page", g_variant_new_string ("tasks"));
  if (g_action_group_has_action (actions, "tasks-view"))
    g_action_group_activate_action (actions, "tasks-view", view);
}

/* A page of stacks now shows the path by itself. */
static void
show_path (GActionGroup *actions)
{
  static const char *const staying[] = { "call-tree", "flame-graph", "top-functions", "source",
                                         NULL };
  g_autoptr (GVariant) page = g_action_group_get_action_state (actions, "page");
  g_autoptr (GVariant) view = g_variant_ref_sink (g_variant_new_string ("critical-path"));

  if (page && !g_strv_contains (staying, g_variant_get_string (page, NULL)))
    show_tasks (actions, view);
}

static const StalEditAction edits[] = {
  { "select-task", "u", select_task },     { "select-task-span", "u", select_span },
  { "pin-task", "u", pin_task },           { "focus-task", "u", focus_task },
  { "unfocus-task", NULL, unfocus_task },  { "select-actor", "u", select_actor },
  { "keep-inside", "(ssd)", keep_inside }, { "clear-inside", NULL, clear_inside },
};

static void
show_in_forest (GActionGroup *actions, GVariant *task)
{
  g_action_group_activate_action (actions, "select-task", task);
  g_action_group_activate_action (actions, "show-tasks", g_variant_new_string ("forest"));
}

void
stal_task_actions_install (GActionMap *map, StalDocument *document)
{
  g_autoptr (GSimpleAction) show = g_simple_action_new ("show-in-forest", G_VARIANT_TYPE_UINT32);
  g_autoptr (GSimpleAction) show_view = g_simple_action_new ("show-tasks", G_VARIANT_TYPE_STRING);

  g_signal_connect_object (show_view, "activate", G_CALLBACK (show_tasks), map, G_CONNECT_SWAPPED);
  g_action_map_add_action (map, G_ACTION (show_view));
  g_signal_connect_object (show, "activate", G_CALLBACK (show_in_forest), map, G_CONNECT_SWAPPED);
  g_action_map_add_action (map, G_ACTION (show));
  stal_actions_install_edits (map, document, edits, G_N_ELEMENTS (edits));
  stal_actions_install_edits (map, document, path_edits, G_N_ELEMENTS (path_edits));
  for (gsize i = 0; i < G_N_ELEMENTS (path_edits); i++)
    g_signal_connect_object (g_action_map_lookup_action (map, path_edits[i].name), "activate",
                             G_CALLBACK (show_path), map, G_CONNECT_SWAPPED);
  install_links (map, document);
}
