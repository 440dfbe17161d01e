#include "app/tasks/menus.h"

#include "app/widgets/menu.h"
#include "base/i18n.h"

void
stal_menu_append_task_path (GMenu *menu, StalTaskId task)
{
  stal_menu_append (menu, _ ("Show Cr_itical Path"), "win.critical-path-of-task",
                    g_variant_new_uint32 (task));
}

static void
append_creation_site (GMenu *menu, const StalTrace *trace, StalTaskId task)
{
  StalBacktrace site = stal_trace_find_own_frame (
      trace, trace->backtraces.entries.data[trace->tasks.data[task].creation_site]);
  const StalLocation *location = &trace->locations.data[site.location];

  if (location->line != STAL_NONE)
    stal_menu_append (menu, _ ("Show _Where It Was Created"), "win.show-line",
                      g_variant_new ("(uu)", location->function, location->line));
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
  stal_menu_append_task_path (menu, id);
  append_creation_site (menu, trace, id);
  if (trace->measures.len > 0)
    stal_menu_append (menu, _ ("Show Only Its _Samples"), "win.focus-task",
                      g_variant_new_uint32 (id));
  stal_menu_append_copy_name (stal_menu_add_section (menu), stal_trace_get_task_name (trace, id));
  return menu;
}

GMenu *
stal_task_group_menu_new (const StalTrace *trace, const char *name, StalRange life,
                          StalTaskId example)
{
  GMenu *menu = g_menu_new ();
  g_autofree char *label = stal_trace_dup_task_label (trace, example);

  stal_menu_append_range (menu, life);
  append_creation_site (menu, trace, example);
  GMenu *section = stal_menu_add_section (menu);
  stal_menu_append_about (section, _ ("Pin “%s”"), label, "win.pin-task",
                          g_variant_new_uint32 (example));
  stal_menu_append_about (section, _ ("Show Critical Path of “%s”"), label,
                          "win.critical-path-of-task", g_variant_new_uint32 (example));
  stal_menu_append_copy_name (stal_menu_add_section (menu), name);
  return menu;
}

/* The span of @task that fills most of @range, which best tells why that took so long. */
static guint32
find_longest_span (const StalTrace *trace, StalTaskId task, StalRange range)
{
  guint32 longest = stal_trace_find_task_span (trace, task, range.start);
  gint64 most = 0;

  for (guint32 i = longest; i < trace->task_spans.len; i++)
    {
      const StalTaskSpan *span = &trace->task_spans.data[i];
      gint64 overlap = MIN (span->end, range.end) - MAX (span->start, range.start);
      if (span->task != task || span->start >= range.end)
        break;
      if (overlap > most)
        {
          most = overlap;
          longest = i;
        }
    }
  return longest;
}

void
stal_slice_menu_append (GMenu *menu, const StalTrace *trace, StalSliceRef slice)
{
  StalRange range = stal_trace_get_slice_range (trace, slice);
  StalTaskId task = stal_trace_get_slice_task (trace, slice);

  stal_menu_append_range (menu, range);
  if (task != STAL_NONE && range.end > range.start)
    stal_menu_append (menu, _ ("Show Cr_itical Path"), "win.critical-path-of-slice",
                      g_variant_new ("(uu)", slice.lane, slice.index));
  if (task != STAL_NONE)
    stal_menu_append (menu, _ ("Show _Narrative"), "win.follow-task-span",
                      g_variant_new_uint32 (find_longest_span (trace, task, range)));
  stal_menu_append_copy_name (
      menu, trace->functions.data[stal_trace_get_slice_function (trace, slice)].name);
}
