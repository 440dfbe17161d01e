symbols_sources = files(
  'classify.c',
  'demangle.c',
  'module.c',
  'short-name.c',
)
symbols_dep = declare_dependency(
  link_with: static_library('stal-symbols', symbols_sources, dependencies: [base_dep, iberty_dep]),
  dependencies: base_dep,
)
