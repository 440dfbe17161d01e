import_sources += files('events.c')
