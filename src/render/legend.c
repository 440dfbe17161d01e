#include "render/legend.h"

#include "base/i18n.h"

#define MARK_SIZE 10

void
stal_legend_paint_entry (StalCanvas *canvas, StalRect *area, StalColor color, const char *text)
{
  StalRect text_box = { area->x + MARK_SIZE + 5, area->y, area->width - MARK_SIZE - 5,
                        area->height };
  double width = stal_canvas_draw_text (canvas, text, text_box, 0, STAL_FONT_SMALL,
                                        canvas->palette->quiet_text);

  if (width > 0)
    stal_canvas_fill (
        canvas,
        (StalRect){ area->x, area->y + (area->height - MARK_SIZE) / 2, MARK_SIZE, MARK_SIZE },
        color);
  area->x += width + MARK_SIZE + 20;
  area->width -= width + MARK_SIZE + 20;
}

void
stal_legend_paint_categories (StalCanvas *canvas, StalRect *area)
{
  for (StalCategory category = 0; category < STAL_N_CATEGORIES; category++)
    {
      stal_legend_paint_entry (
          canvas, area,
          stal_palette_get_bar (canvas->palette, canvas->palette->categories[category], 0),
          stal_category_get_title (category));
      if (category != STAL_CATEGORY_SYSTEM)
        continue;
      stal_legend_paint_entry (
          canvas, area, stal_palette_get_bar (canvas->palette, canvas->palette->system_library, 0),
          _ ("System libraries"));
      stal_legend_paint_entry (canvas, area,
                               stal_palette_get_bar (canvas->palette, canvas->palette->kernel, 0),
                               _ ("Kernel"));
    }
}
