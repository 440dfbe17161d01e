/* The row of figures above the frames, and the verdict. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_FIGURES_BAR (stal_figures_bar_get_type ())
G_DECLARE_FINAL_TYPE (StalFiguresBar, stal_figures_bar, STAL, FIGURES_BAR, AdwBin)

GtkWidget *stal_figures_bar_new (StalDocument *document);
