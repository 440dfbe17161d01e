/* The Calls page: exact figures for each function, and the calls of the picked one. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_CALLS_PAGE (stal_calls_page_get_type ())
G_DECLARE_FINAL_TYPE (StalCallsPage, stal_calls_page, STAL, CALLS_PAGE, AdwBin)

GtkWidget *stal_calls_page_new (StalDocument *document);
