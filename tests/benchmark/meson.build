generate_program = executable('generate',
  'generate.c', 'workload.c', 'write-perf.c', 'write-trace-event.c', 'write-xctrace.c', dependencies: base_dep)

timing_dep = declare_dependency(link_with: static_library('timing', 'timing.c', dependencies: base_dep))
paint_program = executable('paint', 'paint.c', 'timelines.c', 'workload.c', dependencies: [render_dep, timing_dep])
profile_program = executable('profile', 'profile.c', dependencies: [render_dep, timing_dep])
target_programs = [cli_program, generate_program, paint_program, profile_program]

if is_variable('app_program')
  empty_window = executable('empty-window', 'empty-window.c', dependencies: app_deps)
  benchmark('launch', system_python, args: ['-B', files('launch.py'), app_program, empty_window], timeout: 600, verbose: true)
  # The program itself, main() and all, with watch.c between its parts.
  target_programs += executable('window', 'watch.c', 'window.c',
    objects: app_program.extract_all_objects(recursive: false), dependencies: [app_deps, timing_dep],
    link_args: '-Wl,--wrap=g_application_run,--wrap=stal_import_load,--wrap=stal_flame_graph_paint')
  target_programs += compiled_schemas
endif

alias_target('benchmark-programs', target_programs)
benchmark('targets', system_python,
  args: ['-B', files('targets.py'), meson.project_build_root()], depends: target_programs, timeout: 1800, verbose: true)

benchmark('go-trace', system_python, args: ['-B', files('go_trace.py'), cli_program], timeout: 1800, verbose: true)
benchmark('pprof', system_python, args: ['-B', files('pprof.py'), cli_program], timeout: 1800, verbose: true)
benchmark('growth', system_python, args: ['-B', files('growth.py'), cli_program], timeout: 1800, verbose: true)
benchmark('paint', paint_program, timeout: 600, verbose: true)
benchmark('profile', profile_program, timeout: 600, verbose: true)
foreach name : ['tasks', 'forest', 'waits']
  benchmark(name, executable(name, name + '.c', dependencies: [render_dep, support_dep, timing_dep]), timeout: 600, verbose: true)
endforeach
benchmark('record', system_python, args: ['-B', files('record.py'), cli_program], timeout: 600, verbose: true)
benchmark('jfr', system_python, args: ['-B', files('jfr.py'), cli_program], timeout: 600, verbose: true)
benchmark('heap', system_python, args: ['-B', files('heap.py'), cli_program], timeout: 600, verbose: true)
