/* node's async_hooks events: a task for each resource, and a slice for each callback. */
#pragma once

#include "import/trace-event/event.h"

StalNodeTasks *stal_node_tasks_new (StalEventReader *reader);
void stal_node_tasks_free (StalNodeTasks *self);
/* FALSE if @event is not from async_hooks. */
gboolean stal_node_tasks_add (StalNodeTasks *self, const StalEvent *event);
void stal_node_tasks_finish (StalNodeTasks *self);
