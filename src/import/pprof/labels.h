/* The labels of a sample that say whose it is. The format defines none, so these are customs. */
#pragma once

#include "import/pprof/message.h"

typedef struct
{
  gint64 number; /* or STAL_NO_NUMBER */
  StalStringId name;
} StalPprofIdentity;

typedef struct
{
  StalPprofIdentity process;
  StalPprofIdentity thread;
} StalPprofOwner;

#define STAL_PPROF_NO_OWNER ((StalPprofOwner){ { STAL_NO_NUMBER }, { STAL_NO_NUMBER } })

void stal_pprof_read_label (StalPprofMessage *message, StalByteReader label, StalPprofOwner *owner);
StalThreadId stal_pprof_intern_thread (StalBuilder *builder, const StalPprofOwner *owner);
