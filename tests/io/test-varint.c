#include "io/varint.h"
#include "support/test.h"

#define READER(text)                                                                               \
  ((StalByteReader){ (const guint8 *) (text), (const guint8 *) (text) + sizeof (text) - 1 })

STAL_TEST (varints_of_every_length_are_read)
{
  static const char bytes[] = "\x00\x7f\xac\x02\x80\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01";
  StalByteReader reader = READER (bytes);

  ck_assert_uint_eq (stal_read_varint (&reader), 0);
  ck_assert_uint_eq (stal_read_varint (&reader), 127);
  ck_assert_uint_eq (stal_read_varint (&reader), 300);
  ck_assert_uint_eq (stal_read_varint (&reader), 0);
  ck_assert_uint_eq (stal_read_varint (&reader), G_MAXUINT64);
  ck_assert (!reader.failed && !stal_byte_reader_has_more (&reader));
}

STAL_TEST (a_cut_or_oversized_varint_fails_for_good)
{
  static const char cut[] = "\x80";
  static const char oversized[] = "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02\x05";
  StalByteReader readers[] = { READER (cut), READER (oversized) };

  for (gsize i = 0; i < G_N_ELEMENTS (readers); i++)
    {
      ck_assert_uint_eq (stal_read_varint (&readers[i]), 0);
      ck_assert (readers[i].failed);
      ck_assert_uint_eq (stal_read_byte (&readers[i]), 0);
    }
}

STAL_TEST (delimited_bytes_stay_within_their_reader)
{
  static const char bytes[] = "\x02hi\x03no";
  StalByteReader reader = READER (bytes);
  StalByteReader first = stal_read_delimited (&reader);
  StalByteReader second = stal_read_delimited (&reader);

  ck_assert_int_eq (first.end - first.cursor, 2);
  ck_assert_mem_eq (first.cursor, "hi", 2);
  ck_assert (!first.failed && second.failed && reader.failed);
  ck_assert (!stal_byte_reader_has_more (&second));
}
