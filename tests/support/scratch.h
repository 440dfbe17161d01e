/* A temporary folder for one test. Paths from here last until the test ends. */
#pragma once

#include <glib.h>

/* The path of @name in the folder; its parent folders exist. */
const char *stal_scratch_path (const char *name);
/* Writes a file and returns its path. A @length of -1 means that @contents ends in NUL. */
const char *stal_scratch_write (const char *name, const void *contents, gssize length);
/* The runner calls this after each test. */
void stal_scratch_remove (void);
