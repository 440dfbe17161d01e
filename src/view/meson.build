view_deps = [analysis_dep, json_dep]
view_dep = declare_dependency(
  link_with: static_library('stal-view',
    'expansion.c',
    'history.c',
    'state.c',
    'summary.c',
    'table-writer.c',
    'table.c',
    'tables/call-list.c',
    'track-layout.c',
    'tables/call-outline.c',
    'tables/calls-table.c',
    'tables/function-table.c',
    'tables/raw-table.c',
    'viewport.c',
    dependencies: view_deps),
  dependencies: view_deps,
)
