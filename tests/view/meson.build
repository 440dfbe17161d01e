view_tests = files(
  'test-call-tables.c',
  'test-forest-rows.c',
  'test-frame-screen-table.c',
  'test-frame-summary.c',
  'test-history.c',
  'test-inspection.c',
  'test-narrative.c',
  'test-source.c',
  'test-table-writer.c',
  'test-tables.c',
  'test-task-tables.c',
  'test-track-layout.c',
  'test-view-file.c',
  'test-viewport.c',
)
suites += {'view': {'sources': view_tests, 'dependencies': [profiles_dep, view_dep]}}
