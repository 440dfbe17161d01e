import_sources += files('importer.c')
