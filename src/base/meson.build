base_deps = [gio_dep, math_dep]
base_dep = declare_dependency(
  link_with: static_library('stal-base',
    'array.c', 'category.c', 'error.c', 'huge-pages.c', 'int-map.c', 'near-names.c', 'paths.c', 'plain-text.c', 'progress.c', 'sort.c', 'string-pool.c', 'units.c',
    'language.c',
    'memory-budget.c',
    'memory-guard.c',
    'relay.c',
    'state-titles.c',
    include_directories: project_includes, dependencies: base_deps),
  include_directories: project_includes,
  dependencies: base_deps,
)
