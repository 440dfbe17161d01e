cli_tests = files('test-commands.c')
cli_tests += files('test-table.c')
cli_tests += files('test-calls.c')
cli_tests += files('test-tasks.c')
cli_tests = files('test-calls.c', 'test-commands.c')
cli_tests += files('test-task-forest.c')
suites += {'cli': cli_suite + {'sources': cli_tests}}
