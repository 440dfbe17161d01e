/* The tracks that show, one below the other. */
#pragma once

#include "render/timeline/scene.h"

typedef struct
{
  StalTrackId track;
  guint32 indent;
  gboolean expandable;
  gboolean expanded;
  double top;
  double height;
} StalTrackRow;

typedef struct
{
  STAL_ARRAY (StalTrackRow) rows;
  double height;
} StalTrackRows;

/* One pass over the tracks; needed after STAL_CHANGE_LAYOUT. */
void stal_track_rows_update (StalTrackRows *self, const StalTrace *trace,
                             const StalViewState *state);
void stal_track_rows_clear (StalTrackRows *self);

/* The row at @y from the top of the first, or NULL. */
const StalTrackRow *stal_track_rows_pick (const StalTrackRows *self, double y);
const StalTrackRow *stal_track_rows_find (const StalTrackRows *self, StalTrackId track);
/* Whether @x is on the row's triangle. */
gboolean stal_track_row_is_on_expander (const StalTrackRow *row, double x);

/* Paints the rows that fall in @area when the first starts at @top. */
void stal_track_rows_paint (const StalTrackRows *self, const StalScene *scene, StalCanvas *canvas,
                            StalRect area, double top);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalTrackRows, stal_track_rows_clear)
