view_tests = files(
  'frames/test-frame-screen-table.c',
  'frames/test-frame-summary.c',
  'profile/test-call-tables.c',
  'saved/test-view-file.c',
  'tables/test-table-writer.c',
  'tables/test-tables.c',
  'tasks/test-forest-rows.c',
  'tasks/test-narrative.c',
  'tasks/test-task-tables.c',
  'test-history.c',
  'test-hotspot-wording.c',
  'test-inspection.c',
  'test-source.c',
  'test-track-layout.c',
  'test-viewport.c',
)
suites += {'view': {'sources': view_tests, 'dependencies': [profiles_dep, view_dep]}}
