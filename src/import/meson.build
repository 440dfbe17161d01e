import_sources = files('functions.c', 'load.c')
import_sources += files('declined.c', 'detect.c', 'inputs.c')
import_sources += files('recorder.c')
import_sources += files('modules.c')
import_sources += files('roles.c')
import_sources += files('groups.c')
subdir('bundle')
subdir('deep-copy')
subdir('folded')
subdir('go')
subdir('instruments')
subdir('json')
subdir('speedscope')
subdir('perf')
subdir('pprof')
subdir('trace-event')
subdir('v8')

import_deps = [plist_dep, model_dep, io_dep, symbols_dep, json_dep]
import_dep = declare_dependency(
  link_with: static_library('stal-import', import_sources, dependencies: import_deps),
  dependencies: import_deps,
)
