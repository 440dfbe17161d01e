import_sources += files(
  'importer.c',
  'quantity.c',
)
