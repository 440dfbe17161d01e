model_dep = declare_dependency(
  link_with: static_library('stal-model',
    'builder.c', 'builder-samples.c', 'builder-symbols.c', 'builder-tracks.c', 'diagnostics.c', 'samples.c', 'stacks.c', 'trace.c',
    dependencies: base_dep),
  dependencies: base_dep,
)
