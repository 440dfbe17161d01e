/* One line on the baseline: its loading, why that failed, or what the two sides are. It is hidden
 * while there is none. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_BASELINE_BAR (stal_baseline_bar_get_type ())
G_DECLARE_FINAL_TYPE (StalBaselineBar, stal_baseline_bar, STAL, BASELINE_BAR, AdwBin)

GtkWidget *stal_baseline_bar_new (StalDocument *document);
