import_sources += files(
  'bundle.c',
  'keyed-archive.c',
)
