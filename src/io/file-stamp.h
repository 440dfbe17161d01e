/* Tells whether a file is still what it was, for those who come back to it later. */
#pragma once

#include <glib.h>
#include <sys/stat.h>

typedef struct
{
  gint64 size;
  struct timespec modified;
} StalFileStamp;

static inline StalFileStamp
stal_file_stamp_take (const struct stat *status)
{
  return (StalFileStamp){ status->st_size, status->st_mtim };
}

static inline gboolean
stal_file_stamp_matches (const StalFileStamp *self, const struct stat *status)
{
  return self->size == status->st_size && self->modified.tv_sec == status->st_mtim.tv_sec &&
         self->modified.tv_nsec == status->st_mtim.tv_nsec;
}
