#include "base/units.h"
#include "base/words.h"
#include "support/test.h"

STAL_TEST (the_vector_and_the_portable_path_mark_what_a_loop_does)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 20000; round++)
    {
      char least = (char) g_rand_int_range (random, 0, 128);
      char most = (char) (round % 2 ? least : g_rand_int_range (random, least, 128));
      char block[STAL_BLOCK_SIZE];
      guint expected = 0;

      for (guint i = 0; i < STAL_BLOCK_SIZE; i++)
        {
          guint8 byte =
              i % 2 ? g_rand_int (random) : (guint) (most + g_rand_int_range (random, -1, 2));
          block[i] = (char) byte;
          expected |= (guint) (byte >= least && byte <= most) << i;
        }
      if (stal_block_mark (block, least, most) != expected ||
          stal_block_mark_portably (block, least, most) != expected)
        ck_abort_msg ("round %d", round);
    }
}

STAL_TEST (marks_are_counted_from_either_end)
{
  ck_assert_uint_eq (stal_marks_count_leading (0), 0);
  ck_assert_uint_eq (stal_marks_count_leading (0xc007), 3);
  ck_assert_uint_eq (stal_marks_count_leading (0xffff), 16);
  ck_assert_uint_eq (stal_marks_count_trailing (0), 0);
  ck_assert_uint_eq (stal_marks_count_trailing (0xc007), 2);
  ck_assert_uint_eq (stal_marks_count_trailing (0xffff), 16);
}

STAL_TEST (words_spell_numbers)
{
  ck_assert_uint_eq (stal_word_parse_decimal (stal_read_le64 ("7\"/><row"), 1), 7);
  ck_assert_uint_eq (stal_word_parse_decimal (stal_read_le64 ("04096\"/>"), 5), 4096);
  ck_assert_uint_eq (stal_word_parse_decimal (stal_read_le64 ("99887766"), 8), 99887766);
  ck_assert_uint_eq (stal_word_parse_hex (stal_read_le64 ("fFaA0912")), 0xffaa0912);
  ck_assert_uint_eq (stal_word_parse_hex (stal_read_le64 ("     b0d")), 0xb0d);
}

/* An exponent of 0 changes nothing, but takes the general path. */
STAL_TEST (plain_numbers_parse_as_any_do)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int round = 0; round < 20000; round++)
    {
      char text[32];
      int length = g_rand_int_range (random, 1, 24);
      int point = g_rand_int_range (random, 1, 24);
      guint decimals = g_rand_int_range (random, 0, 10);
      gint64 plain = -1, general = -1;

      for (int i = 0; i < length; i++)
        text[i] = (char) (i == point ? '.' : g_rand_int_range (random, '0', '9' + 1));
      g_strlcpy (text + length, "e0", 3);
      stal_parse_fixed (text, text + length, decimals, &plain);
      stal_parse_fixed (text, text + length + 2, decimals, &general);
      if (plain != general)
        ck_abort_msg ("%s with %u decimals", text, decimals);
    }
}
