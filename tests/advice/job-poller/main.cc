// Clients hand jobs to a dispatcher and wait for the answers. The dispatcher polls with a sleep.
// Decoy: prepare takes the CPU, and main only joins.
// Expect: dispatch lock|syscall waiting
#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstring>
#include <future>
#include <queue>
#include <thread>

using namespace std::chrono_literals;
constexpr int JOBS_EACH = 150;
std::mutex mutex;
std::condition_variable arrived;
std::queue<std::promise<long> > jobs;
std::atomic<unsigned long> total;

[[gnu::noinline]] unsigned long
prepare (unsigned long seed)
{
  for (int i = 0; i < 500000; i++)
    seed = (seed ^ (seed >> 11)) * 2654435761U + 1;
  return seed & 255;
}

[[gnu::noinline]] void
dispatch (bool fixed)
{
  for (long served = 0; served < 2 * JOBS_EACH;)
    {
      std::unique_lock<std::mutex> lock (mutex);
      if (fixed)
        arrived.wait (lock, [] { return !jobs.empty (); });
      for (; !jobs.empty (); jobs.pop ())
        jobs.front ().set_value (served++);
      lock.unlock ();
      if (!fixed)
        std::this_thread::sleep_for (6ms); // FIX
    }
}

void
client ()
{
  for (int i = 0; i < JOBS_EACH; i++)
    {
      total += prepare (i);
      std::unique_lock<std::mutex> lock (mutex);
      auto answer = jobs.emplace ().get_future ();
      lock.unlock ();
      arrived.notify_one ();
      total += answer.get ();
    }
}

int
main (int argc, char **argv)
{
  std::thread dispatcher (dispatch, argc > 1 && !strcmp (argv[1], "fixed"));
  std::thread first (client), second (client);
  first.join ();
  second.join ();
  dispatcher.join ();
  printf ("%lu\n", total.load ());
}
