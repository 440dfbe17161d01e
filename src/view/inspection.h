/* What there is to say about one slice or sample, as plain lines of text. Making one may read the
 * trace's file and pass over all its flows, so it is work for a worker. */
#pragma once

#include "model/trace.h"

/* No more than this is listed under a heading, or shown of a text. */
#define STAL_INSPECTION_MAX_FIELDS 100
#define STAL_INSPECTION_MAX_CHARS 600

typedef struct
{
  char *name;
  char *value;
  StalSliceRef link; /* the slice that the value names, or STAL_NO_SLICE */
  guint32 span;      /* the span of a task that the value names, or STAL_NONE */
} StalField;

typedef struct
{
  STAL_ARRAY (StalField) fields;
  gsize n_left_out;
  char *heading;
  char *note; /* what the reader should know about these fields, or NULL */
} StalFieldGroup;

typedef struct
{
  STAL_ARRAY (StalFieldGroup) groups; /* the first is headed by the name */
  StalStackId stack;
  GString *text; /* the whole inspection, with nothing shortened or left out */
} StalInspection;

StalInspection *stal_inspect_slice (const StalTrace *trace, StalSliceRef slice);
StalInspection *stal_inspect_sample (const StalTrace *trace, StalSampleRef sample);
void stal_inspection_free (StalInspection *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (StalInspection, stal_inspection_free)
