/* States keep their English names in the model, in options and in files for programs. */
#pragma once

/* What people read for a thread's or task's state: @name itself unless it is a common one. */
const char *stal_state_get_title (const char *name);
