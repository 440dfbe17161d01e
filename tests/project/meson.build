test('layers', system_python, args: ['-B', files('test_layers.py')], suite: 'project')
