/* Loads another file or run on a worker, and makes it a document's baseline.
 *
 * Signal: changed (), when a load starts, ends, or has made progress. */
#pragma once

#include "app/document.h"
#include "base/progress.h"

#define STAL_TYPE_BASELINE_LOADER (stal_baseline_loader_get_type ())
G_DECLARE_FINAL_TYPE (StalBaselineLoader, stal_baseline_loader, STAL, BASELINE_LOADER, GObject)

/* Makes @range of @trace the baseline of @document. Returns why they cannot be compared, or NULL.
 */
const char *stal_baseline_take (StalDocument *document, const StalTrace *trace, const char *name,
                                StalRange range);

/* The loader of @document, which is made on first use. */
StalBaselineLoader *stal_baseline_loader_get (StalDocument *document);

/* @files holds at least one GFile. Replaces a running load. */
void stal_baseline_loader_start (StalBaselineLoader *self, GListModel *files, guint32 run);
/* Cancels the load, or forgets why it failed. */
void stal_baseline_loader_reset (StalBaselineLoader *self);

/* NULL unless loading. */
StalProgress *stal_baseline_loader_get_progress (StalBaselineLoader *self);
/* Why the last load failed, or NULL. */
const char *stal_baseline_loader_get_problem (StalBaselineLoader *self);
