import_sources += files(
  'importer.c',
  'reader.c',
)
