/* What an empty window shows: Open, recent files, the bundled samples, and how to record. */
#pragma once

#include <adwaita.h>

#define STAL_TYPE_START_PAGE (stal_start_page_get_type ())
G_DECLARE_FINAL_TYPE (StalStartPage, stal_start_page, STAL, START_PAGE, AdwBin)
