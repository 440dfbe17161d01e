#include "base/progress.h"

#include <stdatomic.h>

struct StalProgress
{
  _Atomic guint64 done;
  _Atomic guint64 total;
  GCancellable *cancellable;
};

StalProgress *
stal_progress_new (void)
{
  StalProgress *self = g_atomic_rc_box_new0 (StalProgress);

  self->cancellable = g_cancellable_new ();
  return self;
}

StalProgress *
stal_progress_ref (StalProgress *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer self)
{
  g_object_unref (((StalProgress *) self)->cancellable);
}

void
stal_progress_unref (StalProgress *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
stal_progress_add_total (StalProgress *self, guint64 bytes)
{
  self->total += bytes;
}

void
stal_progress_forget_total (StalProgress *self)
{
  self->total = 0;
}

void
stal_progress_advance (StalProgress *self, guint64 bytes)
{
  self->done += bytes;
}

guint64
stal_progress_get_done (StalProgress *self)
{
  return self->done;
}

double
stal_progress_get_fraction (StalProgress *self)
{
  guint64 total = self->total;
  guint64 done = self->done;

  return total ? (double) MIN (done, total) / (double) total : -1;
}

GCancellable *
stal_progress_get_cancellable (StalProgress *self)
{
  return self->cancellable;
}

gboolean
stal_progress_check (StalProgress *self, GError **error)
{
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}
