// build-aux/advice builds this file into each Go case.
package main

import (
	"io"
	"os"
	"runtime/pprof"
	"runtime/trace"
)

var fixed = len(os.Args) > 1 && os.Args[1] == "fixed"

// record writes an execution trace with CPU samples to $TRACE, until its result is called.
func record() func() {
	path := os.Getenv("TRACE")
	if path == "" {
		return func() {}
	}
	out, err := os.Create(path)
	if err == nil {
		err = pprof.StartCPUProfile(io.Discard)
	}
	if err == nil {
		err = trace.Start(out)
	}
	if err != nil {
		panic(err)
	}
	return func() {
		pprof.StopCPUProfile()
		trace.Stop()
		out.Close()
	}
}
