// Adds up a ledger. Sorting its linked list scatters the entries, and each step misses the cache.
// Decoy: load_ledger allocates every entry.
// Expect: balance_of cache running
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <random>
#include <vector>

struct Entry
{
  Entry *next;
  long account, cents;
  char memo[96];
};

[[gnu::noinline]] std::vector<Entry *>
load_ledger ()
{
  std::vector<Entry *> entries;
  for (long i = 0; i < 600000; i++)
    entries.push_back (new Entry{ nullptr, i % 12, i % 1000, "" });
  std::shuffle (entries.begin (), entries.end (), std::mt19937 (1));
  for (size_t i = 1; i < entries.size (); i++)
    entries[i - 1]->next = entries[i];
  return entries;
}

[[gnu::noinline]] long
balance_of (const Entry *first, long account)
{
  long cents = 0;
  for (const Entry *entry = first; entry; entry = entry->next) // FIX
    cents += entry->account == account ? entry->cents : 0;     // FIX
  return cents;
}

long
balance_from_array (const std::vector<Entry *> &entries, long account)
{
  long cents = 0;
  for (const Entry *entry : entries)
    cents += entry->account == account ? entry->cents : 0;
  return cents;
}

int
main (int argc, char **argv)
{
  bool fixed = argc > 1 && !strcmp (argv[1], "fixed");
  auto entries = load_ledger ();
  for (long account = 0; account < 12; account++)
    printf ("%ld\n",
            fixed ? balance_from_array (entries, account) : balance_of (entries[0], account));
}
