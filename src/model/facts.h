/* What a file says about how it was recorded. The list is closed so that nothing private, such as
 * the environment or the machine's name, can get into it. */
#pragma once

#include <glib.h>

/* In the order shown. */
typedef enum
{
  STAL_FACT_TEMPLATE,
  STAL_FACT_PROFILE_KIND,
  STAL_FACT_TARGET,
  STAL_FACT_DEVICE,
  STAL_FACT_SYSTEM,
  STAL_FACT_INSTRUMENTS_VERSION,
  STAL_FACT_START_DATE,
  STAL_FACT_END_REASON,
  STAL_N_FACTS,
} StalFact;

/* For scripts. */
const char *stal_fact_get_key (StalFact fact);
/* Translated. */
const char *stal_fact_get_title (StalFact fact);
