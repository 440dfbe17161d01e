/* One hotspot in words: the verdict, the most it can gain, the evidence and the fixes that fit. */
#pragma once

#include "app/document.h"
#include "view/hotspots/wording.h"

#include <adwaita.h>

#define STAL_MAX_HOTSPOT_NAME_CHARACTERS 400

#define STAL_TYPE_HOTSPOT_CARD (stal_hotspot_card_get_type ())
G_DECLARE_FINAL_TYPE (StalHotspotCard, stal_hotspot_card, STAL, HOTSPOT_CARD, AdwBin)

/* @document must outlive the card. */
void stal_hotspot_card_attach (StalHotspotCard *self, StalDocument *document);
void stal_hotspot_card_show (StalHotspotCard *self, const StalHotspot *hotspot,
                             const StalHotspots *report, StalRecorder recorder);

/* Makes @label name the colours of the bars of @report. */
void stal_cost_legend_fill (GtkLabel *label, const StalHotspots *report);
