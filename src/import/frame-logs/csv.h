/* Rows of numbers under a header, as a tool writes them or a spreadsheet saves them. */
#pragma once

#include "import/importer.h"
#include "io/line-scanner.h"

typedef struct
{
  StalImport *import;
  StalLineScanner lines;
  char separator;
  GStrv header;
  GString *row;                    /* its cells, each followed by NUL */
  STAL_ARRAY (const char *) cells; /* in `row` */
  gboolean is_damaged;             /* a cell of this row that was asked for is no number */
} StalCsv;

/* Whether one of the first lines is a header with the columns @first and @second. */
gboolean stal_csv_sniff (const char *head, gsize length, const char *first, const char *second);
/* Reads up to and including the header that has the column @first. */
StalCsv stal_csv_open (StalImport *import, StalSource *source, const char *first);
void stal_csv_clear (StalCsv *self);
/* The column of the first of @names, which blanks separate, that the header has; or -1. */
int stal_csv_find (const StalCsv *self, const char *names);
/* Moves to the next whole row that is not empty. FALSE at the end. */
gboolean stal_csv_next (StalCsv *self);
/* Counts the row among those that could not be read. */
void stal_csv_reject (StalCsv *self);
/* Empty for column -1. */
const char *stal_csv_get_text (const StalCsv *self, int column);
/* NAN if the value is missing. */
double stal_csv_get_number (StalCsv *self, int column);
/* Whether a spreadsheet cut the number to a few digits and an exponent, as in 1.86E+12. */
gboolean stal_csv_is_rounded (const StalCsv *self, int column);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StalCsv, stal_csv_clear)
