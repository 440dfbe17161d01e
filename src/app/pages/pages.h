/* The pages of a trace's view. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

/* The Findings page: what was recorded, and what stands out, with a link for each finding. */
GtkWidget *stal_findings_page_new (StalDocument *document);

/* The Allocations page: the figures of a heap by site, size or type. */
GtkWidget *stal_allocations_page_new (StalDocument *document);

/* The Call Tree page. */
#define STAL_TYPE_CALL_TREE_PAGE (stal_call_tree_page_get_type ())
G_DECLARE_FINAL_TYPE (StalCallTreePage, stal_call_tree_page, STAL, CALL_TREE_PAGE, AdwBin)
GtkWidget *stal_call_tree_page_new (StalDocument *document);

/* The Flame Graph page. */
GtkWidget *stal_flame_page_new (StalDocument *document);
/* "color-by", which works before the page has been shown. */
void stal_flame_page_install_actions (GActionMap *map, StalDocument *document);

/* The Top Functions page: the cost of each function, and the callers and callees of the selected
 * one. */
GtkWidget *stal_top_functions_page_new (StalDocument *document);

/* The Calls page: exact figures for each function, and the calls of the picked one. */
GtkWidget *stal_calls_page_new (StalDocument *document);

/* The Libraries page: the cost of each binary and module, and whose code it is. */
GtkWidget *stal_libraries_page_new (StalDocument *document);

/* The Tables page: the recording's own tables, row by row. */
GtkWidget *stal_tables_page_new (StalDocument *document);

/* The Compare page: the choice of a baseline, then what changed, as a table and a flame graph. */
GtkWidget *stal_compare_page_new (StalDocument *document);

/* The Frames page: the figures of a process's frames, above its frames, its stages or a comparison.
 */
GtkWidget *stal_frames_page_new (StalDocument *document);

/* The ranked hotspots, a card about the selected one, and what could not be judged. */
GtkWidget *stal_hotspots_page_new (StalDocument *document);

/* The Intervals page: the figures of each name, and the histogram and list of the picked one. */
GtkWidget *stal_intervals_page_new (StalDocument *document);

/* The Tasks page: the summary, the forest, the critical path and the actors, one at a time.
 * It gives its window the action "tasks-view", which takes the name of one of them. */
GtkWidget *stal_tasks_page_new (StalDocument *document);
