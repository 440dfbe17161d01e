/* The Compare page: the choice of a baseline, then what changed, as a table and a flame graph. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_COMPARE_PAGE (stal_compare_page_get_type ())
G_DECLARE_FINAL_TYPE (StalComparePage, stal_compare_page, STAL, COMPARE_PAGE, AdwBin)

GtkWidget *stal_compare_page_new (StalDocument *document);
