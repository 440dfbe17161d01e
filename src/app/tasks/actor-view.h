/* The list of actors, worst contention first. */
#pragma once

#include "app/document.h"

GtkWidget *stal_actor_view_new (StalDocument *document);
