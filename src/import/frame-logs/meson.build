import_sources += files('csv.c', 'mangohud.c', 'presentmon.c')
