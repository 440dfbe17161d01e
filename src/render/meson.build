render_deps = [view_dep, pangocairo_dep]
render_dep = declare_dependency(
  link_with: static_library('stal-render',
    'canvas.c',
    'flame-graph.c',
    'glyphs.c',
    'legend.c',
    'palette.c',
    'picture.c',
    'timeline/ruler.c',
    'timeline/counter-graph.c',
    'timeline/lane-strip.c',
    'timeline/scanline.c',
    'timeline/stack-chart.c',
    'timeline/track-rows.c',
    'timeline/usage-graph.c',
    dependencies: render_deps),
  dependencies: render_deps,
)
