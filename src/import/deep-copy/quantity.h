/* A figure as Instruments shows it, such as "4.93 s  100.0%" or "1.234,5ms". */
#pragma once

#include "base/units.h"
#include "io/line-scanner.h"

typedef struct
{
  gint64 value;
  gint64 step; /* the worth of its last digit */
  StalUnit unit;
} StalQuantity;

/* The decimal mark of the percentage that ends @cell, or else a full stop. */
char stal_quantity_find_mark (StalTextSpan cell);
/* @mark settles whether "1,234" has decimals. @implied_unit is for a bare number, and may be "". */
gboolean stal_quantity_parse (StalTextSpan cell, char mark, const char *implied_unit,
                              StalQuantity *quantity);
