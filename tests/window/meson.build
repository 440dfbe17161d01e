window_tests = [
  'access',
  'calls',
  'export',
  'export_commands',
  'operations',
  'paste',
  'drop',
  'endings',
  'compare',
  'profile',
  'frames',
  'functions',
  'hotspots',
  'language',
  'timeline',
  'views',
  'frame_timeline',
  'tables',
  'tasks',
  'runs',
  'search',
  'settings',
  'source',
  'standard_input',
  'wayland',
]

if is_variable('app_program')
  foreach name : window_tests
    test('window-' + name, system_python,
      args: ['-B', files('test_' + name + '.py'), '-v'],
      env: {'STALACTITE': app_program.full_path()},
      depends: app_program, suite: 'window', timeout: 600, is_parallel: false)
  endforeach
endif
