// Handlers look up stock through a pool of database connections, which has two for twelve of them.
// Decoys: renderPage takes the CPU, and a janitor ticks in the background.
// Expect: queryStock lock waiting
package main

import (
	"fmt"
	"hash/fnv"
	"sync"
	"time"
)

type connection struct{ queries int }

func (c *connection) execute(article int) int {
	c.queries++
	time.Sleep(4 * time.Millisecond)
	return article % 17
}

func queryStock(pool chan *connection, article int) int {
	conn := <-pool // FIX
	defer func() { pool <- conn }()
	return conn.execute(article) // FIX
}

func renderPage(stock int) uint64 {
	hash := fnv.New64()
	for row := range 4000 {
		fmt.Fprint(hash, row, stock)
	}
	return hash.Sum64()
}

func janitor() {
	for range time.Tick(50 * time.Millisecond) {
		renderPage(0)
	}
}

func main() {
	defer record()()
	size := 2 // FIX
	if fixed {
		size = 12
	}
	pool := make(chan *connection, size)
	for range size {
		pool <- &connection{}
	}
	go janitor()
	var handlers sync.WaitGroup
	for handler := range 12 {
		handlers.Go(func() {
			for request := range 36 {
				renderPage(queryStock(pool, handler+request))
			}
		})
	}
	handlers.Wait()
}
