#include "view/text-width.h"

gsize
stal_text_count_cells (const char *text)
{
  gsize cells = 0;

  for (; *text; text = g_utf8_next_char (text))
    if ((guint8) *text < 0x80)
      cells++;
    else
      {
        gunichar character = g_utf8_get_char (text);
        if (!g_unichar_iszerowidth (character))
          cells += g_unichar_iswide (character) ? 2 : 1;
      }
  return cells;
}
