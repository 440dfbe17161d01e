/* The code that a trace mentions. A frame is a function, never an address. */
#pragma once

#include "base/category.h"
#include "model/ids.h"

typedef struct
{
  const char *name; /* a binary's file name */
  const char *path; /* as recorded; may be empty */
  StalCategory category;
} StalLibrary;

typedef enum
{
  STAL_FUNCTION_UNNAMED = 1 << 0, /* the trace has no symbol; the name is an address or the like */
  STAL_FUNCTION_PLACEHOLDER = 1 << 1, /* no code at all, such as "[no stack]" */
} StalFunctionFlags;

typedef struct
{
  const char *name;
  const char *source_path; /* empty if unknown */
  StalLibraryId binary;    /* or STAL_NONE */
  guint8 category;         /* a StalCategory */
  guint8 flags;            /* StalFunctionFlags */
} StalFunction;

typedef struct
{
  const char *path;
  guint32 number;
} StalSourceLine;
