import_sources += files(
  'bundle.c',
  'form.c',
  'keyed-archive.c',
  'plist-bounds.c',
  'pools.c',
  'store.c',
  'store-layout.c',
)
import_sources += files('address-spaces.c', 'archive-shelf.c', 'image-list.c')
import_sources += files('symbol-archive.c', 'symbolizer.c', 'template-symbols.c')
