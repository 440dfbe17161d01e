#include "import/symbolize.h"

#include "base/i18n.h"
#include "import/functions.h"

static StalStringId
intern_text (StalImport *import, const char *text)
{
  return text ? stal_string_pool_add (import->strings, text, -1) : STAL_STRING_EMPTY;
}

static StalFunctionId
import_symbol (StalImport *import, const StalSymbol *symbol, const StalLocation *location)
{
  const StalTrace *trace = stal_builder_peek (import->builder);
  const StalMapping *mapping =
      location->mapping == STAL_NONE ? NULL : &trace->mappings.data[location->mapping];

  if (symbol->name && *symbol->name)
    {
      StalFunctionId function = stal_import_function (import, intern_text (import, symbol->name),
                                                      mapping ? mapping->binary : STAL_NONE, 0);
      StalFunctionStart start = { intern_text (import, symbol->start_path), symbol->start_line };
      return symbol->start_path ? stal_builder_intern_namesake (import->builder, function, start)
                                : function;
    }
  if (!mapping)
    return stal_import_address (import, location->address, STAL_NONE);
  g_autofree char *name = g_strdup_printf (
      "%s + 0x%" G_GINT64_MODIFIER "x", trace->libraries.data[mapping->binary].name,
      symbol->start_address ? symbol->start_address : location->address - mapping->bias);
  return stal_import_function (import, intern_text (import, name), mapping->binary,
                               STAL_FUNCTION_UNNAMED);
}

void
stal_import_symbols (StalImport *import, StalMappingId mapping, guint64 address,
                     const StalSymbols *symbols, StalIds *locations)
{
  for (gsize i = 0; i < symbols->len; i++)
    {
      StalSymbol symbol = symbols->data[i];
      StalLocation location = { .mapping = mapping, address, .is_inlined = i + 1 < symbols->len };

      location.function = import_symbol (import, &symbol, &location);
      stal_array_push (locations, stal_import_location (import, location,
                                                        intern_text (import, symbol.source_path),
                                                        symbol.line));
    }
}

/* dSYMs */

StalFunctionId
stal_import_function_from_dsym (StalImport *import, StalLibraryId binary, guint64 address)
{
  const StalTrace *trace = stal_builder_peek (import->builder);
  g_auto (StalSymbols) symbols = { 0 };
  StalSymbol found = { 0 };
  StalLocation location = { .address = address };

  if (!import->dsyms)
    return STAL_NONE;
  StalSymbolizer *dsyms = stal_dsyms_get_symbolizer (import->dsyms);
  STAL_ARRAY_FOREACH (mapping, &trace->mappings)
    {
      symbols.len = 0;
      if (mapping->binary != STAL_NONE && g_str_equal (trace->libraries.data[mapping->binary].name,
                                                       trace->libraries.data[binary].name))
        dsyms->look_up (dsyms, (StalBinary){ "", mapping->build_id }, address - mapping->bias,
                        &symbols, import->progress);
      if (symbols.len == 0)
        continue;
      if (found.name && !g_str_equal (found.name, stal_array_last (&symbols).name))
        return STAL_NONE;
      found = stal_array_last (&symbols);
      location.mapping = mapping - trace->mappings.data;
    }
  return found.name ? import_symbol (import, &found, &location) : STAL_NONE;
}

typedef struct
{
  gsize n_locations;
  gsize n_unnamed;
} Naming;

static void
report_dsym (StalImport *import, const StalLibrary *binary, const char *uuid, Naming naming)
{
  const char *path = "";
  StalDsymMatch match = import->dsyms ? stal_dsyms_match (import->dsyms, binary->name, uuid, &path)
                                      : STAL_DSYM_MISSING;
  g_autofree char *shown = g_filename_display_name (path);

  if (match == STAL_DSYM_DAMAGED)
    stal_diagnostics_advise (import->diagnostics, STAL_REMEDY_ADD_SYMBOLS,
                             _ ("The dSYM “%s” is damaged, so %s may lack names and lines. Copy it "
                                "again."),
                             shown, binary->name);
  else if (match == STAL_DSYM_OF_OTHER_BUILD && naming.n_unnamed > 0)
    stal_diagnostics_advise (import->diagnostics, STAL_REMEDY_ADD_SYMBOLS,
                             _ ("The dSYM “%s” is of another build of %s, and was not used. Add "
                                "symbols from the dSYM with the UUID %s."),
                             shown, binary->name, uuid);
  else if (match == STAL_DSYM_MISSING && binary->category == STAL_CATEGORY_USER &&
           naming.n_unnamed > naming.n_locations / 2)
    stal_diagnostics_advise (import->diagnostics, STAL_REMEDY_ADD_SYMBOLS,
                             _ ("Most frames in %s have no names. Add symbols from its dSYM, which "
                                "has the UUID %s."),
                             binary->name, uuid);
}

void
stal_import_report_dsyms (StalImport *import)
{
  const StalTrace *trace = stal_builder_peek (import->builder);
  g_autofree Naming *namings = g_new0 (Naming, trace->mappings.len + 1);

  STAL_ARRAY_FOREACH (location, &trace->locations)
    if (location->mapping < trace->mappings.len)
      {
        namings[location->mapping].n_locations++;
        namings[location->mapping].n_unnamed +=
            (trace->functions.data[location->function].flags & STAL_FUNCTION_UNNAMED) != 0;
      }
  STAL_ARRAY_FOREACH (mapping, &trace->mappings)
    if (mapping->binary != STAL_NONE && g_uuid_string_is_valid (mapping->build_id))
      report_dsym (import, &trace->libraries.data[mapping->binary], mapping->build_id,
                   namings[mapping - trace->mappings.data]);
}

/* Naming a trace again */

typedef struct
{
  StalImport import;
  const StalTrace *old;
  StalLookupList lookups; /* for each mapping */
  StalIds positions;      /* of each old location in its mapping's lookups, or STAL_NONE */
  /* What became of each old location: `frames` from its start to the next one's. */
  StalIds starts;
  StalIds frames;
} Renaming;

static void
look_up_locations (Renaming *self, StalSymbolizer *symbolizer)
{
  const StalTrace *old = self->old;

  STAL_ARRAY_FOREACH (mapping, &old->mappings)
    stal_array_push (
        &self->lookups,
        (StalLookups){
            { mapping->binary == STAL_NONE ? "" : old->libraries.data[mapping->binary].path,
              mapping->build_id } });
  STAL_ARRAY_FOREACH (location, &old->locations)
    {
      stal_array_push (&self->positions, STAL_NONE);
      if (location->mapping >= self->lookups.len ||
          old->mappings.data[location->mapping].binary == STAL_NONE || location->address == 0 ||
          location->is_inlined ||
          !(old->has_deferred_lines ||
            old->functions.data[location->function].flags & STAL_FUNCTION_UNNAMED ||
            g_uuid_string_is_valid (old->mappings.data[location->mapping].build_id)))
        continue;
      StalNumbers *offsets = &self->lookups.data[location->mapping].offsets;
      stal_array_last (&self->positions) = offsets->len;
      stal_array_push (offsets,
                       (gint64) (location->address - old->mappings.data[location->mapping].bias));
    }
  stal_symbolizer_look_up_all (symbolizer, &self->lookups, self->import.progress);
}

static StalSymbols
get_symbols (const Renaming *self, StalLocationId id)
{
  guint32 position = self->positions.data[id];

  return position == STAL_NONE
             ? (StalSymbols){ 0 }
             : stal_lookups_get (&self->lookups.data[self->old->locations.data[id].mapping],
                                 position);
}

/* A flag for each old function: whether all of its locations are about to be replaced. */
static guint8 *
mark_replaced (const Renaming *self)
{
  const StalTrace *old = self->old;
  guint8 *is_replaced = g_malloc0 (old->functions.len + 1);

  for (StalLocationId id = 1; id < old->locations.len; id++)
    is_replaced[old->locations.data[id].function] = TRUE;
  for (StalLocationId id = 1; id < old->locations.len; id++)
    is_replaced[old->locations.data[id].function] &= get_symbols (self, id).len > 0;
  return is_replaced;
}

static void
import_locations (Renaming *self)
{
  for (StalLocationId id = 0; id < self->old->locations.len; id++)
    {
      const StalLocation *location = &self->old->locations.data[id];
      StalSymbols symbols = get_symbols (self, id);

      stal_array_push (&self->starts, self->frames.len);
      stal_import_symbols (&self->import, location->mapping, location->address, &symbols,
                           &self->frames);
    }
  stal_array_push (&self->starts, self->frames.len);
}

static StalBacktraceId
rename_backtrace (Renaming *self, StalBacktraceId id)
{
  StalBuilder *builder = self->import.builder;
  g_auto (StalIds) path = stal_trace_dup_locations (self->old, id);
  StalBacktrace backtrace = { 0 };
  gboolean is_replaced = FALSE;

  /* The old inlined frames of an address go with its real one. */
  STAL_ARRAY_FOREACH (location, &path)
    {
      guint32 first = self->starts.data[*location];
      guint32 end = self->starts.data[*location + 1];

      if (!self->old->locations.data[*location].is_inlined)
        is_replaced = end > first;
      if (!is_replaced)
        backtrace = stal_builder_add_call (builder, backtrace, *location);
      while (end > first)
        backtrace = stal_builder_add_call (builder, backtrace, self->frames.data[--end]);
    }
  return stal_backtraces_intern (stal_builder_get_backtraces (builder), backtrace);
}

const StalTrace *
stal_import_rename (const StalTrace *trace, StalSymbolizer *symbolizer, StalProgress *progress,
                    GError **error)
{
  Renaming self = { { .progress = progress }, trace };
  g_auto (StalIds) backtraces = { 0 };

  look_up_locations (&self, symbolizer);
  g_autofree guint8 *is_replaced = mark_replaced (&self);
  g_autoptr (StalBuilder) builder = self.import.builder =
      stal_builder_new_renaming (trace, is_replaced);
  self.import.strings = stal_builder_get_strings (builder);
  import_locations (&self);
  for (StalBacktraceId id = 0;
       id < trace->backtraces.entries.len && stal_progress_check (progress, NULL); id++)
    stal_array_push (&backtraces, rename_backtrace (&self, id));
  stal_lookup_list_clear (&self.lookups);
  stal_array_clear (&self.positions);
  stal_array_clear (&self.starts);
  stal_array_clear (&self.frames);
  if (!stal_progress_check (progress, error))
    return NULL;
  stal_import_classify_functions (&self.import);
  return stal_builder_finish_renaming (builder, &backtraces);
}
