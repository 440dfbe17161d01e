/* One line that says what a view's figures cover. */
#pragma once

#include "analysis/profile.h"

/* Such as "5.00 ms of 20.00 ms shown (25.0%) · sampled, 5 samples". */
char *stal_summary_describe_profile (const StalProfile *profile);
