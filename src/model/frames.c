#include "model/frames.h"

void
stal_pipeline_clear (StalPipeline *self)
{
  STAL_ARRAY_FOREACH (display, &self->displays)
    stal_array_clear (&display->vsyncs);
  stal_array_clear (&self->displays);
  stal_array_clear (&self->frames);
  stal_array_clear (&self->parts);
  stal_array_clear (&self->stages);
}

const StalDisplay *
stal_pipeline_find_display (const StalPipeline *self, const StalFrame *frame)
{
  if (frame && frame->display != STAL_NONE && self->displays.data[frame->display].period_ns > 0)
    return &self->displays.data[frame->display];
  return self->main_display < self->displays.len ? &self->displays.data[self->main_display] : NULL;
}
