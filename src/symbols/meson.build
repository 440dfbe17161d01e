symbols_dep = declare_dependency(
  link_with: static_library('stal-symbols', 'classify.c', dependencies: base_dep),
  dependencies: base_dep,
)
