io_tests = []
io_tests += files('test-json-scanner.c')
io_tests += files('test-source.c')
io_tests += files('test-varint.c')
io_tests += files('test-xml-scanner.c')
suites += {'io': {'sources': io_tests, 'dependencies': [dependency('expat', include_type: 'system')]}}
