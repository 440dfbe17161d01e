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
