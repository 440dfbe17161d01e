/* The forms that Instruments gives a call stack, as model ids. */
#pragma once

#include "import/instruments/values.h"

/* @name may be empty; @binary and @source are values of those types, or empty. */
StalValue stal_values_add_frame (StalValues *self, const char *name, guint64 address,
                                 StalValue binary, StalValue source);
/* The stack with its leaf's address and line; STAL_STACK_ROOT if @value holds none. */
StalCode stal_values_get_stack (StalValues *self, StalValue value);
