symbols_tests = files(
  'test-classify.c',
  'test-demangle.c',
  'test-short-name.c',
)
suites += {'symbols': {'sources': symbols_tests}}
