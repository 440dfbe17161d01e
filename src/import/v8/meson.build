import_sources += files('nodes.c', 'profile.c')
import_sources += files('document.c')
import_sources += files('call-frame.c')
