/* The Trace Info dialog: how a trace was recorded, and how much it holds. */
#pragma once

#include "model/trace.h"

#include <adwaita.h>

#define STAL_TYPE_TRACE_INFO (stal_trace_info_get_type ())
G_DECLARE_FINAL_TYPE (StalTraceInfo, stal_trace_info, STAL, TRACE_INFO, AdwWindow)

/* The dialog keeps no hold on @trace. */
void stal_trace_info_show (GtkWindow *parent, const StalTrace *trace);
