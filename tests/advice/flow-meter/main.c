// Counts traffic by flow. The table hashes only the server's side of a flow, so its chains are
// long. Decoy: payload_crc checks each packet.
// Expect: flow_hash|table_lookup cpu|cache running
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUCKETS 32768
#define FLOWS 24000
#define PACKETS 500000

struct key
{
  uint32_t client, server;
  uint16_t client_port, server_port;
};
struct flow
{
  struct key key;
  uint64_t packets, bytes;
  struct flow *next;
};
struct table
{
  struct flow *buckets[BUCKETS];
  size_t size;
};
struct packet
{
  struct key key;
  unsigned length;
  uint8_t payload[128];
};

static int fixed;
static uint32_t crc_table[256];

static void
crc_init (void)
{
  for (uint32_t i = 0; i < 256; i++)
    {
      uint32_t c = i;
      for (int bit = 0; bit < 8; bit++)
        c = c & 1 ? 0xedb88320 ^ (c >> 1) : c >> 1;
      crc_table[i] = c;
    }
}

static uint32_t
payload_crc (const struct packet *packet)
{
  uint32_t crc = ~0U;
  for (unsigned i = 0; i < packet->length; i++)
    crc = crc_table[(crc ^ packet->payload[i]) & 255] ^ (crc >> 8);
  return ~crc;
}

static unsigned
flow_hash (const struct key *key)
{
  uint64_t value = (uint64_t) key->server << 16 | key->server_port; // FIX
  if (fixed)
    value ^= (uint64_t) key->client << 24 ^ key->client_port;
  return (value * 0x9e3779b97f4a7c15 >> 40) % BUCKETS;
}

static struct flow *
table_lookup (struct table *table, const struct key *key)
{
  struct flow **head = &table->buckets[flow_hash (key)]; // FIX
  for (struct flow *flow = *head; flow; flow = flow->next)
    if (memcmp (&flow->key, key, sizeof *key) == 0)
      return flow;
  struct flow *flow = calloc (1, sizeof *flow);
  if (!flow)
    abort ();
  flow->key = *key;
  flow->next = *head;
  table->size++;
  return *head = flow;
}

static void
next_packet (struct packet *packet, uint64_t *seed)
{
  *seed = *seed * 6364136223846793005 + 1442695040888963407;
  unsigned n = (*seed >> 33) % FLOWS;
  packet->key = (struct key){ 0x0a000000 + n, 0x0a640000 + n % 40, 32768 + n * 7 % 20000, 443 };
  packet->length = 96 + n % 32;
  memset (packet->payload, *seed >> 56, packet->length);
}

static uint32_t
account_packet (struct table *table, const struct packet *packet)
{
  struct flow *flow = table_lookup (table, &packet->key);
  flow->packets++;
  flow->bytes += packet->length;
  return payload_crc (packet);
}

int
main (int argc, char **argv)
{
  static struct table table;
  fixed = argc > 1 && strcmp (argv[1], "fixed") == 0;
  crc_init ();
  uint64_t seed = 1, sum = 0;
  for (int i = 0; i < PACKETS; i++)
    {
      struct packet packet;
      next_packet (&packet, &seed);
      sum += account_packet (&table, &packet);
    }
  printf ("%zu %lu\n", table.size, sum);
  return 0;
}
