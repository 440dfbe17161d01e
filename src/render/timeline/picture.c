#include "render/timeline/picture.h"

#include "analysis/search.h"
#include "base/error.h"
#include "base/i18n.h"
#include "render/picture.h"
#include "render/timeline/ruler.h"
#include "render/timeline/tracks.h"
#include "view/track-layout.h"

typedef struct
{
  StalScene scene;
  StalTrackRows *parts[2];
} Timeline;

static void
paint (gconstpointer subject, StalCanvas *canvas)
{
  const Timeline *self = subject;
  double top = STAL_RULER_HEIGHT;

  stal_ruler_paint (&self->scene, canvas, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (self->parts); i++)
    {
      double height = self->parts[i]->height;
      if (height > 0)
        stal_tracks_paint (self->parts[i], &self->scene, canvas,
                           (StalRect){ 0, top, canvas->width, height }, top);
      top += height;
    }
}

gboolean
stal_timeline_picture_write (const StalTrace *trace, const StalViewState *state,
                             const StalIds *flows, double width, gboolean dark, const char *path,
                             GError **error)
{
  if (!trace->has_time)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_EMPTY,
                   _ ("This profile has no timestamps, so there is no timeline."));
      return FALSE;
    }
  StalMeasureId measure = stal_track_layout_get_measure (trace, state);
  g_autofree guint8 *matches =
      stal_search_dup_matches (trace, state->search, state->search_is_regex);
  g_autoptr (StalUsage) usage =
      measure == STAL_NONE
          ? NULL
          : stal_usage_new (trace, measure, &state->operations, state->function, matches, NULL);
  g_autofree guint8 *categories = stal_operations_dup_categories (&state->operations, trace);
  g_auto (StalTrackRows) pinned = { .pinned = TRUE };
  g_auto (StalTrackRows) tracks = { 0 };

  stal_track_rows_update (&pinned, trace, state);
  stal_track_rows_update (&tracks, trace, state);
  Timeline timeline = { { trace, state, usage, matches, *flows, width, categories },
                        { &pinned, &tracks } };
  return stal_picture_write (&(StalPicture){ width,
                                             STAL_RULER_HEIGHT + pinned.height + tracks.height,
                                             dark, paint, &timeline },
                             path, error);
}
