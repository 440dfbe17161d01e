#include "model/facts.h"

#include "base/i18n.h"

static const struct
{
  const char *key;
  const char *title;
} facts[STAL_N_FACTS] = {
  [STAL_FACT_TEMPLATE] = { "template", N_ ("Template") },
  [STAL_FACT_PROFILE_KIND] = { "profile_kind", N_ ("Kind of profile") },
  [STAL_FACT_TARGET] = { "target", N_ ("Target process") },
  [STAL_FACT_DEVICE] = { "device", N_ ("Device") },
  [STAL_FACT_SYSTEM] = { "system", N_ ("System") },
  [STAL_FACT_INSTRUMENTS_VERSION] = { "instruments_version", N_ ("Instruments version") },
  [STAL_FACT_START_DATE] = { "start_date", N_ ("Start date") },
  [STAL_FACT_END_REASON] = { "end_reason", N_ ("End reason") },
};

const char *
stal_fact_get_key (StalFact fact)
{
  return facts[fact].key;
}

const char *
stal_fact_get_title (StalFact fact)
{
  return _ (facts[fact].title);
}
