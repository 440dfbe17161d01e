/* ELF files on disk, and the search for those that belong to a binary of a recording. */
#pragma once

#include "symbols/symbolizer.h"

#include <gelf.h>
#include <stdio.h>

/* The path that stands for the copy of the vdso in this process. */
#define STAL_VDSO "[vdso]"

/* Opens @path for reading only if it is a regular file with stored contents, so that it cannot
 * block or have effects. Else NULL. */
FILE *stal_open_regular_file (const char *path);

/* The paths of the files in and below @folders. A limit leaves out the deepest. */
GPtrArray *stal_list_files (const char *const *folders);

/* NULL unless @path is an ELF file with @build_id, which may be empty for any. One thread at a time
 * may use the result. Free it with elf_end(). */
Elf *stal_elf_open (const char *path, const char *build_id);
/* A descriptor from which another program can read the ELF file at @path, or -1. */
int stal_elf_open_descriptor (const char *path);
/* In hexadecimal; empty if it has none. */
char *stal_elf_dup_build_id (Elf *elf);
/* Whether @text is a build id in lower-case hexadecimal. */
gboolean stal_is_build_id (const char *text);
/* The section called @name, or NULL if the file has none with contents. */
Elf_Scn *stal_elf_find_section (Elf *elf, const char *name, GElf_Shdr *header);

/* Stands in for a build id once the file at @path is known to be the one that ran. It matches for
 * as long as the file stays as it is. */
char *stal_dup_file_stamp (const char *path);

/* Copies the binary at @path into perf's cache of builds, where a finder looks for it once it has
 * been rebuilt. Nothing happens unless it has @build_id, nor to the system's own files. */
void stal_keep_binary (const char *path, const char *build_id);

typedef struct StalFileFinder StalFileFinder;

/* The files that were found for one binary. Any path may be NULL. */
typedef struct
{
  char *build_id; /* that all of them have; may be empty */
  char *code;
  char *symbols;        /* has a full symbol table */
  char *debug;          /* has DWARF */
  gboolean has_changed; /* the file at the recorded path is another build */
} StalBinaryFiles;

/* @folders, which may be NULL, are searched before the system's places. Any thread may use it. */
StalFileFinder *stal_file_finder_new (const char *const *folders);
void stal_file_finder_free (StalFileFinder *self);
StalBinaryFiles stal_file_finder_find (StalFileFinder *self, StalBinary binary);
/* The paths at which a file called @name may be that is no ELF file, such as a copy of kallsyms. */
GPtrArray *stal_file_finder_list_places (StalFileFinder *self, const char *name,
                                         const char *build_id);
void stal_binary_files_clear (StalBinaryFiles *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Elf, elf_end)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (FILE, fclose)
