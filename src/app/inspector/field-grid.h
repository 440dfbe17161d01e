/* The groups of an inspection as headings, and names beside values that can be selected. */
#pragma once

#include "view/inspection.h"

#include <gtk/gtk.h>

GtkWidget *stal_field_grid_new (const StalInspection *inspection);
