check_dep = dependency('check', version: '>= 0.15', include_type: 'system')

subdir('support')
subdir('fuzz')

# Each folder adds its sources to `suites`, and becomes one program.
suites = {}
subdir('base')
subdir('model')
subdir('io')
subdir('symbols')
subdir('import')
subdir('analysis')
subdir('view')
subdir('render')
subdir('cli')

foreach name, suite : suites
  program = executable('test-' + name, suite['sources'], dependencies: [support_dep, suite.get('dependencies', [])])
  test(name, program, suite: 'unit', timeout: 600, depends: suite.get('depends', []),
       env: suite.get('env', {}) + {'G_SLICE': 'always-malloc', 'G_DEBUG': 'fatal-criticals'})
endforeach

# Distributions install pyatspi for their own Python, which may not be the first on the path.
system_python = find_program('/usr/bin/python3', 'python3')
subdir('project')
subdir('window')
subdir('install')
subdir('benchmark')
subdir('stress')

# build-aux/advice builds these itself. They are named here so that clang-tidy has their flags.
foreach name : ['audit-log', 'flow-meter', 'gene-mask', 'line-reader', 'order-export', 'step-runner', 'tile-store']
  executable(name, 'advice' / name / 'main.c', dependencies: dependency('threads'), build_by_default: false)
endforeach
