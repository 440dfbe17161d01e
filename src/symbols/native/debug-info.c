#include "symbols/native/debug-info.h"

#include "symbols/native/address-map.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

/* A linker moves the code that it discards to one of the first addresses. */
#define FIRST_REAL_ADDRESS 2

/* A function, or a call that was inlined into it. Those of one function lie in depth-first order.
 */
typedef struct
{
  Dwarf_Die die;
  guint32 first_range;
  guint32 end_range;
  guint32 end; /* the position after the scopes inside it */
  gboolean is_described;
  StalSymbol symbol; /* whose path and line are those of the call, in the scope around it */
} Scope;

typedef struct
{
  Dwarf_Die die;
  guint32 scope; /* STAL_NONE until its inlined calls are read */
} Function;

typedef enum
{
  UNREAD,
  READ, /* but for the functions inside functions, which are rare and take as long again */
  READ_WHOLE,
} UnitState;

typedef struct
{
  Dwarf_Die die;
  const char *folder;
  UnitState state;
  StalAddressMap functions;
} Unit;

typedef struct
{
  guint64 start;
  guint64 end;
} Range;

struct StalDebugInfo
{
  Elf *elf;
  Dwarf *dwarf;
  Elf *shared_elf; /* what dwz moved out of several files; or NULL */
  Dwarf *shared;
  STAL_ARRAY (Unit) units;
  StalAddressMap units_by_address;
  STAL_ARRAY (Function) functions;
  STAL_ARRAY (Scope) scopes;
  STAL_ARRAY (Range) ranges;
  GHashTable *paths; /* by libdw's pointer */
  StalIds chain;     /* scratch: the scopes around one address */
};

Dwarf *
stal_dwarf_begin (Elf *elf, const char *const *wanted)
{
  GElf_Shdr header;
  size_t names;

  if (elf_getshdrstrndx (elf, &names) != 0)
    return NULL;
  for (Elf_Scn *section = NULL; (section = elf_nextscn (elf, section));)
    {
      const char *name =
          gelf_getshdr (section, &header) ? elf_strptr (elf, names, header.sh_name) : NULL;
      const char *kind = name ? strstr (name, "debug_") : NULL;

      header.sh_type = SHT_NOBITS;
      if (kind && !g_strv_contains (wanted, kind + strlen ("debug_")))
        gelf_update_shdr (section, &header);
    }
  return dwarf_begin_elf (elf, DWARF_C_READ, NULL);
}

static Dwarf *
begin_dwarf (Elf *elf)
{
  static const char *const wanted[] = { "info",     "types",       "abbrev", "addr",
                                        "line",     "line_str",    "str",    "ranges",
                                        "rnglists", "str_offsets", NULL };

  return elf ? stal_dwarf_begin (elf, wanted) : NULL;
}

/* FALSE if the file that dwz made is missing. libdw would then open whatever is at its path. */
static gboolean
open_shared (StalDebugInfo *self, const char *own_path, StalFileFinder *finder)
{
  const char *name;
  const void *bytes;
  gssize length = dwelf_dwarf_gnu_debugaltlink (self->dwarf, &name, &bytes);

  if (length <= 0)
    return TRUE;
  g_autoptr (GString) build_id = g_string_new (NULL);
  for (gssize i = 0; i < length; i++)
    g_string_append_printf (build_id, "%02x", ((const guint8 *) bytes)[i]);
  g_autofree char *real_path = realpath (own_path, NULL);
  g_autofree char *folder = g_path_get_dirname (real_path ? real_path : "/");
  g_autofree char *path = g_canonicalize_filename (name, folder);
  StalBinaryFiles files = stal_file_finder_find (finder, (StalBinary){ path, build_id->str });

  self->shared_elf = stal_elf_open (files.debug ? files.debug : path, build_id->str);
  self->shared = begin_dwarf (self->shared_elf);
  if (self->shared)
    dwarf_setalt (self->dwarf, self->shared);
  stal_binary_files_clear (&files);
  return self->shared || !g_file_test (path, G_FILE_TEST_EXISTS);
}

/* FALSE if @die has no code. */
static gboolean
add_to_map (StalAddressMap *map, Dwarf_Die *die, guint32 id)
{
  gsize n_before = map->ranges.len;
  Dwarf_Addr base, start, end;

  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    if (start >= FIRST_REAL_ADDRESS)
      stal_address_map_add (map, start, end, id);
  return map->ranges.len > n_before;
}

static const char *
get_string (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

static StalDebugInfo *
open_elf (Elf *elf, const char *path, StalFileFinder *finder)
{
  StalDebugInfo *self = g_new0 (StalDebugInfo, 1);
  Dwarf_Die die;

  self->paths = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->elf = elf;
  self->dwarf = begin_dwarf (self->elf);
  if (!self->dwarf || (path && !open_shared (self, path, finder)))
    {
      stal_debug_info_free (self);
      return NULL;
    }
  /* Clang writes no .debug_aranges, so the units themselves are asked. */
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units (self->dwarf, unit, &unit, NULL, NULL, &die, NULL) == 0;)
    if (die.addr && add_to_map (&self->units_by_address, &die, self->units.len))
      stal_array_push (&self->units, (Unit){ die });
  stal_address_map_sort (&self->units_by_address);
  return self;
}

StalDebugInfo *
stal_debug_info_new (const StalBinaryFiles *files, StalFileFinder *finder)
{
  return open_elf (files->debug ? stal_elf_open (files->debug, files->build_id) : NULL,
                   files->debug, finder);
}

StalDebugInfo *
stal_debug_info_new_from_elf (Elf *elf)
{
  return open_elf (elf, NULL, NULL);
}

void
stal_debug_info_free (StalDebugInfo *self)
{
  STAL_ARRAY_FOREACH (unit, &self->units)
    stal_address_map_clear (&unit->functions);
  stal_array_clear (&self->units);
  stal_address_map_clear (&self->units_by_address);
  stal_array_clear (&self->functions);
  stal_array_clear (&self->scopes);
  stal_array_clear (&self->ranges);
  stal_array_clear (&self->chain);
  g_hash_table_unref (self->paths);
  dwarf_end (self->dwarf);
  dwarf_end (self->shared);
  elf_end (self->elf);
  elf_end (self->shared_elf);
  g_free (self);
}

/* A depth-first walk over the entries below one. */
typedef struct
{
  STAL_ARRAY (Dwarf_Die) parents;
  Dwarf_Die die;
  gboolean enters; /* whether the next step goes to the children of `die` */
} Walk;

/* Without a sibling attribute, as from LLVM, libdw finds an entry's sibling by reading all that is
 * inside it. So the walk goes on from where the last child ended, and reads nothing twice. */
static gboolean
step (Walk *self)
{
  Dwarf_Die next;

  if (self->enters && dwarf_child (&self->die, &next) == 0)
    {
      stal_array_push (&self->parents, self->die);
      self->die = next;
      self->enters = FALSE;
      return TRUE;
    }
  self->enters = FALSE;
  if (self->parents.len == 0)
    return FALSE;
  int result = dwarf_siblingof (&self->die, &next);
  /* At the end of a list, `next` points at the zero that closes it. */
  while (result == 1 && next.addr && --self->parents.len > 0)
    {
      guint8 *after = (guint8 *) next.addr + 1;
      if (!dwarf_die_addr_die (dwarf_cu_getdwarf (self->die.cu), after, &next) ||
          next.cu != self->die.cu)
        return FALSE;
      result = *after == 0;
    }
  self->die = next;
  return result == 0;
}

/* The root of a unit's entries, which is in a file of its own after -gsplit-dwarf. */
static Dwarf_Die
find_root (Unit *unit)
{
  const char *name = get_string (&unit->die, DW_AT_dwo_name);
  Dwarf_Die split = { 0 };

  name = name ? name : get_string (&unit->die, DW_AT_GNU_dwo_name);
  if (!name || !unit->folder || !g_path_is_absolute (unit->folder))
    return unit->die;
  g_autofree char *path = g_canonicalize_filename (name, unit->folder);
  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    dwarf_cu_info (unit->die.cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
  return split.addr ? split : unit->die;
}

static void
read_functions (StalDebugInfo *self, Unit *unit)
{
  unit->folder = get_string (&unit->die, DW_AT_comp_dir);
  unit->state++;
  stal_address_map_clear (&unit->functions);
  Walk walk = { .die = find_root (unit), .enters = TRUE };

  while (step (&walk))
    {
      int tag = dwarf_tag (&walk.die);
      walk.enters = unit->state == READ_WHOLE || tag == DW_TAG_namespace || tag == DW_TAG_module ||
                    (tag == DW_TAG_structure_type && !dwarf_hasattr (&walk.die, DW_AT_sibling));
      if (tag == DW_TAG_subprogram &&
          (dwarf_hasattr (&walk.die, DW_AT_low_pc) || dwarf_hasattr (&walk.die, DW_AT_ranges)) &&
          add_to_map (&unit->functions, &walk.die, self->functions.len))
        stal_array_push (&self->functions, (Function){ walk.die, STAL_NONE });
    }
  stal_array_clear (&walk.parents);
  stal_address_map_sort (&unit->functions);
}

static void
add_scope (StalDebugInfo *self, Dwarf_Die *die)
{
  Scope scope = { *die, self->ranges.len };
  Dwarf_Addr base, start, end;

  for (ptrdiff_t at = 0; (at = dwarf_ranges (die, at, &base, &start, &end)) > 0;)
    stal_array_push (&self->ranges, (Range){ start, end });
  scope.end_range = self->ranges.len;
  stal_array_push (&self->scopes, scope);
}

static void
read_scopes (StalDebugInfo *self, Function *function)
{
  Walk walk = { .die = function->die, .enters = TRUE };
  g_auto (StalIds) open = { 0 };
  g_auto (StalIds) depths = { 0 };

  function->scope = self->scopes.len;
  do
    {
      int tag = dwarf_tag (&walk.die);
      gboolean is_scope = tag == DW_TAG_inlined_subroutine || walk.parents.len == 0;

      for (; open.len > 0 && stal_array_last (&depths) >= walk.parents.len; depths.len--)
        self->scopes.data[open.data[--open.len]].end = self->scopes.len;
      walk.enters = is_scope || tag == DW_TAG_lexical_block || tag == DW_TAG_try_block ||
                    tag == DW_TAG_catch_block;
      if (!is_scope)
        continue;
      stal_array_push (&open, self->scopes.len);
      stal_array_push (&depths, walk.parents.len);
      add_scope (self, &walk.die);
    }
  while (step (&walk));
  STAL_ARRAY_FOREACH (scope, &open)
    self->scopes.data[*scope].end = self->scopes.len;
  stal_array_clear (&walk.parents);
}

/* Units spell one header in many ways, such as "../include/a.h". */
static const char *
resolve_path (StalDebugInfo *self, const Unit *unit, const char *path)
{
  char *resolved = path ? g_hash_table_lookup (self->paths, path) : NULL;

  if (resolved || !path)
    return resolved;
  if (g_path_is_absolute (path))
    resolved = g_canonicalize_filename (path, "/");
  else if (unit->folder && g_path_is_absolute (unit->folder))
    resolved = g_canonicalize_filename (path, unit->folder);
  else
    resolved = g_strdup (path);
  g_hash_table_insert (self->paths, (gpointer) path, resolved);
  return resolved;
}

static guint32
get_number (Dwarf_Attribute *attribute)
{
  Dwarf_Word number;

  return dwarf_formudata (attribute, &number) == 0 && number <= G_MAXINT32 ? number : 0;
}

/* A file's number counts in the unit of the attribute, which need not be that of the entry. */
static const char *
get_path (StalDebugInfo *self, const Unit *unit, Dwarf_Attribute *attribute)
{
  Dwarf_Files *files;
  Dwarf_Die root;
  Dwarf_Half version;

  if (!attribute || !dwarf_cu_die (attribute->cu, &root, &version, NULL, NULL, NULL, NULL, NULL) ||
      (version < 5 && get_number (attribute) == 0) || dwarf_getsrcfiles (&root, &files, NULL) != 0)
    return NULL;
  return resolve_path (self, unit, dwarf_filesrc (files, get_number (attribute), NULL, NULL));
}

static void
describe (StalDebugInfo *self, const Unit *unit, Scope *scope)
{
  static const guint names[] = { DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name };
  Dwarf_Die *die = &scope->die;
  StalSymbol *symbol = &scope->symbol;
  Dwarf_Attribute attribute;

  for (gsize i = 0; i < G_N_ELEMENTS (names) && !symbol->name; i++)
    symbol->name = get_string (die, names[i]);
  symbol->source_path = get_path (self, unit, dwarf_attr (die, DW_AT_call_file, &attribute));
  symbol->line = get_number (dwarf_attr (die, DW_AT_call_line, &attribute));
  symbol->start_path =
      get_path (self, unit, dwarf_attr_integrate (die, DW_AT_decl_file, &attribute));
  symbol->start_line = get_number (dwarf_attr_integrate (die, DW_AT_decl_line, &attribute));
  scope->is_described = TRUE;
}

static gboolean
holds (const StalDebugInfo *self, const Scope *scope, guint64 address)
{
  for (guint32 i = scope->first_range; i < scope->end_range; i++)
    if (self->ranges.data[i].start <= address && address < self->ranges.data[i].end)
      return TRUE;
  return FALSE;
}

/* Fills `chain` with the scopes around @address, the outermost first. */
static void
find_scopes (StalDebugInfo *self, Unit *unit, guint64 address)
{
  const StalAddressRange *range;

  self->chain.len = 0;
  while (!(range = stal_address_map_find (&unit->functions, address)) && unit->state != READ_WHOLE)
    read_functions (self, unit);
  if (!range)
    return;
  Function *function = &self->functions.data[range->id];
  if (function->scope == STAL_NONE)
    read_scopes (self, function);
  for (guint32 at = function->scope, end = at + 1; at < end;)
    if (holds (self, &self->scopes.data[at], address))
      {
        stal_array_push (&self->chain, at);
        end = self->scopes.data[at++].end;
      }
    else
      at = self->scopes.data[at].end;
}

void
stal_debug_info_look_up (StalDebugInfo *self, guint64 address, StalSymbols *frames)
{
  const StalAddressRange *range = stal_address_map_find (&self->units_by_address, address);

  if (!range)
    return;
  Unit *unit = &self->units.data[range->id];
  find_scopes (self, unit, address);

  Dwarf_Line *row = dwarf_getsrc_die (&unit->die, address);
  int number = 0;
  dwarf_lineno (row, &number);
  StalSymbol place = { .source_path =
                           resolve_path (self, unit, row ? dwarf_linesrc (row, NULL, NULL) : NULL),
                       .line = MAX (number, 0) };
  if (self->chain.len == 0)
    stal_array_push (frames, place);
  /* The row belongs to the innermost frame. Each other frame is at its call of the next. */
  for (gsize i = self->chain.len; i-- > 0;)
    {
      Scope *scope = &self->scopes.data[self->chain.data[i]];
      if (!scope->is_described)
        describe (self, unit, scope);
      StalSymbol frame = scope->symbol;
      frame.source_path = place.source_path;
      frame.line = place.line;
      if (frame.name || i == 0)
        stal_array_push (frames, frame);
      place = scope->symbol;
    }
}
