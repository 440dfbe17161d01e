samples = [
  'bottlenecks.perf.txt.gz',
  'checkout.go',
  'checkout.trace.gz',
  'concordance.perf.txt.gz',
  'lisp.json.gz',
  'thumbnails.trace.gz',
]

# Copied into the build folder too, where the start page of an uninstalled program finds them.
copied_samples = []
foreach sample : samples
  copied_samples += import('fs').copyfile('samples' / sample, sample, install: true,
    install_dir: get_option('datadir') / meson.project_name() / 'samples')
endforeach

# Synthetic samples are generated, from fixed seeds.
python = find_program('python3')
swift_tasks_sample = custom_target('synthetic-swift-tasks',
  input: 'samples/generate_swift_tasks.py', output: 'synthetic-swift-tasks.xml.gz',
  depend_files: files('samples/call_tree.py', 'samples/mdsite.py', 'samples/swift_scheduler.py',
    'samples/xctrace_xml.py'),
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  install: true, install_dir: get_option('datadir') / meson.project_name() / 'samples')
routes_sample = custom_target('synthetic-routes',
  input: 'samples/generate_routes.py', output: 'synthetic-routes.xml.gz',
  depend_files: files('samples/xctrace_xml.py'),
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  install: true, install_dir: get_option('datadir') / meson.project_name() / 'samples')
particles_samples = {}
foreach variant : ['slow', 'fast']
  particles_samples += {variant: custom_target('synthetic-particles-' + variant,
    input: 'samples/generate_particles.py', output: 'synthetic-particles-' + variant + '.xml.gz',
    depend_files: files('samples/call_tree.py', 'samples/particles.py', 'samples/xctrace_xml.py'),
    command: [python, '-B', '@INPUT@', variant, '@OUTPUT@'],
    install: true, install_dir: get_option('datadir') / meson.project_name() / 'samples')}
endforeach

# Built only on request, but listed so that clang-tidy knows how to compile it.
executable('concordance', 'samples/concordance.c', 'samples/textkit.c',
  dependencies: [dependency('threads'), math_dep], build_by_default: false)
executable('lisp', 'samples/lisp.c', dependencies: dependency('threads'), build_by_default: false)
executable('bottlenecks', 'samples/bottlenecks.c', dependencies: dependency('threads'),
  build_by_default: false)

install_data('stalactite-export', install_dir: get_option('datadir') / meson.project_name(),
  install_mode: 'rwxr-xr-x')

subdir('shell')
if get_option('window')
  subdir('desktop')
endif

# Compiled into the build folder too, where an uninstalled program finds it.
if get_option('window')
  install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0' / 'schemas')
  compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
endif
