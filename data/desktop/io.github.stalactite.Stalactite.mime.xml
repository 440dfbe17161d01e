<?xml version="1.0" encoding="UTF-8"?>
<!-- These rules only choose the application. Stalactite tells the format from the content.

     A name that ordinary files have too has weight 40, below the usual 50, so that it counts only
     together with the magic. That does not do for *.xml: a second claim makes GIO look inside every
     such file, which gives DocBook and SVG another type. Folders cannot be typed, so a bundle opens
     through its form.template. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-execution-trace">
    <comment>Execution trace</comment>
    <glob pattern="*.trace"/>
    <magic priority="60">
      <match type="string" offset="0" value="go 1.">
        <match type="string" offset="7" value=" trace\0\0\0"/>
      </match>
      <match type="string" offset="0" value="*version\n3\ndata-file-overflow="/>
      <match type="string" offset="0" value="SLOW\363\0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-compressed-execution-trace">
    <comment>Compressed execution trace</comment>
    <sub-class-of type="application/gzip"/>
    <sub-class-of type="application/zstd"/>
    <sub-class-of type="application/x-xz"/>
    <sub-class-of type="application/x-bzip2"/>
    <glob pattern="*.trace.gz" weight="60"/>
    <glob pattern="*.trace.zst" weight="60"/>
    <glob pattern="*.trace.xz" weight="60"/>
    <glob pattern="*.trace.bz2" weight="60"/>
  </mime-type>
  <mime-type type="application/x-instruments-template">
    <comment>Instruments recording</comment>
    <glob pattern="form.template"/>
  </mime-type>
  <mime-type type="application/x-instruments-trace+zip">
    <comment>Zipped Instruments recording</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.trace.zip" weight="60"/>
  </mime-type>
  <mime-type type="application/x-xctrace-export+xml">
    <comment>Instruments export</comment>
    <sub-class-of type="application/xml"/>
    <glob pattern="*.trace.xml" weight="60"/>
    <glob pattern="*.xctrace.xml" weight="60"/>
    <glob pattern="*time-profile.xml" weight="60"/>
    <glob pattern="*cpu-profile.xml" weight="60"/>
    <magic priority="70">
      <match type="string" offset="0:256" value="&lt;trace-query-result"/>
      <match type="string" offset="0:256" value="&lt;trace-toc"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-trace-event+json">
    <comment>Trace Event recording</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.json" weight="40"/>
    <magic priority="70">
      <match type="string" offset="0" value="{">
        <match type="string" offset="1:2048" value="&quot;traceEvents&quot;"/>
      </match>
      <match type="string" offset="0" value="[">
        <match type="string" offset="1:2048" value="&quot;ph&quot;:&quot;">
          <match type="string" offset="1:2048" value="&quot;pid&quot;"/>
        </match>
        <match type="string" offset="1:2048" value="&quot;ph&quot;: &quot;">
          <match type="string" offset="1:2048" value="&quot;pid&quot;"/>
        </match>
        <match type="string" offset="1:2048" value="&quot;ph&quot; : &quot;">
          <match type="string" offset="1:2048" value="&quot;pid&quot;"/>
        </match>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-speedscope+json">
    <comment>speedscope profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.speedscope.json" weight="60"/>
    <glob pattern="*.json" weight="40"/>
    <!-- Above JSON Schema, which claims every file with a "$schema". -->
    <magic priority="85">
      <match type="string" offset="0" value="{">
        <match type="string" offset="1:256" value="speedscope.app/file-format-schema.json"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-cpuprofile+json">
    <comment>JavaScript CPU profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.cpuprofile"/>
  </mime-type>
  <mime-type type="application/x-heapprofile+json">
    <comment>JavaScript heap profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.heapprofile"/>
  </mime-type>
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <glob pattern="*.pftrace"/>
    <glob pattern="*.pftrace.gz"/>
    <glob pattern="*.perfetto-trace"/>
    <glob pattern="*.perfetto-trace.gz"/>
  </mime-type>
  <mime-type type="application/x-pprof">
    <comment>pprof profile</comment>
    <sub-class-of type="application/gzip"/>
    <glob pattern="*.pprof"/>
    <glob pattern="*.pprof.gz" weight="60"/>
    <!-- Any protocol buffer can be a *.pb.gz, and gzip hides which it is. -->
    <glob pattern="profile.pb.gz" weight="60"/>
    <glob pattern="cpu.pb.gz" weight="60"/>
    <glob pattern="heap.pb.gz" weight="60"/>
    <glob pattern="*.pprof.pb.gz" weight="60"/>
    <glob pattern="*.cpu.pb.gz" weight="60"/>
    <glob pattern="*.heap.pb.gz" weight="60"/>
    <glob pattern="*.cpu.001.pb.gz" weight="60"/>
    <glob pattern="*.inuse_space.001.pb.gz" weight="60"/>
    <glob pattern="cpu.prof"/>
    <glob pattern="mem.prof"/>
  </mime-type>
  <mime-type type="application/x-heaptrack">
    <comment>heaptrack recording</comment>
    <glob pattern="heaptrack.*.zst" weight="60"/>
    <glob pattern="heaptrack.*.gz" weight="60"/>
  </mime-type>
  <mime-type type="application/x-java-flight-recording">
    <comment>Java flight recording</comment>
    <glob pattern="*.jfr"/>
    <magic priority="80">
      <match type="string" offset="0" value="FLR\0"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-perf-data">
    <comment>perf recording</comment>
    <glob pattern="perf.data"/>
    <glob pattern="perf.data.old"/>
    <glob pattern="*.perf.data"/>
    <magic priority="80">
      <match type="string" offset="0" value="PERFILE2"/>
      <match type="string" offset="0" value="2ELIFREP"/>
    </magic>
  </mime-type>
  <mime-type type="text/x-folded-stacks">
    <comment>Folded stacks</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.folded"/>
  </mime-type>
  <mime-type type="text/x-ftrace">
    <comment>Kernel trace</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.ftrace"/>
    <glob pattern="*.systrace"/>
    <magic priority="60">
      <match type="string" offset="0:64" value="# tracer: nop\n#\n"/>
    </magic>
  </mime-type>
</mime-info>
