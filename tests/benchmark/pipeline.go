// Records a trace of about the given size: rounds of goroutines that pass numbers down channels.
package main

import (
	"log"
	"os"
	"runtime/trace"
	"strconv"
	"sync/atomic"
)

type countingFile struct {
	file    *os.File
	written atomic.Int64
}

func (c *countingFile) Write(data []byte) (int, error) {
	c.written.Add(int64(len(data)))
	return c.file.Write(data)
}

func stage(in <-chan int, out chan<- int) {
	for number := range in {
		out <- number + 1
	}
	close(out)
}

func feed(out chan<- int) {
	for number := range 50 {
		out <- number
	}
	close(out)
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: pipeline MEGABYTES FILE")
	}
	megabytes, err := strconv.ParseInt(os.Args[1], 10, 64)
	if err != nil {
		log.Fatal(err)
	}
	var output countingFile
	if output.file, err = os.Create(os.Args[2]); err == nil {
		err = trace.Start(&output)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer trace.Stop()
	for output.written.Load() < megabytes*1e6 {
		last := make(chan int)
		go feed(last)
		for range 200 {
			next := make(chan int)
			go stage(last, next)
			last = next
		}
		for range last {
		}
	}
}
