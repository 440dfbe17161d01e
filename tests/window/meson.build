window_tests = [
  'access',
  'allocations',
  'calls',
  'export',
  'export_commands',
  'open_with',
  'operations',
  'paste',
  'drop',
  'endings',
  'compare',
  'profile',
  'findings',
  'frames',
  'functions',
  'gestures',
  'hotspots',
  'language',
  'timeline',
  'views',
  'frame_timeline',
  'tables',
  'tasks',
  'record',
  'runs',
  'search',
  'settings',
  'source',
  'standard_input',
  'symbols',
  'waits',
  'wayland',
]

if is_variable('app_program')
  # A file chooser aborts on the schemas of another GTK than its own.
  gtk_schemas = dependency('gtk4').get_variable('prefix') / 'share/glib-2.0/schemas'
  foreach name : window_tests
    test('window-' + name, system_python,
      args: ['-B', files('test_' + name + '.py'), '-v'],
      env: {'STALACTITE': app_program.full_path(), 'GSETTINGS_SCHEMA_DIR': gtk_schemas},
      depends: [app_program, cli_program], suite: 'window', timeout: 600)
  endforeach
endif
