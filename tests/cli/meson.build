cli_tests = files('test-commands.c')
cli_tests += files('test-table.c')
suites += {'cli': cli_suite + {'sources': cli_tests}}
