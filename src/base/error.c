#include "base/error.h"

GQuark
stal_error_quark (void)
{
  return g_quark_from_static_string ("stal-error");
}
