import_sources += files(
  'importer.c',
  'libraries.c',
  'stacks.c',
  'table.c',
  'writer.c',
)
