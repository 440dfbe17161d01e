#include "io/transcode.h"

#include "base/error.h"
#include "base/i18n.h"

#include <errno.h>

#define INPUT_SIZE (1 << 15)
#define MIN_UNMARKED_UNITS 4
#define MAX_EXAMINED_UNITS 512
#define REPLACEMENT "\xef\xbf\xbd"

struct StalEncoding
{
  const char *name;
  const char *mark;
  gsize unit;
  gboolean is_big_endian;
};

/* The mark of UTF-32LE starts like that of UTF-16LE. */
static const StalEncoding encodings[] = {
  { "UTF-32LE", "\xff\xfe\0\0", 4, FALSE },
  { "UTF-32BE", "\0\0\xfe\xff", 4, TRUE },
  { "UTF-16LE", "\xff\xfe", 2, FALSE },
  { "UTF-16BE", "\xfe\xff", 2, TRUE },
};

typedef struct
{
  StalStream stream;
  StalStream *encoded;
  const StalEncoding *encoding;
  GIConv converter;
  gsize n_input, n_output, n_delivered;
  char input[INPUT_SIZE];
  char output[INPUT_SIZE * 2]; /* two bytes become three at most */
} Transcoder;

/* Binary formats are full of zeros too, but also of small numbers, which text never has. */
static gboolean
is_mostly_ascii (const StalEncoding *encoding, const guint8 *head, gsize length)
{
  gsize n_units = MIN (length / 2, MAX_EXAMINED_UNITS);
  gsize n_ascii = 0;

  for (gsize i = 0; i < n_units; i++)
    {
      guint8 high = head[2 * i + !encoding->is_big_endian];
      guint8 low = head[2 * i + encoding->is_big_endian];
      if (high == 0 && low < ' ' && low != '\033' && !g_ascii_isspace (low))
        return FALSE;
      n_ascii += high == 0 && low < 0x80;
    }
  return n_units >= MIN_UNMARKED_UNITS && n_ascii * 2 > n_units;
}

const StalEncoding *
stal_encoding_detect (const guint8 *head, gsize length)
{
  for (gsize i = 0; i < G_N_ELEMENTS (encodings); i++)
    {
      const StalEncoding *encoding = &encodings[i];
      if ((length >= encoding->unit && memcmp (head, encoding->mark, encoding->unit) == 0) ||
          (encoding->unit == 2 && is_mostly_ascii (encoding, head, length)))
        return encoding;
    }
  return NULL;
}

/* Leaves only the start of a character in the input. */
static void
convert (Transcoder *self)
{
  char *in = self->input;
  char *out = self->output;
  gsize room = sizeof self->output;

  while (g_iconv (self->converter, &in, &self->n_input, &out, &room) == (gsize) -1 &&
         errno == EILSEQ)
    {
      out = g_stpcpy (out, REPLACEMENT);
      room -= strlen (REPLACEMENT);
      in += self->encoding->unit;
      self->n_input -= self->encoding->unit;
    }
  memmove (self->input, in, self->n_input);
  self->n_output = out - self->output;
  self->n_delivered = 0;
}

static gssize
read_transcoded (StalStream *stream, guint8 *buffer, gsize size, GError **error)
{
  Transcoder *self = (Transcoder *) stream;

  if ((gintptr) self->converter == -1)
    {
      g_set_error (error, STAL_ERROR, STAL_ERROR_UNSUPPORTED,
                   _ ("This system cannot convert %s text. Save the file as UTF-8."),
                   self->encoding->name);
      return -1;
    }
  while (self->n_delivered == self->n_output)
    {
      gssize count = self->encoded->read (self->encoded, (guint8 *) self->input + self->n_input,
                                          INPUT_SIZE - self->n_input, error);
      if (count == 0 && self->n_input > 0)
        {
          g_set_error (error, STAL_ERROR, STAL_ERROR_DAMAGED,
                       _ ("The %s text ends in the middle of a character."), self->encoding->name);
          return -1;
        }
      if (count <= 0)
        return count;
      self->n_input += count;
      convert (self);
    }
  gsize count = MIN (size, self->n_output - self->n_delivered);
  memcpy (buffer, self->output + self->n_delivered, count);
  self->n_delivered += count;
  return (gssize) count;
}

static void
free_transcoder (StalStream *stream)
{
  Transcoder *self = (Transcoder *) stream;

  if ((gintptr) self->converter != -1)
    g_iconv_close (self->converter);
  stal_stream_free (self->encoded);
  g_free (self);
}

StalStream *
stal_transcode_new (StalStream *encoded, const StalEncoding *encoding)
{
  Transcoder *self = g_new0 (Transcoder, 1);

  self->stream = (StalStream){ read_transcoded, free_transcoder };
  self->encoded = encoded;
  self->encoding = encoding;
  self->converter = g_iconv_open ("UTF-8", encoding->name);
  return &self->stream;
}
