/* A table view's pointer and keys: opening and closing rows, and asking for the context menu. */
#pragma once

#include "app/widgets/table-view.h"

void stal_table_input_install (GtkWidgetClass *class);
void stal_table_input_attach (StalTableView *self);
