/* Watches the real program from inside. The linker's --wrap puts these observers between its
 * parts, so the program itself has no hooks. */
#pragma once

#include "base/progress.h"

/* Times are g_get_monotonic_time()'s, and 0 until the thing has happened. */
typedef struct
{
  StalProgress *_Atomic progress; /* of the latest load */
  _Atomic gint64 load_end;        /* when its worker returned */
  _Atomic gint64 duration_ns;     /* of its trace, or 0 if it gave none */
  gint64 flame_magnitude;         /* of the profile that the flame graph last painted */
  /* The longest that the main thread was away from poll(), before and after the load's end. */
  gint64 loading_stall_us;
  gint64 showing_stall_us;
} Watch;

extern Watch watch;

/* Forgets everything. No load may be running. */
void watch_reset (void);

/* The benchmark's own: the program's main() calls it in place of g_application_run(). */
int drive (GApplication *application, int argc, char **argv) __asm__("__wrap_g_application_run");
