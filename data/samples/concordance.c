/* The program behind the bundled sample; `record` builds and profiles it.
 *
 * It makes up two books, counts their words on two threads, ranks the words, and looks for the
 * likely spelling of the rarest ones on two more threads. */
#include "textkit.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N_WORKERS 2
#define WORDS_PER_BOOK 2500000
#define VOCABULARY 400000
#define WORDS_TO_CHECK 22

typedef struct
{
  TkEntry *entries;
  size_t n_entries;
} Index;

typedef struct
{
  int number;
  char *book;
  TkTable *table;
  const Index *index;
  double best_score;
  char suggestion[64];
} Worker;

static unsigned
next_random (unsigned *state)
{
  *state = *state * 1664525U + 1013904223U;
  return *state >> 8;
}

/* Skewed like real text: a few words are very common. */
static unsigned
choose_word (unsigned *state)
{
  return (unsigned) pow (VOCABULARY, next_random (state) / (double) (1U << 24));
}

static char *
spell_word (char *at, unsigned word)
{
  static const char *const syllables[] = { "ka", "lo", "mi", "ne", "ru",  "sta", "te", "vo",
                                           "an", "el", "is", "or", "pre", "du",  "fi", "go" };
  for (; word; word /= 16)
    at = stpcpy (at, syllables[word % 16]);
  return at;
}

static char *
write_book (unsigned seed)
{
  char *book = malloc ((size_t) WORDS_PER_BOOK * TK_WORD_SIZE), *at = book;
  if (!book)
    abort ();
  for (unsigned i = 1; i <= WORDS_PER_BOOK; i++)
    {
      at = spell_word (at, choose_word (&seed));
      at = stpcpy (at, i % 120 == 0 ? ".\n" : i % 12 == 0 ? ". " : " ");
    }
  return book;
}

static int
is_stop_word (const char *word)
{
  static const char *const stop_words[] = { "lo", "mi", "ne", "ru", "an", "el", "is", "or" };
  for (size_t i = 0; i < sizeof stop_words / sizeof *stop_words; i++)
    if (strcmp (word, stop_words[i]) == 0)
      return 1;
  return 0;
}

static void
count_word (const char *word, void *data)
{
  Worker *worker = data;
  if (!is_stop_word (word))
    tk_table_add (worker->table, word, 1);
}

static void
name_thread (const char *role, int number)
{
  char name[16];
  snprintf (name, sizeof name, "%s-%d", role, number + 1);
  pthread_setname_np (pthread_self (), name);
}

static void *
index_book (void *data)
{
  Worker *worker = data;
  name_thread ("indexer", worker->number);
  worker->table = tk_table_new ();
  tk_parse (worker->book, count_word, worker);
  free (worker->book);
  return NULL;
}

static Index
merge_indexes (Worker *workers)
{
  Index index;
  for (int i = 1; i < N_WORKERS; i++)
    {
      index.entries = tk_table_finish (workers[i].table, &index.n_entries);
      for (size_t j = 0; j < index.n_entries; j++)
        tk_table_add (workers[0].table, index.entries[j].word, index.entries[j].count);
      free (index.entries);
    }
  index.entries = tk_table_finish (workers[0].table, &index.n_entries);
  return index;
}

static int
compare_spelling (const TkEntry *a, const TkEntry *b)
{
  return strcoll (a->word, b->word);
}

static int
compare_frequency (const TkEntry *a, const TkEntry *b)
{
  return (a->count < b->count) - (a->count > b->count);
}

static void
rank_words (Index *index)
{
  tk_sort (index->entries, index->n_entries, compare_spelling);
  tk_sort (index->entries, index->n_entries, compare_frequency);
}

static void
score_suggestion (const TkEntry *entry, unsigned distance, void *data)
{
  Worker *worker = data;
  double score = log (entry->count + 1) / distance;
  char label[sizeof worker->suggestion];
  snprintf (label, sizeof label, "%s (%.3f)", entry->word, score);
  if (score > worker->best_score)
    {
      worker->best_score = score;
      memcpy (worker->suggestion, label, sizeof label);
    }
}

static void
check_word (Worker *worker, const char *word)
{
  worker->best_score = 0;
  worker->suggestion[0] = '\0';
  tk_find_similar (worker->index->entries, worker->index->n_entries, word, score_suggestion,
                   worker);
  printf ("%s: %s\n", word, worker->suggestion);
}

static void *
check_spelling (void *data)
{
  Worker *worker = data;
  const Index *index = worker->index;
  name_thread ("speller", worker->number);
  for (size_t i = worker->number; i < WORDS_TO_CHECK; i += N_WORKERS)
    check_word (worker, index->entries[index->n_entries - 1 - i * 1000].word);
  return NULL;
}

static void
run_workers (Worker *workers, void *(*job) (void *) )
{
  pthread_t threads[N_WORKERS];
  for (int i = 0; i < N_WORKERS; i++)
    if (pthread_create (&threads[i], NULL, job, &workers[i]) != 0)
      abort ();
  for (int i = 0; i < N_WORKERS; i++)
    pthread_join (threads[i], NULL);
}

int
main (void)
{
  Worker workers[N_WORKERS];
  Index index;
  for (int i = 0; i < N_WORKERS; i++)
    workers[i] = (Worker){ .number = i, .book = write_book (i + 1), .index = &index };
  run_workers (workers, index_book);
  index = merge_indexes (workers);
  rank_words (&index);
  run_workers (workers, check_spelling);
  free (index.entries);
  return 0;
}
