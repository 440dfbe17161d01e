test('layers', system_python, args: ['-B', files('test_layers.py')], suite: 'project')
test('export-script', system_python, args: ['-B', files('test_export_script.py'), cli_program], suite: 'project', timeout: 600)
test('real-perf', system_python, args: ['-B', files('test_perf_data.py'), cli_program], suite: 'project', timeout: 600)
test('schema', system_python, args: ['-B', files('test_schema.py')], suite: 'project')
