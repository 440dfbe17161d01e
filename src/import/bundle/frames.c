#include "import/bundle/frames.h"

#include "import/functions.h"
#include "import/symbolize.h"

/* What one address stands for. */
typedef struct
{
  gsize first; /* in `locations`, inlined ones first */
  gsize length;
} Site;

struct StalFrames
{
  const StalBundleRun *run;
  StalImport *import;
  StalIntMap spaces_by_pid;
  STAL_ARRAY (StalIntMap) spaces; /* each from an address to its site */
  StalIntMap sites_by_location;
  STAL_ARRAY (Site) sites;
  StalIds locations;
  gboolean too_deep;

  StalSymbols symbols; /* scratch for one address */
  StalIds path;        /* scratch for one stack */
};

StalFrames *
stal_frames_new (const StalBundleRun *run, StalImport *import)
{
  StalFrames *self = g_new (StalFrames, 1);

  *self = (StalFrames){ run, import };
  return self;
}

void
stal_frames_free (StalFrames *self)
{
  STAL_ARRAY_FOREACH (space, &self->spaces)
    stal_int_map_clear (space);
  stal_array_clear (&self->spaces);
  stal_int_map_clear (&self->spaces_by_pid);
  stal_int_map_clear (&self->sites_by_location);
  stal_array_clear (&self->sites);
  stal_array_clear (&self->locations);
  stal_array_clear (&self->symbols);
  stal_array_clear (&self->path);
  g_free (self);
}

static guint32
add_site (StalFrames *self, StalImageAddress found)
{
  StalImport *import = self->import;
  StalSymbolizer *symbolizer = stal_images_get_symbolizer (self->run->images);
  StalMappingId mapping = STAL_NONE;
  gsize first = self->locations.len;

  self->symbols.len = 0;
  if (found.binary.path && *found.binary.path)
    mapping = stal_builder_intern_mapping (
        import->builder,
        stal_import_binary (import, stal_import_intern (import, found.binary.path)),
        stal_import_intern (import, found.binary.build_id), found.bias);
  /* A dSYM comes first, because an archive may lack lines and inlined calls. */
  if (import->dsyms && mapping != STAL_NONE)
    {
      StalSymbolizer *dsyms = stal_dsyms_get_symbolizer (import->dsyms);
      dsyms->look_up (dsyms, found.binary, found.address - found.bias, &self->symbols,
                      import->progress);
    }
  if (self->symbols.len == 0)
    symbolizer->look_up (symbolizer, found.binary, found.address - found.bias, &self->symbols,
                         import->progress);
  if (self->symbols.len == 0)
    stal_array_push (&self->symbols, found.symbol);
  stal_import_symbols (import, mapping, found.address, &self->symbols, &self->locations);
  stal_array_push (&self->sites, (Site){ first, self->symbols.len });
  return self->sites.len - 1;
}

static StalIntMap *
get_space (StalFrames *self, gint64 pid)
{
  guint32 space = stal_int_map_get (&self->spaces_by_pid, pid);

  if (space == STAL_NONE)
    {
      space = self->spaces.len;
      stal_array_push (&self->spaces, (StalIntMap){ 0 });
      stal_int_map_set (&self->spaces_by_pid, pid, space);
    }
  return &self->spaces.data[space];
}

static Site
find_site (StalFrames *self, gint64 pid, guint64 address)
{
  StalIntMap *space = get_space (self, pid);
  guint32 site = stal_int_map_get (space, address);

  if (site == STAL_NONE)
    {
      site = add_site (self,
                       stal_images_find (self->run->images, pid, address, self->import->progress));
      stal_int_map_set (space, address, site);
    }
  return self->sites.data[site];
}

void
stal_frames_name_address (StalFrames *self, gint64 pid, StalImageAddress named)
{
  stal_int_map_set (get_space (self, pid), named.address, add_site (self, named));
}

StalFunctionId
stal_frames_get_function (StalFrames *self, gint64 pid, guint64 address)
{
  Site site = find_site (self, pid, address);
  StalLocationId real = self->locations.data[site.first + site.length - 1];

  return stal_builder_peek (self->import->builder)->locations.data[real].function;
}

static gboolean
accept_depth (StalFrames *self, gsize depth)
{
  self->too_deep = depth > STAL_FRAMES_MAX_DEPTH;
  return !self->too_deep;
}

gboolean
stal_frames_take_too_deep (StalFrames *self)
{
  gboolean too_deep = self->too_deep;

  self->too_deep = FALSE;
  return too_deep;
}

static gboolean
add_caller (StalFrames *self, Site site)
{
  for (gsize i = 0; i < site.length; i++)
    stal_array_push (&self->path, self->locations.data[site.first + i]);
  return accept_depth (self, self->path.len);
}

static gboolean
end_stack (StalFrames *self, StalCode *stack)
{
  *stack = (StalCode){ stal_builder_intern_backtrace (self->import->builder, self->path.data,
                                                      self->path.len) };
  return TRUE;
}

gboolean
stal_frames_read_backtrace (StalFrames *self, guint64 reference, StalCode *stack)
{
  StalPoolArray parts, addresses;
  gsize n_addresses = 0;

  if (!stal_pools_get_array (self->run->pools, reference, &parts) ||
      !accept_depth (self, parts.len))
    return FALSE;
  self->path.len = 0;
  for (gsize i = 0; i < parts.len; i++)
    {
      guint64 part = stal_pool_array_get (parts, i);
      gint64 pid = stal_bundle_run_get_pid (self->run, part >> 32);
      if (!stal_pools_get_array (self->run->pools, (guint32) part, &addresses))
        return FALSE;
      n_addresses += addresses.len;
      if (!accept_depth (self, n_addresses))
        return FALSE;
      for (gsize j = 0; j < addresses.len; j++)
        {
          guint64 address = stal_pool_array_get (addresses, j);
          if (address != 0 && !add_caller (self, find_site (self, pid, address)))
            return FALSE;
        }
    }
  return end_stack (self, stack);
}

gboolean
stal_frames_read_addresses (StalFrames *self, gint64 pid, const StalNumbers *addresses,
                            StalCode *stack)
{
  self->path.len = 0;
  STAL_ARRAY_FOREACH (address, addresses)
    if (*address != 0 && !add_caller (self, find_site (self, pid, *address)))
      return FALSE;
  return end_stack (self, stack);
}

static gboolean
add_location (StalFrames *self, guint64 location)
{
  guint32 site = stal_int_map_get (&self->sites_by_location, location);
  guint8 uuid[STAL_UUID_SIZE];

  if (site == STAL_NONE)
    {
      if (!stal_bundle_run_get_uuid (self->run, location >> 32, uuid))
        return FALSE;
      site = add_site (self, stal_images_find_offset (self->run->images, uuid, (guint32) location,
                                                      self->import->progress));
      stal_int_map_set (&self->sites_by_location, location, site);
    }
  return add_caller (self, self->sites.data[site]);
}

gboolean
stal_frames_read_return_location (StalFrames *self, guint64 location, StalCode *stack)
{
  self->path.len = 0;
  return add_location (self, location) && end_stack (self, stack);
}

gboolean
stal_frames_read_text_backtrace (StalFrames *self, guint64 reference, StalCode *stack)
{
  StalPoolArray locations;

  if (!stal_pools_get_array (self->run->pools, reference, &locations))
    return FALSE;
  self->path.len = 0;
  for (gsize i = 0; i < locations.len; i++)
    if (!add_location (self, stal_pool_array_get (locations, i)))
      return FALSE;
  return end_stack (self, stack);
}
