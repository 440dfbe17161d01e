// Threads count ballots. Each takes one shared mutex for every ballot.
// Decoy: decode does honest work.
// Expect: add_vote|count_box lock waiting
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

constexpr uint64_t BALLOTS = 12000000;
std::mutex tally_mutex;
std::array<long, 16> tally;

[[gnu::noinline]] unsigned
decode (uint64_t ballot)
{
  for (int i = 0; i < 8; i++)
    ballot = (ballot ^ (ballot >> 27)) * 6364136223846793005U;
  return ballot >> 60;
}

void
add_vote (unsigned party)
{
  std::lock_guard<std::mutex> guard (tally_mutex); // FIX
  tally[party]++;
} // FIX

void
count_box (uint64_t box)
{
  for (uint64_t i = 0; i < BALLOTS; i++)
    add_vote (decode (box * BALLOTS + i)); // FIX
}

void
count_apart (uint64_t box)
{
  std::array<long, 16> own{};
  for (uint64_t i = 0; i < BALLOTS; i++)
    own[decode (box * BALLOTS + i)]++;
  std::lock_guard<std::mutex> guard (tally_mutex);
  for (size_t party = 0; party < own.size (); party++)
    tally[party] += own[party];
}

int
main (int argc, char **argv)
{
  bool fixed = argc > 1 && !strcmp (argv[1], "fixed");
  std::vector<std::thread> counters;
  for (uint64_t box = 0; box < 4; box++)
    counters.emplace_back (fixed ? count_apart : count_box, box);
  for (auto &counter : counters)
    counter.join ();
  printf ("%ld\n", tally[0]);
}
