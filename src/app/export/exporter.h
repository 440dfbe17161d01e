/* The window's actions that export and copy what a trace view shows. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_EXPORTER (stal_exporter_get_type ())
G_DECLARE_FINAL_TYPE (StalExporter, stal_exporter, STAL, EXPORTER, GObject)

/* @view is the trace view of @document, inside a window's toast overlay. The actions last as
 * long as @view. */
void stal_exporter_attach (GtkWidget *view, StalDocument *document);
