import_sources += files(
  'bundle.c',
  'form.c',
  'keyed-archive.c',
  'plist-bounds.c',
  'pools.c',
  'store.c',
  'store-layout.c',
)
