import_sources += files(
  'bundle.c',
  'form.c',
  'keyed-archive.c',
)
