/* What the actions that export share with those that copy. */
#pragma once

#include "app/export/exporter.h"
#include "app/export/subjects.h"

struct _StalExporter
{
  GObject parent_instance;
  GtkWidget *view;  /* weak */
  GtkWidget *focus; /* weak; the last inside the view, since an open menu takes the real one */
  StalDocument *document;
};

void stal_exporter_add_action (StalExporter *self, const char *name, const GVariantType *type,
                               GCallback activate);
/* Enables those that apply to what shows. */
void stal_exporter_update_actions (StalExporter *self);
/* A toast, unless the window has closed. */
void stal_exporter_tell (StalExporter *self, const char *message);
