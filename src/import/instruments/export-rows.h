/* Turns the XML inside a <row> into values, following `id` and `ref`. */
#pragma once

#include "import/instruments/values.h"
#include "io/xml-scanner.h"

typedef struct StalRowReader StalRowReader;

typedef enum
{
  STAL_ROW_WHOLE,
  STAL_ROW_DAMAGED,     /* read up to its end tag, but not to be trusted */
  STAL_ROW_INTERRUPTED, /* by a token that belongs to the document around it */
} StalRowStatus;

StalRowReader *stal_row_reader_new (StalValues *values, StalXmlScanner *scanner);
void stal_row_reader_free (StalRowReader *self);

/* For the start of a document, where ids start again. */
void stal_row_reader_forget_ids (StalRowReader *self);

/* Reads on from a row's start tag. @last is the last token taken. */
StalRowStatus stal_row_reader_read (StalRowReader *self, StalXmlToken *last);
/* The StalValues of the row just read. */
const StalIds *stal_row_reader_get_cells (const StalRowReader *self);
