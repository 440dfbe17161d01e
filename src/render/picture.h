/* Saves a painting as SVG, PNG or PDF. */
#pragma once

#include "render/canvas.h"

typedef struct
{
  double width;
  double height;
  gboolean dark;
  void (*paint) (gconstpointer subject, StalCanvas *canvas);
  gconstpointer subject;
} StalPicture;

/* Whether @path ends in the extension of a format that can be written. */
gboolean stal_picture_can_write (const char *path);
/* Replaces the file at @path, or leaves it as it was. */
gboolean stal_picture_write (const StalPicture *self, const char *path, GError **error);
