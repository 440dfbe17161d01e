symbols_tests = files(
  'test-classify.c',
  'test-demangle.c',
  'test-roles.c',
  'test-short-name.c',
  'test-swift.c',
)
suites += {'symbols': {'sources': symbols_tests}}
