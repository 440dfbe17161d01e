/* Brings in _(), N_() and ngettext() for this project's text domain. */
#pragma once

#include "config.h"

#include <glib/gi18n-lib.h>
