cli_tests = files(
  'test-allocations.c',
  'test-android-frames.c',
  'test-calls.c',
  'test-commands.c',
  'test-compare.c',
  'test-demangle.c',
  'test-disassemble.c',
  'test-export.c',
  'test-findings.c',
  'test-frames.c',
  'test-hotspots.c',
  'test-libraries.c',
  'test-operations.c',
  'test-table.c',
  'test-task-forest.c',
  'test-tasks.c',
  'test-view.c',
  'test-waits.c',
)
suites += {'cli': cli_suite + {
  'sources': cli_tests,
  'dependencies': cli_suite['dependencies'] + [zlib_dep],
}}
