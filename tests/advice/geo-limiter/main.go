// Geocodes addresses through a cache. The provider's rate limit is paid before the cache is tried.
// Decoy: planRoute takes the CPU. The cache's janitor idles.
// Expect: Resolve syscall|lock waiting
package main

import (
	"fmt"
	"math"
	"sync"
	"time"
)

type Point struct{ X, Y float64 }

type Limiter struct{ ticks <-chan time.Time }

func (l *Limiter) Wait() { <-l.ticks }

type Cache struct {
	lock   sync.Mutex
	points map[int]Point
}

func (c *Cache) Get(address int) (Point, bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	point, ok := c.points[address]
	return point, ok
}

func (c *Cache) Put(address int, point Point) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.points[address] = point
}

func (c *Cache) janitor() {
	for range time.Tick(400 * time.Millisecond) {
		c.lock.Lock()
		if len(c.points) > 10000 {
			clear(c.points)
		}
		c.lock.Unlock()
	}
}

type Geocoder struct {
	limiter *Limiter
	cache   *Cache
}

func askProvider(address int) Point {
	time.Sleep(time.Millisecond) // The provider answers.
	return Point{float64(address * 37 % 90), float64(address * 91 % 180)}
}

func (g *Geocoder) Resolve(address int) Point {
	if !fixed {
		g.limiter.Wait() // FIX
	}
	if point, ok := g.cache.Get(address); ok {
		return point
	}
	if fixed {
		g.limiter.Wait()
	}
	point := askProvider(address)
	g.cache.Put(address, point)
	return point
}

func planRoute(to Point) int {
	length := 0.0
	for step := range 14000 {
		length += math.Hypot(math.Sin(to.X+float64(step)), to.Y/100)
	}
	return int(length)
}

func dispatch(geocoder *Geocoder, parcels <-chan int, results chan<- int) {
	for parcel := range parcels {
		results <- planRoute(geocoder.Resolve(parcel * 7 % 60))
	}
}

func main() {
	defer record()()
	const count = 480
	cache := &Cache{points: map[int]Point{}}
	go cache.janitor()
	geocoder := &Geocoder{&Limiter{time.Tick(3 * time.Millisecond)}, cache}
	parcels, results := make(chan int, count), make(chan int)
	for parcel := range count {
		parcels <- parcel
	}
	close(parcels)
	for range 4 {
		go dispatch(geocoder, parcels, results)
	}
	total := 0
	for range count {
		total += <-results
	}
	fmt.Println(total)
}
