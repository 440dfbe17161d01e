/* What image lists and symbol archives have in common. */
#pragma once

#include "io/little-endian.h"

#define STAL_SEGMENT_NAME_SIZE 16
