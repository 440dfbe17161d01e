#include "app/tasks/task-actions.h"

#include "app/actions.h"
#include "app/widgets/context-menu.h"
#include "base/i18n.h"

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
  state->task = trace->task_spans.data[state->task_span].task;
}

static const StalEditAction edits[] = {
  { "select-task", "u", select_task },
  { "select-task-span", "u", select_span },
};

void
stal_task_actions_install (GActionMap *map, StalDocument *document)
{
  stal_actions_install_edits (map, document, edits, G_N_ELEMENTS (edits));
}

GMenu *
stal_task_menu_new (StalDocument *document, StalTaskId id)
{
  const StalTrace *trace = stal_document_get_trace (document);
  const StalTask *task = &trace->tasks.data[id];
  GMenu *menu = g_menu_new ();

  stal_menu_append (menu, _ ("_Pin Track"), "win.pin-task", g_variant_new_uint32 (id));
  stal_menu_append (menu, _ ("Set _Range"), "win.range",
                    g_variant_new ("(xx)", task->start, MAX (task->end, task->start + 1)));
  stal_menu_append (menu, _ ("Show in _Forest"), "win.show-in-forest", g_variant_new_uint32 (id));
  if (trace->n_samples > 0)
    stal_menu_append (menu, _ ("Show Only Its _Samples"), "win.focus-task",
                      g_variant_new_uint32 (id));
  stal_menu_append (stal_menu_add_section (menu), _ ("_Copy Name"), "win.copy-text",
                    g_variant_new_string (stal_trace_get_task_name (trace, id)));
  return menu;
}
