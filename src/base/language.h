/* Makes a program speak the user's language. */
#pragma once

/* Takes the locale from the environment and finds the translations. Call it first in main(). */
void stal_language_init (void);
