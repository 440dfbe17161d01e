#include "textkit.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define N_SLOTS (1U << 20)
#define MAX_DISTANCE 4

struct TkTable
{
  TkEntry slots[N_SLOTS];
};

typedef struct
{
  const char *at;
  TkWordFunc on_word;
  void *data;
} Parser;

static void *
allocate (size_t count, size_t size)
{
  void *memory = calloc (count, size);
  if (!memory)
    abort ();
  return memory;
}

static void
scan_letters (Parser *parser, char *word)
{
  size_t length = 0;
  for (; isalpha ((unsigned char) *parser->at); parser->at++)
    if (length < TK_WORD_SIZE - 1)
      word[length++] = *parser->at;
  word[length] = '\0';
}

static void
fold_case (char *word)
{
  for (; *word; word++)
    *word = (char) tolower ((unsigned char) *word);
}

static void
parse_word (Parser *parser)
{
  char word[TK_WORD_SIZE];
  scan_letters (parser, word);
  fold_case (word);
  parser->on_word (word, parser->data);
}

static void
parse_sentence (Parser *parser)
{
  while (*parser->at && *parser->at != '\n')
    if (isalpha ((unsigned char) *parser->at))
      parse_word (parser);
    else if (*parser->at++ == '.')
      break;
}

static void
parse_paragraph (Parser *parser)
{
  while (*parser->at && *parser->at != '\n')
    parse_sentence (parser);
  parser->at += strspn (parser->at, "\n");
}

void
tk_parse (const char *text, TkWordFunc on_word, void *data)
{
  Parser parser = { text, on_word, data };
  while (*parser.at)
    parse_paragraph (&parser);
}

static unsigned
hash_word (const char *word)
{
  unsigned hash = 2166136261U;
  for (; *word; word++)
    hash = (hash ^ (unsigned char) *word) * 16777619U;
  return hash;
}

static TkEntry *
find_slot (TkTable *table, const char *word)
{
  unsigned i = hash_word (word) % N_SLOTS;
  while (table->slots[i].count && strcmp (table->slots[i].word, word) != 0)
    i = (i + 1) % N_SLOTS;
  return &table->slots[i];
}

TkTable *
tk_table_new (void)
{
  return allocate (1, sizeof (TkTable));
}

void
tk_table_add (TkTable *table, const char *word, unsigned count)
{
  TkEntry *entry = find_slot (table, word);
  if (!entry->count)
    memcpy (entry->word, word, strnlen (word, TK_WORD_SIZE - 1));
  entry->count += count;
}

TkEntry *
tk_table_finish (TkTable *table, size_t *n_entries)
{
  TkEntry *entries = allocate (N_SLOTS, sizeof *entries);
  *n_entries = 0;
  for (size_t i = 0; i < N_SLOTS; i++)
    if (table->slots[i].count)
      entries[(*n_entries)++] = table->slots[i];
  free (table);
  return entries;
}

static size_t
smaller (size_t a, size_t b)
{
  return a < b ? a : b;
}

static void
merge_runs (const TkEntry *from, TkEntry *to, size_t middle, size_t end, TkCompareFunc compare)
{
  size_t left = 0, right = middle;
  for (size_t i = 0; i < end; i++)
    if (right == end || (left < middle && compare (&from[left], &from[right]) <= 0))
      to[i] = from[left++];
    else
      to[i] = from[right++];
}

static void
merge_pass (TkEntry *entries, TkEntry *scratch, size_t n_entries, size_t width,
            TkCompareFunc compare)
{
  for (size_t i = 0; i < n_entries; i += 2 * width)
    merge_runs (entries + i, scratch + i, smaller (width, n_entries - i),
                smaller (2 * width, n_entries - i), compare);
  memcpy (entries, scratch, n_entries * sizeof *entries);
}

void
tk_sort (TkEntry *entries, size_t n_entries, TkCompareFunc compare)
{
  TkEntry *scratch = allocate (n_entries + 1, sizeof *scratch);
  for (size_t width = 1; width < n_entries; width *= 2)
    merge_pass (entries, scratch, n_entries, width, compare);
  free (scratch);
}

static void
advance_row (unsigned *row, char letter, const char *word)
{
  unsigned diagonal = row[0]++;
  for (size_t i = 0; word[i]; i++)
    {
      unsigned replaced = diagonal + (word[i] != letter);
      unsigned shifted = 1 + (row[i] < row[i + 1] ? row[i] : row[i + 1]);
      diagonal = row[i + 1];
      row[i + 1] = replaced < shifted ? replaced : shifted;
    }
}

static unsigned
edit_distance (const char *a, const char *b)
{
  unsigned row[TK_WORD_SIZE];
  for (unsigned i = 0; i < TK_WORD_SIZE; i++)
    row[i] = i;
  for (; *a; a++)
    advance_row (row, *a, b);
  return row[strnlen (b, TK_WORD_SIZE - 1)];
}

static void
try_candidate (const TkEntry *entry, const char *word, TkMatchFunc on_match, void *data)
{
  unsigned distance = edit_distance (word, entry->word);
  if (distance > 0 && distance <= MAX_DISTANCE)
    on_match (entry, distance, data);
}

void
tk_find_similar (const TkEntry *entries, size_t n_entries, const char *word, TkMatchFunc on_match,
                 void *data)
{
  for (size_t i = 0; i < n_entries; i++)
    try_candidate (&entries[i], word, on_match, data);
}
