/* The Tables page: the recording's own tables, row by row. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_TABLES_PAGE (stal_tables_page_get_type ())
G_DECLARE_FINAL_TYPE (StalTablesPage, stal_tables_page, STAL, TABLES_PAGE, AdwBin)

GtkWidget *stal_tables_page_new (StalDocument *document);
