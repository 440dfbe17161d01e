#include "base/category.h"

#include "base/i18n.h"

const char *
stal_category_get_name (StalCategory category)
{
  static const char *const names[] = { "user", "library", "system", "runtime" };
  return names[category];
}

const char *
stal_category_get_title (StalCategory category)
{
  static const char *const titles[] = { N_ ("Your code"), N_ ("Libraries"), N_ ("System"),
                                        N_ ("Runtime") };
  return _ (titles[category]);
}
