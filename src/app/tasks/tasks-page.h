/* The Tasks page: the summary, the forest and the actors, one at a time.
 * It gives its window the action "tasks-view", which takes the name of one of them. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_TASKS_PAGE (stal_tasks_page_get_type ())
G_DECLARE_FINAL_TYPE (StalTasksPage, stal_tasks_page, STAL, TASKS_PAGE, AdwBin)

GtkWidget *stal_tasks_page_new (StalDocument *document);
