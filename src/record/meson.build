shims = gnome.compile_resources('shims', 'shims.gresource.xml', c_name: 'stal_shims')
record_dep = declare_dependency(
  link_with: static_library('stal-record',
    'child.c',
    'perf.c',
    'plan.c',
    'recipe.c',
    'recording.c',
    shims,
    dependencies: import_dep),
  dependencies: import_dep,
)
