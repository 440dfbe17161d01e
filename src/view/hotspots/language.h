/* The language of a program, as far as its names and paths tell. Advice is chosen by it. */
#pragma once

#include "analysis/hotspots/hotspots.h"

/* Each is a bit, so that advice can name the languages that it fits. */
typedef enum
{
  STAL_LANGUAGE_UNKNOWN = 1 << 0,
  STAL_LANGUAGE_C = 1 << 1,
  STAL_LANGUAGE_CXX = 1 << 2,
  STAL_LANGUAGE_RUST = 1 << 3,
  STAL_LANGUAGE_GO = 1 << 4,
  STAL_LANGUAGE_SWIFT = 1 << 5,
  STAL_LANGUAGE_OBJC = 1 << 6,
  STAL_LANGUAGE_JVM = 1 << 7,
  STAL_LANGUAGE_DOTNET = 1 << 8,
  STAL_LANGUAGE_JAVASCRIPT = 1 << 9,
  STAL_LANGUAGE_PYTHON = 1 << 10,
  STAL_LANGUAGE_RUBY = 1 << 11,
  STAL_LANGUAGE_PHP = 1 << 12,

  /* Their programmers do not choose how data lies in memory. */
  STAL_LANGUAGES_SCRIPTED =
      STAL_LANGUAGE_JAVASCRIPT | STAL_LANGUAGE_PYTHON | STAL_LANGUAGE_RUBY | STAL_LANGUAGE_PHP,
  STAL_LANGUAGES_HOSTED = STAL_LANGUAGES_SCRIPTED | STAL_LANGUAGE_JVM | STAL_LANGUAGE_DOTNET,
} StalLanguage;

/* By the extension of a source file. */
StalLanguage stal_path_find_language (const char *path);
/* The commonest among its functions. Quick, however many there are. */
StalLanguage stal_trace_find_language (const StalTrace *trace);
/* That of its own code, or else of the trace. */
StalLanguage stal_hotspot_find_language (const StalHotspot *self, const StalTrace *trace);
