/* The Top Functions page: the cost of each function, and the callers and callees of the selected
 * one. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_TOP_FUNCTIONS_PAGE (stal_top_functions_page_get_type ())
G_DECLARE_FINAL_TYPE (StalTopFunctionsPage, stal_top_functions_page, STAL, TOP_FUNCTIONS_PAGE,
                      AdwBin)

GtkWidget *stal_top_functions_page_new (StalDocument *document);
