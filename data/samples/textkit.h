/* The shared library of the sample program. Its entry points lead several frames down and then call
 * back into the program, which is the shape that flattening to boundary frames is for. */
#pragma once

#include <stddef.h>

#define TK_WORD_SIZE 24

typedef struct
{
  char word[TK_WORD_SIZE];
  unsigned count;
} TkEntry;
typedef struct TkTable TkTable;

typedef void (*TkWordFunc) (const char *word, void *data);
typedef int (*TkCompareFunc) (const TkEntry *a, const TkEntry *b);
typedef void (*TkMatchFunc) (const TkEntry *entry, unsigned distance, void *data);

/* Calls @on_word with each word of @text, in lower case. */
void tk_parse (const char *text, TkWordFunc on_word, void *data);

/* A table that counts up to half a million distinct words. */
TkTable *tk_table_new (void);
void tk_table_add (TkTable *table, const char *word, unsigned count);
/* Frees @table and returns its entries, which the caller frees. */
TkEntry *tk_table_finish (TkTable *table, size_t *n_entries);

void tk_sort (TkEntry *entries, size_t n_entries, TkCompareFunc compare);

/* Calls @on_match with each entry that is a few edits away from @word. */
void tk_find_similar (const TkEntry *entries, size_t n_entries, const char *word,
                      TkMatchFunc on_match, void *data);
