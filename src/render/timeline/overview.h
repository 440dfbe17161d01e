/* The whole trace in one strip, with the viewport and the range marked. */
#pragma once

#include "render/timeline/scene.h"

#define STAL_OVERVIEW_HEIGHT 26

void stal_overview_paint (const StalScene *scene, StalCanvas *canvas, double top);
