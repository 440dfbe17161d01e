/* A track's name, with its triangle and, when pinned, its button to unpin. */
#pragma once

#include "render/timeline/track-rows.h"

typedef enum
{
  STAL_HEADER_NAME,
  STAL_HEADER_EXPANDER,
  STAL_HEADER_UNPIN,
} StalHeaderPart;

/* @visible is the part of the header that is on screen; the name stays inside it. */
void stal_track_header_paint (const StalScene *scene, StalCanvas *canvas, const StalTrackRow *row,
                              StalRect rect, StalRect visible, gboolean pinned);
StalHeaderPart stal_track_header_pick (const StalTrackRow *row, double x, gboolean pinned);
