generate_program = executable('generate',
  'generate.c', 'workload.c', 'write-perf.c', 'write-trace-event.c', 'write-xctrace.c', dependencies: base_dep)

if is_variable('cli_program')
  benchmark('load', system_python,
    args: ['-B', files('load.py'), generate_program, cli_program], timeout: 1800, verbose: true)
  benchmark('go-trace', system_python,
    args: ['-B', files('go_trace.py'), cli_program], timeout: 1800, verbose: true)
  benchmark('pprof', system_python, args: ['-B', files('pprof.py'), cli_program], timeout: 1800, verbose: true)
endif

paint_program = executable('paint', 'paint.c', dependencies: render_dep)
benchmark('paint', paint_program, timeout: 600, verbose: true)
benchmark('paint-frames', paint_program, args: ['frames'], timeout: 600, verbose: true)
benchmark('tasks', executable('tasks', 'tasks.c', dependencies: [support_dep, view_dep]), timeout: 600, verbose: true)
benchmark('forest', executable('forest', 'forest.c', dependencies: [render_dep, support_dep]), timeout: 600, verbose: true)
benchmark('profile', executable('profile', 'profile.c', dependencies: render_dep), timeout: 600, verbose: true)
benchmark('growth', system_python, args: ['-B', files('growth.py'), generate_program, cli_program], timeout: 1800, verbose: true)

if is_variable('app_program')
  empty_window = executable('empty-window', 'empty-window.c', dependencies: app_deps)
  benchmark('launch', system_python, args: ['-B', files('launch.py'), app_program, empty_window], timeout: 600, verbose: true)
endif
