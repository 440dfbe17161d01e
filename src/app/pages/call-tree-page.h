/* The Call Tree page. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_CALL_TREE_PAGE (stal_call_tree_page_get_type ())
G_DECLARE_FINAL_TYPE (StalCallTreePage, stal_call_tree_page, STAL, CALL_TREE_PAGE, AdwBin)

GtkWidget *stal_call_tree_page_new (StalDocument *document);
