/* The source file of the selected function, with line numbers and the weight of each line. */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_SOURCE_VIEW (stal_source_view_get_type ())
G_DECLARE_FINAL_TYPE (StalSourceView, stal_source_view, STAL, SOURCE_VIEW, AdwBin)

void stal_source_view_follow (StalSourceView *self, StalDocument *document);
/* The line to show; STAL_NONE for the hottest. */
void stal_source_view_set_line (StalSourceView *self, StalLineId line);

/* Why a list of lines for @trace may be empty. */
const char *stal_source_get_empty_text (const StalTrace *trace);
