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
import_sources += files('cell-types.c')
import_sources += files('cells.c')
import_sources += files('frames.c')
import_sources += files('importer.c')
import_sources += files('labels.c')
import_sources += files('run.c')
import_sources += files('tables.c')
import_sources += files('apple-spelling.c')
