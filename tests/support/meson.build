support_deps = [check_dep, import_dep]
support_includes = include_directories('..')
support_dep = declare_dependency(
  link_with: static_library('test-support', 'runner.c', 'scratch.c', 'traces.c',
    include_directories: support_includes, dependencies: support_deps),
  include_directories: support_includes,
  dependencies: support_deps,
)
