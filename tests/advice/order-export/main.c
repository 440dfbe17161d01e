// Exports orders as CSV pages. Each field is added with strcat, which rescans the whole page.
// Decoy: sign_order computes a signature for each row.
// Expect: page_append cpu running
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGES 10
#define ROWS 6000

struct order
{
  unsigned id, cents;
  char customer[24];
  const char *state;
};
struct page
{
  char *text;
  size_t used, capacity;
};

static int fixed;
static const char *const states[] = { "open", "paid", "shipped", "returned" };

static void
load_order (struct order *order, unsigned id)
{
  order->id = id;
  order->cents = id * 7919 % 100000;
  order->state = states[id % 4];
  snprintf (order->customer, sizeof order->customer, "customer-%06u", id * 31 % 50000);
}

static uint64_t
sign_order (const struct order *order)
{
  uint64_t state = order->id;
  for (int round = 0; round < 130; round++)
    for (const char *c = order->customer; *c; c++)
      state = (state ^ *c ^ (state >> 29)) * 0x100000001b3;
  return state;
}

static void
page_append (struct page *page, const char *text)
{
  size_t length = strlen (text);
  if (page->used + length >= page->capacity)
    {
      page->capacity = 2 * (page->capacity + length);
      if (!(page->text = realloc (page->text, page->capacity)))
        abort ();
    }
  if (fixed)
    memcpy (page->text + page->used, text, length + 1);
  else
    // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.strcpy): this call is the bug.
    strcat (page->text, text); // FIX
  page->used += length;
}

static void
write_row (struct page *page, const struct order *order)
{
  char id[16], amount[24], signature[24];
  snprintf (id, sizeof id, "%u", order->id);
  snprintf (amount, sizeof amount, "%u.%02u", order->cents / 100, order->cents % 100);
  snprintf (signature, sizeof signature, "%016lx", sign_order (order));
  const char *fields[] = { id, order->customer, order->state, amount, signature };
  for (int i = 0; i < 5; i++)
    {
      page_append (page, fields[i]);
      page_append (page, i == 4 ? "\n" : ",");
    }
}

static size_t
export_page (FILE *out, unsigned first)
{
  struct page page = { calloc (1, 256), 0, 256 };
  for (unsigned id = first; id < first + ROWS; id++)
    {
      struct order order;
      load_order (&order, id);
      write_row (&page, &order);
    }
  size_t written = fwrite (page.text, 1, page.used, out);
  free (page.text);
  return written;
}

int
main (int argc, char **argv)
{
  fixed = argc > 1 && strcmp (argv[1], "fixed") == 0;
  FILE *out = fopen ("orders.csv", "w");
  if (!out)
    return 1;
  size_t total = 0;
  for (int i = 0; i < PAGES; i++)
    total += export_page (out, i * ROWS);
  printf ("%zu\n", total);
  return fclose (out);
}
