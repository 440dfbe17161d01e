/* Searches by name, counts the matching slices and steps through them. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_SEARCH_BAR (stal_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (StalSearchBar, stal_search_bar, STAL, SEARCH_BAR, AdwBin)

/* Adds to @actions "search" (the text), "find" (opens and focuses), "find-next", "find-previous"
 * and the boolean "search-bar". */
GtkWidget *stal_search_bar_new (StalDocument *document, GActionMap *actions);
