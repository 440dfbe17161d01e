#include "app/pages/pages.h"

#include "analysis/call-totals.h"
#include "app/pages/call-tree-page.h"
#include "app/pages/calls-page.h"
#include "app/pages/flame-area.h"
#include "app/pages/tables-page.h"
#include "base/i18n.h"

static gboolean
has_stacks (const StalTrace *trace)
{
  return trace->measures.len > 0;
}

static gboolean
has_tables (const StalTrace *trace)
{
  return trace->raw_tables != NULL;
}

const StalPageInfo stal_pages[] = {
  { "call-tree", N_ ("Call Tree"), has_stacks, stal_call_tree_page_new },
  { "flame-graph", N_ ("Flame Graph"), has_stacks, stal_flame_page_new },
  { "calls", N_ ("Calls"), stal_call_totals_are_available, stal_calls_page_new },
  { "tables", N_ ("Tables"), has_tables, stal_tables_page_new },
  { NULL },
};

const char *
stal_pages_get_empty_profile_text (void)
{
  return _ (
      "Nothing was recorded in this range on these tracks. Press Esc to widen the selection.");
}
