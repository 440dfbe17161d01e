base_tests = files(
  'test-containers.c',
  'test-paths.c',
  'test-text.c',
)
suites += {'base': {'sources': base_tests}}
