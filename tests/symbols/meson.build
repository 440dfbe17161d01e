symbols_tests = files(
  'test-classify.c',
)
suites += {'symbols': {'sources': symbols_tests}}
