/* The typed values that fill the cells of Instruments' tables, whatever file they came from.
 *
 * A value is a number, a text or a list of child values, with a label: the form that Instruments
 * displays. Values are shared between cells, and are kept as one small record each. Frames and
 * stacks of frames, the bulk of most recordings, are reduced to model ids as they are added. */
#pragma once

#include "import/importer.h"

/* A position in the store, or STAL_NONE for an empty cell. Every getter accepts STAL_NONE. */
typedef guint32 StalValueId;

/* The engineering types that the code names. Others get ids from stal_values_intern_type(). */
typedef guint32 StalType;
enum
{
  STAL_TYPE_NONE,
  STAL_TYPE_ANY,
  STAL_TYPE_BACKTRACE,
  STAL_TYPE_BINARY,
  STAL_TYPE_CYCLE_WEIGHT,
  STAL_TYPE_FRAME,
  STAL_TYPE_KPERF_BT,
  STAL_TYPE_PATH,
  STAL_TYPE_PID,
  STAL_TYPE_PROCESS,
  STAL_TYPE_SENTINEL,
  STAL_TYPE_SOURCE,
  STAL_TYPE_TAGGED_BACKTRACE,
  STAL_TYPE_TEXT_ADDRESS,
  STAL_TYPE_TEXT_ADDRESSES,
  STAL_TYPE_TEXT_BACKTRACE,
  STAL_TYPE_THREAD,
  STAL_TYPE_TID,
  STAL_TYPE_WEIGHT,
  STAL_N_NAMED_TYPES,
};

typedef enum
{
  STAL_STORED_NUMBER,
  STAL_STORED_TEXT,
  STAL_STORED_COMPOUND,
  STAL_STORED_CODE, /* a binary, source line, frame or stack that is already in the model */
} StalStoredKind;

/* A binary, source line, frame or backtrace, by its ids in the model. */
typedef struct
{
  guint32 id;     /* a mapping, a path, a location or a backtrace */
  guint32 detail; /* the number of a source line, or the function of a frame */
} StalCode;

typedef struct __attribute__ ((packed, aligned (4)))
{
  guint64 content;  /* the number, or the start and length of the text or children */
  guint32 label;    /* a position in `texts`; for code, its detail */
  guint32 model_id; /* what the value became in the model, or STAL_NONE until it is asked for */
  guint32 type : 30;
  guint32 kind : 2;
} StalValueRecord;

/* In place of a label's position: the label is the number as a clock, such as "01:02.345.678".
 * Every row of an export has such a label, so it is not stored. */
#define STAL_LABEL_CLOCK STAL_NONE
#define STAL_CLOCK_LENGTH 13

/* Writes @ns as a clock, without a NUL. Minutes wrap around at 100. */
static inline void
stal_write_clock (guint64 ns, char text[STAL_CLOCK_LENGTH])
{
  guint32 seconds = ns / 1000000000 % 6000;
  guint64 digits = (seconds / 60 * 100 + seconds % 60) * (guint64) 1000000 + ns / 1000 % 1000000;

  for (int i = STAL_CLOCK_LENGTH; i-- > 0;)
    {
      text[i] = "00:00.000.000"[i];
      if (text[i] != '0')
        continue;
      text[i] = (char) ('0' + digits % 10);
      digits /= 10;
    }
}

/* Appends a number as people read it. */
typedef void (*StalNumberFormat) (guint64 number, GString *out);

typedef struct
{
  StalImport
      *import; /* NULL after the load, when only functions that take a constant may be used */
  const StalTrace *trace; /* not referenced */
  StalStringPool *type_names;
  STAL_ARRAY (StalNumberFormat) number_formats; /* by type, as far as any has one */
  STAL_ARRAY (StalValueRecord) records;
  STAL_ARRAY (char) texts;
  StalIds children;
  StalIntMap locations_by_address;
  StalIds path;     /* scratch for one stack */
  gboolean is_full; /* a value did not fit, and STAL_NONE was returned for it */
} StalValues;

void stal_values_init (StalValues *self, StalImport *import);
void stal_values_clear (StalValues *self);

StalType stal_values_intern_type (StalValues *self, const char *name, gssize length);
/* For the numbers of @type that have no label. */
void stal_values_set_number_format (StalValues *self, StalType type, StalNumberFormat format);

/* FALSE unless the numbers of @type are amounts of something, rather than ids, codes or times. */
gboolean stal_values_find_unit (const StalValues *self, StalType type, StalUnit *unit);

/* Adding. A @label ends in NUL. */

StalValueId stal_values_add_scalar (StalValues *self, StalType type, const char *label,
                                    const char *text, gsize length);
StalValueId stal_values_add_number (StalValues *self, StalType type, guint64 number);
StalValueId stal_values_add_compound (StalValues *self, StalType type, const char *label,
                                      const StalValueId *children, gsize n_children);
StalValueId stal_values_add_code (StalValues *self, StalType type, StalCode code);

/* Reading */

static inline StalType
stal_values_get_type (const StalValues *self, StalValueId value)
{
  return value == STAL_NONE ? STAL_TYPE_NONE : self->records.data[value].type;
}

static inline gboolean
stal_type_is_backtrace (StalType type)
{
  return type == STAL_TYPE_BACKTRACE || type == STAL_TYPE_TAGGED_BACKTRACE ||
         type == STAL_TYPE_TEXT_BACKTRACE;
}

/* FALSE, leaving @code alone, if @value is something else. */
static inline gboolean
stal_values_get_code (const StalValues *self, StalValueId value, StalCode *code)
{
  if (value == STAL_NONE || self->records.data[value].kind != STAL_STORED_CODE)
    return FALSE;
  const StalValueRecord *record = &self->records.data[value];
  *code = (StalCode){ record->model_id, record->label };
  return TRUE;
}

/* Lasts until the next value is added. Code has no label, since its names are in the model; nor has
 * a time that is labelled as a clock. */
const char *stal_values_get_label (const StalValues *self, StalValueId value);
/* FALSE unless @value is a whole number from 0 to G_MAXINT64. */
gboolean stal_values_get_number (const StalValues *self, StalValueId value, gint64 *number);
/* FALSE unless @value is a decimal number. The largest whole number stands for no reading. */
gboolean stal_values_get_real (const StalValues *self, StalValueId value, double *real);
/* Appends a list of unsigned 64-bit numbers to @numbers. FALSE if @value is something else. */
gboolean stal_values_get_numbers (const StalValues *self, StalValueId value, StalNumbers *numbers);
/* The text of a number or text, in the trace's pool. */
StalStringId stal_values_get_text (StalValues *self, StalValueId value);
const StalValueId *stal_values_get_children (const StalValues *self, StalValueId value,
                                             gsize *n_children);
/* Appends any value as people read it, in valid UTF-8: its label if it has one, a stack leaf first.
 * Several threads may call it at once after the load. */
void stal_values_append_text (const StalValues *self, StalValueId value, GString *out);
/* The first child of that type. */
StalValueId stal_values_find_child (const StalValues *self, StalValueId value, StalType type);

/* Reads the digits from @text up to @end. Returns their end, or NULL if there is none or too many.
 */
static inline const char *
stal_read_decimal (const char *text, const char *end, guint64 *number)
{
  const char *at = text;
  guint64 sum = 0;

  for (; at < end && *at >= '0' && *at <= '9'; at++)
    if (__builtin_mul_overflow (sum, 10, &sum) || __builtin_add_overflow (sum, *at - '0', &sum))
      return NULL;
  *number = sum;
  return at > text ? at : NULL;
}
