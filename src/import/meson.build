import_sources = files(
  'classify.c',
  'disassemble.c',
  'formats.c',
  'functions.c',
  'load.c',
  'symbolize.c',
)
subdir('art')
subdir('bundle')
subdir('deep-copy')
subdir('firefox')
subdir('folded')
subdir('frame-logs')
subdir('ftrace')
subdir('go')
subdir('heaptrack')
subdir('instruments')
subdir('jfr')
subdir('json')
subdir('speedscope')
subdir('perf')
subdir('perf-data')
subdir('perfetto')
subdir('pprof')
subdir('trace-event')
subdir('v8')

import_deps = [plist_dep, sqlite_dep, model_dep, io_dep, symbols_dep, json_dep, zlib_dep, zstd_dep]
import_dep = declare_dependency(
  link_with: static_library('stal-import', import_sources, dependencies: import_deps),
  dependencies: import_deps,
)
