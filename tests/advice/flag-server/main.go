// A server answers from a table of flags. Its reloader fetches the table with the write lock held.
// Decoys: evaluate takes the CPU, and main only waits for the end.
// Expect: reloadFlags lock waiting
package main

import (
	"hash/crc64"
	"sync"
	"time"
)

var (
	lock  sync.RWMutex
	flags = make([]byte, 100000)
	table = crc64.MakeTable(crc64.ISO)
)

func download() []byte {
	time.Sleep(20 * time.Millisecond)
	return make([]byte, 100000)
}

func reloadFlags() {
	lock.Lock() // FIX
	defer lock.Unlock()
	flags = download() // FIX
}

func swapFlags() {
	fresh := download()
	lock.Lock()
	defer lock.Unlock()
	flags = fresh
}

func evaluate(user int) uint64 {
	lock.RLock()
	defer lock.RUnlock()
	return crc64.Update(uint64(user), table, flags)
}

func serve(done chan<- bool) {
	for user := range 220 {
		evaluate(user)
		time.Sleep(time.Millisecond) // The reply is sent.
	}
	done <- true
}

func main() {
	defer record()()
	reload := reloadFlags
	if fixed {
		reload = swapFlags
	}
	go func() {
		for {
			time.Sleep(5 * time.Millisecond)
			reload()
		}
	}()
	done := make(chan bool)
	for range 6 {
		go serve(done)
	}
	for range 6 {
		<-done
	}
}
