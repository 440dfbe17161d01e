model_tests = files(
  'test-builder.c',
  'test-frames.c',
  'test-limits.c',
  'test-pyramid.c',
  'test-rates.c',
  'test-slices.c',
  'test-stacks.c',
  'test-task-parents.c',
  'test-task-tracks.c',
  'test-task-waits.c',
)
suites += {'model': {'sources': model_tests, 'dependencies': [profiles_dep]}}
