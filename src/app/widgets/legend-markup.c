#include "app/widgets/legend-markup.h"

#include "app/theme.h"
#include "base/plain-text.h"
#include "base/state-titles.h"
#include "base/units.h"

void
stal_legend_markup_append (GString *markup, const char *mark, StalColor color, const char *name,
                           const char *figure)
{
  g_autofree char *printable = stal_text_dup_printable (name);
  g_autofree char *entry =
      g_markup_printf_escaped ("%s<span allow_breaks='false'><span color='#%06x' "
                               "alpha='100%%'>%s</span> %s%s<b>%s</b></span>",
                               markup->len ? "\u2003" : "", color & 0xffffff, mark, printable,
                               figure ? " " : "", figure ? figure : "");

  g_string_append (markup, entry);
}

void
stal_legend_markup_append_state (GString *markup, const StalTaskState *state, gint64 time)
{
  stal_legend_markup_append (markup, "●", stal_palette_get_state (stal_theme_get_palette (), state),
                             stal_state_get_title (state->name), stal_format_duration (time).text);
}
