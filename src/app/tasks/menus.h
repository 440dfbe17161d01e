/* The menus of a task, of a group of tasks and of a slice. */
#pragma once

#include "app/document.h"

GMenu *stal_task_menu_new (StalDocument *document, StalTaskId id);
/* For tasks that live in @life together, of which @example stands for all. */
GMenu *stal_task_group_menu_new (const StalTrace *trace, const char *name, StalRange life,
                                 StalTaskId example);
void stal_menu_append_task_path (GMenu *menu, StalTaskId task);
void stal_slice_menu_append (GMenu *menu, const StalTrace *trace, StalSliceRef slice);
