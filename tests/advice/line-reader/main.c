// Scores the lines of a file, which it reads a byte at a time.
// Decoy: score_line does honest work.
// Expect: next_line syscall running
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

__attribute__ ((noinline)) static int
next_line (int fd, char *line, int size)
{
  int length = 0;
  while (length < size - 1 && read (fd, &line[length], 1) == 1) // FIX
    if (line[length++] == '\n')
      break;
  line[length] = 0;
  return length;
}

__attribute__ ((noinline)) static uint64_t
score_line (const char *line)
{
  uint64_t score = 0;
  for (int round = 0; round < 220; round++)
    for (const char *at = line; *at; at++)
      score = (score ^ (unsigned char) *at) * 1099511628211U;
  return score;
}

int
main (int argc, char **argv)
{
  int fixed = argc > 1 && strcmp (argv[1], "fixed") == 0;
  FILE *file = tmpfile ();
  if (!file)
    return 1;
  for (int i = 0; i < 45000; i++)
    fprintf (file, "station %d reports level %d\n", i, i % 977);
  if (fseek (file, 0, SEEK_SET) != 0)
    return 1;
  char line[128];
  uint64_t total = 0;
  while (fixed ? fgets (line, sizeof line, file) != NULL
               : next_line (fileno (file), line, sizeof line) > 0)
    total += score_line (line);
  printf ("%lu\n", total);
  return fclose (file);
}
