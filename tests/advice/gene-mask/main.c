// Masks the weak bases of DNA reads. The loop's condition measures the read again for each base.
// Decoy: draw_read does honest work.
// Expect: mask_read cpu running
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum
{
  LENGTH = 6000,
  READS = 3000
};

__attribute__ ((noinline)) static void
draw_read (char *bases, uint64_t seed)
{
  for (int i = 0; i < LENGTH; i++)
    {
      for (int round = 0; round < 6; round++)
        seed = (seed ^ (seed >> 29)) * 6364136223846793005U + 1;
      bases[i] = "ACGTACGTACGTACGa"[seed >> 60];
    }
  bases[LENGTH] = 0;
}

__attribute__ ((noinline)) static long
mask_read (char *bases)
{
  long masked = 0;
  for (size_t i = 0; i < strlen (bases); i++) // FIX
    {
      masked += bases[i] > 'Z';
      bases[i] = (char) (bases[i] > 'Z' ? 'N' : bases[i]);
    }
  return masked;
}

static long
mask_to_end (char *bases)
{
  long masked = 0;
  for (; *bases; bases++)
    {
      masked += *bases > 'Z';
      *bases = (char) (*bases > 'Z' ? 'N' : *bases);
    }
  return masked;
}

int
main (int argc, char **argv)
{
  int fixed = argc > 1 && strcmp (argv[1], "fixed") == 0;
  static char bases[LENGTH + 1];
  long masked = 0;
  for (int i = 0; i < READS; i++)
    {
      draw_read (bases, i);
      masked += fixed ? mask_to_end (bases) : mask_read (bases);
    }
  printf ("%ld\n", masked);
  return 0;
}
