/* The Libraries page: the cost of each binary and module, and whose code it is. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_LIBRARIES_PAGE (stal_libraries_page_get_type ())
G_DECLARE_FINAL_TYPE (StalLibrariesPage, stal_libraries_page, STAL, LIBRARIES_PAGE, AdwBin)

GtkWidget *stal_libraries_page_new (StalDocument *document);
