app_deps = [
  import_dep,
  render_dep,
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]

app_sources = files(
  'actions.c',
  'application.c',
  'compat.c',
  'document.c',
  'filter-bar.c',
  'load-job.c',
  'main.c',
  'query.c',
  'search-bar.c',
  'search-job.c',
  'start-page.c',
  'trace-view.c',
  'window.c',

  'export/exporter.c',
  'export/save.c',
  'export/subjects.c',
  'export/table-text.c',

  'inspector/event-pane.c',
  'inspector/field-grid.c',
  'inspector/inspector.c',
  'inspector/narrative-pane.c',
  'inspector/narrative-row.c',

  'pages/call-tree-page.c',
  'pages/calls-page.c',
  'pages/flame-area.c',
  'pages/function-menu.c',
  'pages/pages.c',
  'pages/tables-page.c',
  'tasks/forest-area.c',
  'tasks/actor-view.c',
  'tasks/summary-view.c',
  'tasks/task-actions.c',
  'tasks/tasks-page.c',

  'timeline/overview-area.c',
  'timeline/time-area.c',
  'timeline/timeline-actions.c',
  'timeline/timeline.c',
  'timeline/track-area.c',
  'timeline/track-keys.c',
  'timeline/track-menu.c',

  'widgets/canvas-area.c',
  'widgets/context-menu.c',
  'widgets/table-cell.c',
  'widgets/table-follow.c',
  'widgets/table-marks.c',
  'widgets/table-model.c',
  'widgets/table-view.c',
)

app_program = executable('stalactite', app_sources, ui_resources, dependencies: app_deps, install: true)
