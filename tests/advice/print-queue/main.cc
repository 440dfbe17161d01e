// Simulates a print queue. Each job is erased from the front of a vector.
// Decoy: estimate_ink does honest work.
// Expect: drain_queue cpu running
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

struct Job
{
  uint32_t owner, pages;
};

[[gnu::noinline]] uint64_t
estimate_ink (Job job)
{
  uint64_t ink = job.owner;
  for (uint32_t dot = 0; dot < job.pages * 60; dot++)
    ink = (ink ^ (ink >> 13)) * 2654435761U + dot;
  return ink & 255;
}

[[gnu::noinline]] uint64_t
drain_queue (std::vector<Job> &queue)
{
  uint64_t ink = 0;
  while (!queue.empty ())
    {
      ink += estimate_ink (queue.front ());
      queue.erase (queue.begin ()); // FIX
    }
  return ink;
}

uint64_t
walk_queue (std::vector<Job> &queue)
{
  uint64_t ink = 0;
  for (Job job : queue)
    ink += estimate_ink (job);
  queue.clear ();
  return ink;
}

int
main (int argc, char **argv)
{
  bool fixed = argc > 1 && !strcmp (argv[1], "fixed");
  std::vector<Job> queue;
  for (uint32_t i = 0; i < 90000; i++)
    queue.push_back ({ i % 311, 1 + i % 40 });
  printf ("%lu\n", fixed ? walk_queue (queue) : drain_queue (queue));
}
