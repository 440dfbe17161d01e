/* What another program prints, as a stream. */
#pragma once

#include "io/stream.h"

/* Starts @argv with @launcher, whose flags it sets. What is read advances @progress, and freeing
 * the stream ends the program. If the program fails, the stream ends in STAL_ERROR_DAMAGED with the
 * gist of its standard error; otherwise that gist is left in @remarks, which must outlive the
 * stream.
 * @title names the program in messages. */
StalStream *stal_process_open (GSubprocessLauncher *launcher, const char *const *argv,
                               const char *title, GString *remarks, StalProgress *progress,
                               GError **error);
