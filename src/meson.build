# Each layer is a static library that sees only the layers below it; see docs/architecture.md.
subdir('base')
subdir('model')
subdir('io')
subdir('symbols')
subdir('import')
subdir('record')
subdir('analysis')
subdir('view')
subdir('render')
subdir('cli')
if get_option('window')
  subdir('app')
endif
