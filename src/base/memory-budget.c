#include "base/memory-budget.h"

#include "base/i18n.h"
#include "base/units.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#define UNKNOWN G_MAXUINT64
#define RESIDENT_PERCENT 60
/* Arrays double, and their spare room counts against a limit on address space. */
#define MAPPED_PERCENT 33

typedef struct
{
  guint64 mapped;
  guint64 resident;
} Usage;

typedef struct
{
  char text[4096];
} FileStart;

/* Empty if the file cannot be read. */
static FileStart
read_start (const char *path)
{
  FileStart start;
  int fd = open (path, O_RDONLY | O_CLOEXEC);
  gssize length = fd < 0 ? 0 : read (fd, start.text, sizeof start.text - 1);

  start.text[MAX (length, 0)] = '\0';
  if (fd >= 0)
    close (fd);
  return start;
}

static Usage
read_usage (void)
{
  FileStart file = read_start ("/proc/self/statm");
  guint64 page = sysconf (_SC_PAGESIZE);
  char *rest;
  guint64 mapped = strtoull (file.text, &rest, 10) * page;

  return (Usage){ mapped, strtoull (rest, NULL, 10) * page };
}

/* The number that follows @label in the file. */
static guint64
read_number (const char *path, const char *label)
{
  FileStart file = read_start (path);
  const char *at = strstr (file.text, label);
  char *end = NULL;
  guint64 number = at ? strtoull (at + strlen (label), &end, 10) : 0;

  return at && end > at + strlen (label) ? number : UNKNOWN;
}

/* The tightest limit of the control groups that the process is in. */
static guint64
read_group_limit (void)
{
  FileStart file = read_start ("/proc/self/cgroup");
  char *group = strstr (file.text, "0::/");
  guint64 least = UNKNOWN;

  if (!group)
    return least;
  group += strlen ("0::");
  for (char *end = group + strcspn (group, "\n"); end; end = strrchr (group, '/'))
    {
      char path[PATH_MAX];
      *end = '\0';
      g_snprintf (path, sizeof path, "/sys/fs/cgroup%s/memory.max", group);
      guint64 limit = read_number (path, "");
      least = MIN (least, limit);
    }
  return least;
}

static guint64
find_room (guint64 limit, guint64 used)
{
  return limit == UNKNOWN ? UNKNOWN : limit - MIN (used, limit);
}

static guint64
add_share (guint64 used, guint64 room, guint percent)
{
  return room == UNKNOWN ? UNKNOWN : used + room / 100 * percent;
}

StalMemoryBudget
stal_memory_budget_draw_up (void)
{
  Usage usage = read_usage ();
  guint64 available_kib = read_number ("/proc/meminfo", "MemAvailable:");
  guint64 room = find_room (read_group_limit (), usage.resident);
  struct rlimit space;
  guint64 room_to_map = getrlimit (RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY
                            ? find_room (space.rlim_cur, usage.mapped)
                            : UNKNOWN;

  if (available_kib != UNKNOWN)
    room = MIN (room, available_kib * 1024);
  return (StalMemoryBudget){ add_share (usage.resident, room, RESIDENT_PERCENT),
                             add_share (usage.mapped, room_to_map, MAPPED_PERCENT),
                             MIN (room, room_to_map) };
}

gboolean
stal_memory_budget_is_spent (const StalMemoryBudget *self)
{
  Usage usage = read_usage ();

  return usage.resident > self->most_resident || usage.mapped > self->most_mapped;
}

char *
stal_memory_budget_dup_refusal (const StalMemoryBudget *self)
{
  return g_strdup_printf (_ ("The trace is too large for the memory that is free (%s). Close other "
                             "programs, or record a shorter one."),
                          stal_format_value ((double) self->free, STAL_UNIT_BYTES).text);
}
