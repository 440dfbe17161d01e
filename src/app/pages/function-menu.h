/* The context menu of a function, the same in every tree, graph and list. */
#pragma once

#include "app/document.h"

GMenu *stal_function_menu_new (StalDocument *document, StalFunctionId function);
