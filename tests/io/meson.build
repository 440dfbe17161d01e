io_tests = files(
  'test-json-scanner.c',
  'test-source.c',
  'test-varint.c',
  'test-xml-scanner.c',
)
suites += {'io': {'sources': io_tests, 'dependencies': [dependency('expat', include_type: 'system')]}}
suites += {'container': {'sources': files('test-container.c'), 'dependencies': [bundles_dep]}}
