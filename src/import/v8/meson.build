import_sources += files(
  'call-frame.c',
  'document.c',
  'nodes.c',
  'profile.c',
)
