// Map tiles are read from a slow volume. Readers take the store's lock for writing, so they queue.
// Decoy: shade_tile takes the CPU. The compactor idles.
// Expect: store_read lock waiting
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define RENDERERS 6
#define TILES 100
#define TILE_SIZE 4096

struct store
{
  pthread_rwlock_t lock;
  unsigned generation;
  unsigned offsets[1024];
};
struct renderer
{
  pthread_t thread;
  struct store *store;
  int first;
  uint64_t sum;
};

static int fixed;

static void
volume_read (unsigned offset, uint8_t *data)
{
  usleep (2200); // The network volume answers.
  memset (data, offset / TILE_SIZE, TILE_SIZE);
}

static void
store_init (struct store *store)
{
  pthread_rwlock_init (&store->lock, NULL);
  store->generation = 0;
  for (int i = 0; i < 1024; i++)
    store->offsets[i] = i * TILE_SIZE;
}

// The lock keeps the compactor from moving the tile while it is read.
static void
store_read (struct store *store, int tile, uint8_t *data)
{
  if (fixed)
    pthread_rwlock_rdlock (&store->lock);
  else
    pthread_rwlock_wrlock (&store->lock); // FIX
  volume_read (store->offsets[tile % 1024], data);
  pthread_rwlock_unlock (&store->lock);
}

static void *
compactor (void *argument)
{
  struct store *store = argument;
  for (;;)
    {
      usleep (500000);
      pthread_rwlock_wrlock (&store->lock);
      store->generation++;
      pthread_rwlock_unlock (&store->lock);
    }
  return NULL;
}

static uint64_t
shade_tile (const uint8_t *data)
{
  uint64_t light = 1;
  for (int pass = 0; pass < 36; pass++)
    for (int i = 0; i < TILE_SIZE; i++)
      light = (light ^ (light >> 23)) * 2654435761U + data[i];
  return light;
}

static uint64_t
render_tile (struct store *store, int tile)
{
  uint8_t data[TILE_SIZE];
  store_read (store, tile, data);
  return shade_tile (data);
}

static void *
render_strip (void *argument)
{
  struct renderer *self = argument;
  for (int i = 0; i < TILES; i++)
    self->sum += render_tile (self->store, self->first + i);
  return NULL;
}

int
main (int argc, char **argv)
{
  static struct store store;
  fixed = argc > 1 && strcmp (argv[1], "fixed") == 0;
  store_init (&store);
  pthread_t background;
  pthread_create (&background, NULL, compactor, &store);
  struct renderer renderers[RENDERERS];
  for (int i = 0; i < RENDERERS; i++)
    {
      renderers[i] = (struct renderer){ .store = &store, .first = i * TILES };
      pthread_create (&renderers[i].thread, NULL, render_strip, &renderers[i]);
    }
  uint64_t sum = 0;
  for (int i = 0; i < RENDERERS; i++)
    {
      pthread_join (renderers[i].thread, NULL);
      sum += renderers[i].sum;
    }
  printf ("%lu\n", sum);
  return 0;
}
