/* The libraries, functions and source lines that a trace mentions. */
#pragma once

#include "base/category.h"
#include "model/ids.h"

typedef struct
{
  const char *name; /* a binary's file name, or a module's name */
  const char *path; /* as recorded; may be empty */
  StalCategory category;
  gboolean is_module; /* a part of one or more binaries, known from the names of its functions */
  StalFunctionId bar; /* the frame that a run of its frames collapses to */
  /* The name or, if another binary has it too, enough of the path's end to tell them apart. */
  const char *label;
} StalLibrary;

typedef enum
{
  STAL_FUNCTION_UNNAMED = 1 << 0, /* the trace has no symbol; the name is an address or the like */
  STAL_FUNCTION_PLACEHOLDER = 1 << 1, /* no code at all, such as "[no stack]" */
  STAL_FUNCTION_GROUP = 1 << 2,       /* a placeholder for a thread or a state, above the roots */
} StalFunctionFlags;

/* What the frames of a function are, over the whole trace. */
typedef enum
{
  STAL_INLINED_NEVER,
  STAL_INLINED_SOMETIMES,
  STAL_INLINED_ALWAYS,
} StalInlining;

/* The name of a function that has none. It is always shown with its place. */
#define STAL_ANONYMOUS "(anonymous)"

/* A function is known by its name and binary. Namesakes differ in where they start, and their names
 * end in that place: "update:12:3", "work (b.c:40)" or "work@0x1140". */
typedef struct
{
  const char *name;
  const char *short_name;  /* for bars and rows; often the same */
  const char *bare_name;   /* without a namesake's place; else the same pointer as `name` */
  const char *source_path; /* empty if unknown */
  guint64 start_address;   /* these three are 0 if unknown */
  guint32 start_line;
  guint32 start_column;
  StalLibraryId binary; /* or STAL_NONE */
  StalLibraryId module; /* or STAL_NONE */
  guint8 category;      /* a StalCategory */
  guint8 role;          /* a StalRole */
  guint8 waits_for;     /* a StalWaitKind */
  guint8 flags;         /* StalFunctionFlags */
  guint8 inlining;      /* a StalInlining */
} StalFunction;

/* Whether it is the user's own code, and has a name to show. */
static inline gboolean
stal_function_is_own (const StalFunction *self)
{
  return self->category == STAL_CATEGORY_USER && self->flags == 0 && self->role == STAL_ROLE_NONE;
}

typedef struct
{
  const char *path;
  guint32 number;
} StalSourceLine;

/* The file's spelling of a function or binary that the trace names otherwise, as it does JIT code.
 */
typedef struct
{
  const char *spelling;
  const char *name;
} StalAlias;
