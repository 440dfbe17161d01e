#include "app/timeline/track-menu.h"

#include "app/widgets/menu-items.h"
#include "base/i18n.h"

static void
add_range_items (GMenu *section, StalRange range)
{

  if (range.end > range.start)
    {
      stal_menu_append (section, _ ("Set _Range"), "win.range",
                        g_variant_new ("(xx)", range.start, range.end));
      stal_menu_append (section, _ ("Set Range and _Zoom"), "win.range-and-zoom",
                        g_variant_new ("(xx)", range.start, range.end));
    }
}

static void
add_task_items (GMenu *section, const StalTrace *trace, StalTrackHit hit)
{
  StalTaskId task = hit.row->task;

  if (hit.task_span != STAL_NONE)
    {
      const StalTaskSpan *span = &trace->task_spans.data[hit.task_span];
      add_range_items (section, (StalRange){ span->start, span->end });
      task = span->task;
    }
  if (hit.row->task == STAL_NONE)
    stal_menu_append (section, _ ("Pin _Task"), "win.pin-task", g_variant_new_uint32 (task));
  if (trace->measures.len > 0)
    stal_menu_append (section, _ ("Show Only Its _Samples"), "win.focus-task",
                      g_variant_new_uint32 (task));
}

static void
add_frame_item (GMenu *section, const StalTrace *trace, StalSliceRef slice)
{
  const StalFramePart *part = stal_trace_get_slice_part (trace, slice);

  if (part && part->frame != STAL_NONE)
    stal_menu_append (section, _ ("Set Range to _Frame"), "win.set-range-to-frame",
                      g_variant_new_uint32 (part->frame));
}

static void
add_slice_items (GMenu *section, const StalTrace *trace, StalSliceRef slice)
{
  add_range_items (section, stal_trace_get_slice_range (trace, slice));
  add_frame_item (section, trace, slice);
  stal_menu_append_copy_name (
      section, stal_trace_get_function (trace, stal_trace_get_slice_function (trace, slice))->name);
}

GMenuModel *
stal_track_menu_new (const StalScene *scene, StalTrackHit hit, gboolean is_pinned_row)
{
  const StalTrackRow *row = hit.row;
  const StalIds *pins = &scene->state->pinned_tracks;
  gssize pin = stal_ids_find (pins, row->track);
  GMenu *menu = g_menu_new ();

  if (hit.is_whole_frame)
    add_frame_item (stal_menu_add_section (menu), scene->trace, hit.slice);
  else if (hit.slice.lane != STAL_NONE)
    add_slice_items (stal_menu_add_section (menu), scene->trace, hit.slice);
  else if (hit.task_span != STAL_NONE || row->task != STAL_NONE)
    add_task_items (stal_menu_add_section (menu), scene->trace, hit);
  GMenu *section = stal_menu_add_section (menu);
  stal_menu_append (section, pin < 0 ? _ ("_Pin Track") : _ ("Un_pin Track"), "win.toggle-pinned",
                    g_variant_new_uint32 (row->track));
  if (is_pinned_row && pin > 0)
    stal_menu_append (section, _ ("Move _Up"), "win.move-pin",
                      g_variant_new ("(uu)", row->track, (guint32) pin - 1));
  if (is_pinned_row && (gsize) pin + 1 < pins->len)
    stal_menu_append (section, _ ("Move _Down"), "win.move-pin",
                      g_variant_new ("(uu)", row->track, (guint32) pin + 1));
  if (!is_pinned_row)
    stal_menu_append (section, _ ("_Hide Track"), "win.toggle-hidden",
                      g_variant_new_uint32 (row->track));
  if (row->expandable)
    stal_menu_append (section, row->expanded ? _ ("Co_llapse") : _ ("_Expand"),
                      "win.toggle-expanded", g_variant_new_uint32 (row->track));
  return G_MENU_MODEL (menu);
}
