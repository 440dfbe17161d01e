#include "symbols/native/binaries.h"

#include "base/hash.h"
#include "symbols/native/debug-info.h"

typedef struct
{
  guint64 offset;
  guint64 size;
  guint64 address;
} Segment;

struct StalElfBinary
{
  StalBinary name; /* owns its strings */
  StalBinaryFiles files;
  STAL_ARRAY (Segment) segments;
  guint64 base; /* the address of the first segment that is loaded */

  GMutex mutex; /* guards the rest */
  StalSymbolTable *table;
  StalDebugInfo *debug_info;
  GHashTable *names; /* plain ones, by the symbol's pointer */
};

struct StalBinaries
{
  StalSymbolizer symbolizer;
  StalFileFinder *finder;
  gboolean reads_lines;
  GThreadPool *prefetcher;
  GMutex mutex;
  GHashTable *by_name;
};

static void
read_segments (StalElfBinary *self)
{
  const StalBinaryFiles *files = &self->files;
  const char *path = files->code ? files->code : files->symbols ? files->symbols : files->debug;
  g_autoptr (Elf) elf = path ? stal_elf_open (path, files->build_id) : NULL;
  GElf_Phdr header;
  guint64 end = 0;

  for (int i = 0; elf && gelf_getphdr (elf, i, &header); i++)
    {
      if (header.p_type != PT_LOAD)
        continue;
      if (end == 0)
        self->base = header.p_vaddr;
      /* A debug file has lost the offsets. A linker puts each segment at the first that is
       * congruent to its address. */
      if (!files->code)
        header.p_offset = end + (header.p_vaddr - end) % MAX (header.p_align, 1);
      end = header.p_offset + header.p_memsz;
      if (header.p_flags & PF_X)
        stal_array_push (&self->segments,
                         (Segment){ header.p_offset, header.p_memsz, header.p_vaddr });
    }
}

gboolean
stal_elf_binary_get_address (const StalElfBinary *self, guint64 offset, guint64 *address)
{
  STAL_ARRAY_FOREACH (segment, &self->segments)
    if (offset - segment->offset < segment->size)
      {
        *address = offset - segment->offset + segment->address;
        return TRUE;
      }
  return FALSE;
}

gboolean
stal_elf_binary_get_offset (const StalElfBinary *self, guint64 distance, guint64 *offset)
{
  STAL_ARRAY_FOREACH (segment, &self->segments)
    if (self->base + distance - segment->address < segment->size)
      {
        *offset = self->base + distance - segment->address + segment->offset;
        return TRUE;
      }
  return FALSE;
}

const StalBinaryFiles *
stal_elf_binary_get_files (const StalElfBinary *self)
{
  return &self->files;
}

static void
free_binary (gpointer data)
{
  StalElfBinary *self = data;

  g_clear_pointer (&self->table, stal_symbol_table_free);
  g_clear_pointer (&self->debug_info, stal_debug_info_free);
  g_clear_pointer (&self->names, g_hash_table_unref);
  g_free ((char *) self->name.path);
  g_free ((char *) self->name.build_id);
  stal_binary_files_clear (&self->files);
  stal_array_clear (&self->segments);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

StalElfBinary *
stal_binaries_get (StalBinaries *self, StalBinary wanted)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  StalElfBinary *binary = g_hash_table_lookup (self->by_name, &wanted);

  if (binary)
    return binary;
  binary = g_new0 (StalElfBinary, 1);
  binary->name = (StalBinary){ g_strdup (wanted.path), g_strdup (wanted.build_id) };
  binary->files = stal_file_finder_find (self->finder, wanted);
  g_mutex_init (&binary->mutex);
  read_segments (binary);
  g_hash_table_insert (self->by_name, &binary->name, binary);
  return binary;
}

/* The binary's mutex must be held. */
static void
read_symbols (StalBinaries *self, StalElfBinary *binary)
{
  if (binary->names)
    return;
  binary->names = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if (!binary->table)
    binary->table = stal_symbol_table_new (&binary->files);
  if (self->reads_lines)
    binary->debug_info = stal_debug_info_new (&binary->files, self->finder);
}

static void
prefetch (gpointer binary, gpointer self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&((StalElfBinary *) binary)->mutex);

  read_symbols (self, binary);
}

void
stal_binaries_prefetch (StalBinaries *self, StalElfBinary *binary)
{
  if (binary->segments.len > 0)
    g_thread_pool_push (self->prefetcher, binary, NULL);
}

gboolean
stal_elf_binary_find_function (StalElfBinary *self, guint64 address, StalElfFunction *function)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (!self->table)
    self->table = stal_symbol_table_new (&self->files);
  return stal_symbol_table_find (self->table, address, function);
}

gsize
stal_measure_plain_name (const char *name)
{
  static const char *const marks[] = { "cold", "constprop",  "isra",   "part",       "lto_priv",
                                       "llvm", "localalias", "__uniq", "specialized" };
  gsize length = g_str_has_suffix (name, "@plt") ? strlen (name) : strcspn (name, "@");

  if (g_str_has_suffix (name, ".abi0"))
    return strlen (name) - strlen (".abi0");
  for (const char *dot = name; (dot = memchr (dot, '.', name + length - dot)); dot++)
    for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
      {
        const char *after = dot + 1 + strlen (marks[i]);
        /* Go's names have dots of their own, but no digit follows them. */
        if (dot > name && g_str_has_prefix (dot + 1, marks[i]) &&
            ((after[0] == '.' && g_ascii_isdigit (after[1])) ||
             (!*after && i == 0 && !g_str_has_prefix (name, "main.") && !strchr (name, '/'))))
          return dot - name;
      }
  return length;
}

static const char *
get_plain_name (StalElfBinary *binary, const char *name)
{
  gsize length = stal_measure_plain_name (name);

  if (name[length] == '\0' || length == 0)
    return name;
  if (!g_hash_table_contains (binary->names, name))
    g_hash_table_insert (binary->names, (gpointer) name, g_strndup (name, length));
  return g_hash_table_lookup (binary->names, name);
}

static void
look_up (StalSymbolizer *symbolizer, StalBinary wanted, guint64 offset, StalSymbols *frames,
         StalProgress *progress)
{
  StalBinaries *self = (StalBinaries *) symbolizer;
  StalElfBinary *binary = stal_binaries_get (self, wanted);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->mutex);
  gsize first = frames->len;
  StalElfFunction function;
  guint64 address;

  if (!stal_elf_binary_get_address (binary, offset, &address))
    return;
  read_symbols (self, binary);
  if (binary->debug_info)
    stal_debug_info_look_up (binary->debug_info, address, frames);
  if (!stal_symbol_table_find (binary->table, address, &function))
    return;
  if (frames->len == first)
    stal_array_push (frames, (StalSymbol){ 0 });

  /* The real frame keeps its symbol's name, which is the one that programs call it by. */
  StalSymbol *real = &stal_array_last (frames);
  if (function.name)
    real->name = get_plain_name (binary, function.name);
  if (!real->name)
    real->start_address = function.start;
  else if (!real->start_path)
    real->start_path = function.file;
}

static guint
hash_name (gconstpointer key)
{
  const StalBinary *name = key;

  return stal_hash_mix (stal_hash_bytes (name->path, strlen (name->path)),
                        stal_hash_bytes (name->build_id, strlen (name->build_id)));
}

static gboolean
are_names_equal (gconstpointer a, gconstpointer b)
{
  const StalBinary *left = a;
  const StalBinary *right = b;

  return g_str_equal (left->path, right->path) && g_str_equal (left->build_id, right->build_id);
}

StalBinaries *
stal_binaries_new (const char *const *folders, gboolean reads_lines)
{
  StalBinaries *self = g_new0 (StalBinaries, 1);

  self->symbolizer.look_up = look_up;
  self->finder = stal_file_finder_new (folders);
  self->reads_lines = reads_lines;
  self->prefetcher =
      g_thread_pool_new (prefetch, self, MAX ((int) g_get_num_processors () - 1, 1), FALSE, NULL);
  self->by_name = g_hash_table_new_full (hash_name, are_names_equal, NULL, free_binary);
  g_mutex_init (&self->mutex);
  return self;
}

void
stal_binaries_free (StalBinaries *self)
{
  g_thread_pool_free (self->prefetcher, TRUE, TRUE);
  g_hash_table_unref (self->by_name);
  stal_file_finder_free (self->finder);
  g_mutex_clear (&self->mutex);
  g_free (self);
}

StalSymbolizer *
stal_binaries_get_symbolizer (StalBinaries *self)
{
  return &self->symbolizer;
}

StalFileFinder *
stal_binaries_get_finder (StalBinaries *self)
{
  return self->finder;
}
