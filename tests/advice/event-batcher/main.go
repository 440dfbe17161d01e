// Producers wait until their event is committed. A batch needs 64 events but there are 8 producers,
// so each batch waits for its linger timer.
// Decoy: encode takes the CPU. The metrics goroutine idles.
// Expect: collect syscall|lock waiting
package main

import (
	"crypto/sha512"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	batchSize = 64
	linger    = 15 * time.Millisecond
)

type entry struct {
	data []byte
	done chan struct{}
}

type Log struct{ size atomic.Int64 }

func (l *Log) commit(batch []entry) {
	time.Sleep(time.Millisecond) // The replica acknowledges.
	for _, e := range batch {
		l.size.Add(int64(e.data[0]))
	}
}

type Batcher struct {
	queue chan entry
	log   *Log
}

func (b *Batcher) collect(first entry) []entry {
	batch := []entry{first}
	timer := time.NewTimer(linger) // FIX
	defer timer.Stop()
	for len(batch) < batchSize {
		if fixed && len(b.queue) == 0 {
			break
		}
		select { // FIX
		case e := <-b.queue:
			batch = append(batch, e)
		case <-timer.C: // FIX
			return batch
		}
	}
	return batch
}

func (b *Batcher) run() {
	for first := range b.queue {
		batch := b.collect(first)
		b.log.commit(batch)
		for _, e := range batch {
			close(e.done)
		}
	}
}

func (b *Batcher) Append(data []byte) {
	e := entry{data, make(chan struct{})}
	b.queue <- e
	<-e.done
}

func encode(producer, n int) []byte {
	payload := make([]byte, 96<<10)
	payload[0], payload[1] = byte(producer), byte(n)
	sum := sha512.Sum512(payload)
	return sum[:]
}

func produce(batcher *Batcher, producer int) {
	for n := range 90 {
		batcher.Append(encode(producer, n))
	}
}

func exportMetrics(log *Log) {
	for range time.Tick(500 * time.Millisecond) {
		fmt.Println("size", log.size.Load())
	}
}

func main() {
	defer record()()
	log := &Log{}
	batcher := &Batcher{make(chan entry, batchSize), log}
	go batcher.run()
	go exportMetrics(log)
	var group sync.WaitGroup
	for producer := range 8 {
		group.Add(1)
		go func() {
			defer group.Done()
			produce(batcher, producer)
		}()
	}
	group.Wait()
	fmt.Println(log.size.Load())
}
