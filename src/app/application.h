/* The application: opens windows, and owns the actions that belong to none of them. */
#pragma once

#include <gio/gio.h>

GApplication *stal_application_new (void);
