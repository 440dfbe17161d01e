#include "symbols/native/mach-o.h"

#include "symbols/native/address-map.h"
#include "symbols/native/binaries.h"
#include "symbols/native/debug-info.h"

#define FAT_MAGIC 0xcafebabe
#define FAT_MAGIC_64 0xcafebabf
#define MH_MAGIC 0xfeedface
#define MH_MAGIC_64 0xfeedfacf
#define MH_DSYM 10
#define LC_SEGMENT 0x1
#define LC_SYMTAB 0x2
#define LC_SEGMENT_64 0x19
#define LC_UUID 0x1b
#define S_ATTR_INSTRUCTIONS 0x80000400
#define N_STAB_AND_TYPE 0xee
#define N_SECT 0x0e
#define NAME_SIZE 16
/* A Java class has the magic of a fat file, and a version of 45 or more where the count is. */
#define MAX_SLICES 32

/* The sections that names and lines come from. Mach-O spells ".debug_x" as "__debug_x", and cuts
 * that to 16 letters. */
static const char dwarf_names[][24] = { ".debug_info",   ".debug_abbrev",   ".debug_addr",
                                        ".debug_line",   ".debug_line_str", ".debug_str",
                                        ".debug_ranges", ".debug_rnglists", ".debug_str_offsets",
                                        ".shstrtab" };
#define N_DWARF (G_N_ELEMENTS (dwarf_names) - 1)

typedef struct
{
  const guint8 *data;
  gsize size;
} Bytes;

typedef struct
{
  guint64 start;
  guint64 end; /* the same unless it holds code */
} Section;

struct StalMachO
{
  GBytes *file;
  Bytes slice;
  gsize word; /* the size of an address */
  char uuid[37];
  guint64 text_address;
  STAL_ARRAY (Section) sections;
  Bytes symbols;
  Bytes strings;
  Bytes dwarf[N_DWARF];
  gboolean is_damaged;

  /* These are made on first use. */
  GStringChunk *names;
  StalAddressMap functions; /* each id is a position in `strings` */
  char *elf_image;
  StalDebugInfo *debug_info;
};

/* Empty unless all of it is in @whole. */
static Bytes
get_part (Bytes whole, guint64 offset, guint64 size)
{
  return size > 0 && offset <= whole.size && size <= whole.size - offset
             ? (Bytes){ whole.data + offset, size }
             : (Bytes){ 0 };
}

/* A little-endian number, or 0 past the end. */
static guint64
get_number (Bytes whole, guint64 offset, gsize size)
{
  Bytes part = get_part (whole, offset, size);
  guint64 number = 0;

  if (part.data)
    memcpy (&number, part.data, size);
  return GUINT64_FROM_LE (number);
}

static guint64
get_big_endian (Bytes whole, guint64 offset, gsize size)
{
  return GUINT64_SWAP_LE_BE (get_number (whole, offset, size)) >> (64 - 8 * size);
}

static Bytes
claim (StalMachO *self, guint64 offset, guint64 size)
{
  Bytes part = get_part (self->slice, offset, size);

  self->is_damaged |= part.size != size;
  return part;
}

static void
read_section (StalMachO *self, Bytes header)
{
  const char *name = (const char *) header.data;
  guint64 address = get_number (header, 32, self->word);
  guint64 size = get_number (header, 32 + self->word, self->word);
  gboolean is_code = (get_number (header, 48 + 2 * self->word, 4) & S_ATTR_INSTRUCTIONS) != 0;

  stal_array_push (&self->sections, (Section){ address, address + (is_code ? size : 0) });
  for (gsize i = 0; i < N_DWARF; i++)
    if (strncmp (name, "__", 2) == 0 && strncmp (name + 2, dwarf_names[i] + 1, NAME_SIZE - 2) == 0)
      self->dwarf[i] = claim (self, get_number (header, 32 + 2 * self->word, 4), size);
}

static void
read_segment (StalMachO *self, Bytes command)
{
  gsize first = 40 + 4 * self->word;
  gsize size = self->word == 8 ? 80 : 68;
  guint64 n_sections = get_number (command, first - 8, 4);

  if (command.size < first || n_sections > (command.size - first) / size)
    {
      self->is_damaged = TRUE;
      return;
    }
  if (memcmp (command.data + 8, "__TEXT", sizeof "__TEXT") == 0)
    self->text_address = get_number (command, 24, self->word);
  for (gsize i = 0; i < n_sections; i++)
    read_section (self, (Bytes){ command.data + first + i * size, size });
}

static void
read_command (StalMachO *self, Bytes command)
{
  guint64 kind = get_number (command, 0, 4);

  if (kind == (self->word == 8 ? LC_SEGMENT_64 : LC_SEGMENT))
    read_segment (self, command);
  else if (kind == LC_SYMTAB)
    {
      self->symbols =
          claim (self, get_number (command, 8, 4), get_number (command, 12, 4) * (8 + self->word));
      self->strings = claim (self, get_number (command, 16, 4), get_number (command, 20, 4));
    }
  else if (kind == LC_UUID && command.size >= 24)
    for (gsize i = 0, at = 0; i < 16; i++)
      at += g_snprintf (self->uuid + at, sizeof self->uuid - at, "%s%02X",
                        i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", command.data[8 + i]);
}

static void
add_slice (GBytes *file, Bytes slice, GPtrArray *builds)
{
  guint64 magic = get_number (slice, 0, 4);

  if ((magic != MH_MAGIC && magic != MH_MAGIC_64) || get_number (slice, 12, 4) != MH_DSYM)
    return;
  StalMachO *self = g_new (StalMachO, 1);
  *self = (StalMachO){ g_bytes_ref (file), slice, magic == MH_MAGIC_64 ? 8 : 4 };
  guint64 at = 24 + self->word;
  guint64 n_left = get_number (slice, 16, 4);
  for (Bytes command;
       n_left > 0 && (command = get_part (slice, at, get_number (slice, at + 4, 4))).size >= 8;
       at += command.size, n_left--)
    read_command (self, command);
  self->is_damaged |= n_left > 0;
  if (*self->uuid)
    g_ptr_array_add (builds, self);
  else
    stal_mach_o_free (self);
}

void
stal_mach_o_list (GBytes *file, GPtrArray *builds)
{
  Bytes whole = { g_bytes_get_data (file, NULL), g_bytes_get_size (file) };
  guint64 magic = get_big_endian (whole, 0, 4);
  guint64 n_slices = get_big_endian (whole, 4, 4);
  gsize word = magic == FAT_MAGIC_64 ? 8 : 4;

  if (magic != FAT_MAGIC && magic != FAT_MAGIC_64)
    add_slice (file, whole, builds);
  else if (n_slices <= MAX_SLICES)
    for (gsize i = 0; i < n_slices; i++)
      {
        gsize entry = 8 + i * (word == 8 ? 32 : 20);
        guint64 offset = get_big_endian (whole, entry + 8, word);
        guint64 size = get_big_endian (whole, entry + 8 + word, word);
        add_slice (file, get_part (whole, offset, MIN (size, whole.size - offset)), builds);
      }
}

void
stal_mach_o_free (StalMachO *self)
{
  g_clear_pointer (&self->debug_info, stal_debug_info_free);
  g_clear_pointer (&self->names, g_string_chunk_free);
  g_free (self->elf_image);
  stal_address_map_clear (&self->functions);
  stal_array_clear (&self->sections);
  g_bytes_unref (self->file);
  g_free (self);
}

const char *
stal_mach_o_get_uuid (const StalMachO *self)
{
  return self->uuid;
}

/* A symbol has no size, so it reaches to the next one, or to the end of its section. */
static void
read_symbols (StalMachO *self)
{
  Bytes strings = self->strings;

  while (strings.size > 0 && strings.data[strings.size - 1] != '\0')
    strings.size--;
  for (gsize at = 0; at < self->symbols.size; at += 8 + self->word)
    {
      guint64 name = get_number (self->symbols, at, 4);
      guint64 section = get_number (self->symbols, at + 5, 1) - 1;
      guint64 address = get_number (self->symbols, at + 8, self->word);

      if ((get_number (self->symbols, at + 4, 1) & N_STAB_AND_TYPE) != N_SECT)
        continue;
      if (name >= strings.size || section >= self->sections.len)
        {
          /* The symbol before this one would take over its code. */
          self->is_damaged = TRUE;
          self->functions.ranges.len = 0;
          return;
        }
      if (address >= self->sections.data[section].start)
        stal_address_map_add (&self->functions, address, self->sections.data[section].end, name);
    }
  stal_address_map_sort (&self->functions);
}

/* libdw reads only ELF, so the sections are copied into an image of that. */
static Elf *
wrap_dwarf (StalMachO *self)
{
  struct
  {
    Elf64_Ehdr file;
    Elf64_Shdr sections[N_DWARF + 2];
  } head = { {
      .e_ident = { ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
      .e_type = GUINT16_TO_LE (ET_DYN),
      .e_version = GUINT32_TO_LE (EV_CURRENT),
      .e_shoff = GUINT64_TO_LE (sizeof (Elf64_Ehdr)),
      .e_ehsize = GUINT16_TO_LE (sizeof (Elf64_Ehdr)),
      .e_shentsize = GUINT16_TO_LE (sizeof (Elf64_Shdr)),
      .e_shnum = GUINT16_TO_LE (N_DWARF + 2),
      .e_shstrndx = GUINT16_TO_LE (N_DWARF + 1),
  } };
  /* libdw trusts a string to end, so zeros follow each section. */
  const gsize padding = 16;
  Bytes parts[N_DWARF + 1] = { [N_DWARF] = { (const guint8 *) dwarf_names, sizeof dwarf_names } };
  gsize size = sizeof head;

  memcpy (parts, self->dwarf, sizeof self->dwarf);
  for (gsize i = 0; i <= N_DWARF; i++)
    {
      head.sections[i + 1] =
          (Elf64_Shdr){ .sh_name = GUINT32_TO_LE (i * sizeof *dwarf_names),
                        .sh_type = GUINT32_TO_LE (i == N_DWARF ? SHT_STRTAB : SHT_PROGBITS),
                        .sh_offset = GUINT64_TO_LE (size),
                        .sh_size = GUINT64_TO_LE (parts[i].size) };
      size += parts[i].size + padding;
    }
  self->elf_image = g_try_malloc0 (size);
  if (!self->elf_image)
    return NULL;
  memcpy (self->elf_image, &head, sizeof head);
  for (gsize i = 0; i <= N_DWARF; i++)
    if (parts[i].data)
      memcpy (self->elf_image + GUINT64_FROM_LE (head.sections[i + 1].sh_offset), parts[i].data,
              parts[i].size);
  elf_version (EV_CURRENT);
  return elf_memory (self->elf_image, size);
}

static void
read_contents (StalMachO *self)
{
  if (self->names)
    return;
  self->names = g_string_chunk_new (4096);
  /* With a section lost, the others would be read wrongly. */
  if (!self->is_damaged && self->dwarf[0].data)
    {
      self->debug_info = stal_debug_info_new_from_elf (wrap_dwarf (self));
      self->is_damaged = !self->debug_info;
    }
  read_symbols (self);
}

gboolean
stal_mach_o_is_damaged (StalMachO *self)
{
  read_contents (self);
  return self->is_damaged;
}

void
stal_mach_o_look_up (StalMachO *self, guint64 offset, StalSymbols *frames)
{
  guint64 address = self->text_address + offset;
  gsize first = frames->len;

  read_contents (self);
  if (self->debug_info)
    stal_debug_info_look_up (self->debug_info, address, frames);
  const StalAddressRange *range = stal_address_map_find (&self->functions, address);
  const char *symbol = range ? (const char *) self->strings.data + range->id : "";
  /* Mach-O puts an underscore before every symbol but those of Objective-C's methods. */
  symbol += *symbol == '_';
  if (frames->len == first)
    stal_array_push (frames, (StalSymbol){ 0 });

  /* The real frame keeps its symbol's name, since DWARF's may lack the class and the arguments. */
  StalSymbol *real = &stal_array_last (frames);
  if (*symbol)
    real->name = symbol;
  if (!real->name)
    frames->len = first;
  else if (real->name[stal_measure_plain_name (real->name)] == '.')
    real->name = g_string_chunk_insert_len (self->names, real->name,
                                            (gssize) stal_measure_plain_name (real->name));
}
