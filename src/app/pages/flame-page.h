/* The Flame Graph page. */
#pragma once

#include "app/document.h"

GtkWidget *stal_flame_page_new (StalDocument *document);
/* "color-by", which works before the page has been shown. */
void stal_flame_page_install_actions (GActionMap *map, StalDocument *document);
