/* A row for each frame, whose selection is the timeline's. */
#pragma once

#include "app/document.h"
#include "app/widgets/table-view.h"

StalTableView *stal_frame_list_new (StalDocument *document);
void stal_frame_list_set_missed_only (StalTableView *list, gboolean missed_only);
