subdir('instruments')
subdir('perf')
