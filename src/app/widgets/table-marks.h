/* Keeps a table view's colour marks and search highlights up to date with the view state. */
#pragma once

#include "app/document.h"
#include "app/widgets/table-view.h"

/* For a view that is filled by hand; those of table-follow.h do this themselves. */
void stal_table_view_follow_marks (StalTableView *self, StalDocument *document);
