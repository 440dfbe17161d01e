/* Searches by name, counts and weighs the matches, steps through them and filters by them. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_SEARCH_BAR (stal_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (StalSearchBar, stal_search_bar, STAL, SEARCH_BAR, AdwBin)

/* Adds to @actions "search" (the text), "find" (opens and focuses), "find-next", "find-previous",
 * "search-filter", "search-order" ("weight" or "time") and the booleans "search-bar" and
 * "search-regex". The visible one of @pages decides whether steps select nodes or functions. */
GtkWidget *stal_search_bar_new (StalDocument *document, GActionMap *actions, GtkStack *pages);
