/* The Frames page: the figures of a process's frames, above its frames, its stages or a comparison.
 */
#pragma once

#include "app/document.h"

#include <adwaita.h>

#define STAL_TYPE_FRAMES_PAGE (stal_frames_page_get_type ())
G_DECLARE_FINAL_TYPE (StalFramesPage, stal_frames_page, STAL, FRAMES_PAGE, AdwBin)

GtkWidget *stal_frames_page_new (StalDocument *document);
