cli_tests = files('test-commands.c')
suites += {'cli': cli_suite + {'sources': cli_tests}}
