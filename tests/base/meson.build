base_tests = files(
  'test-containers.c',
  'test-parallel.c',
  'test-paths.c',
  'test-relay.c',
  'test-text.c',
  'test-words.c',
)
suites += {'base': {'sources': base_tests}}
