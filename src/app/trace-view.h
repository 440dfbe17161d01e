/* An open trace: the timeline above, the detail pages and the inspector below. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_TRACE_VIEW (stal_trace_view_get_type ())
G_DECLARE_FINAL_TYPE (StalTraceView, stal_trace_view, STAL, TRACE_VIEW, AdwBin)

/* Adds the action "page", and those of its parts, to @actions. */
GtkWidget *stal_trace_view_new (StalDocument *document, GActionMap *actions);
