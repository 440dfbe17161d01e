// Makes thumbnails of made-up photos, a goroutine for each, and records itself doing so.
//
// It has one flaw for the trace to show: every photo is compared with all earlier ones while the
// catalog's mutex is held, so the goroutines queue up behind it.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"flag"
	"image"
	"image/jpeg"
	"io"
	"log"
	"math"
	"os"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"time"
)

const (
	photosPerAlbum = 40
	photoSize      = 384
	thumbnailSize  = 96
)

var albums = []string{"coast", "forest", "harbor", "market"}

type thumbnail struct {
	album string
	jpeg  []byte
}

type catalog struct {
	mutex      sync.Mutex
	pictures   []*image.Gray
	duplicates int
}

func (c *catalog) add(picture *image.Gray) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, other := range c.pictures {
		if distance(picture, other) < 1 {
			c.duplicates++
		}
	}
	c.pictures = append(c.pictures, picture)
}

func distance(a, b *image.Gray) float64 {
	sum := 0.0
	for i := range a.Pix {
		sum += math.Abs(float64(a.Pix[i]) - float64(b.Pix[i]))
	}
	return sum / float64(len(a.Pix))
}

// download stands in for a network: it waits, then draws ripples.
func download(id int) *image.Gray {
	time.Sleep(time.Duration(5+id*37%60) * time.Millisecond)
	photo := image.NewGray(image.Rect(0, 0, photoSize, photoSize))
	for i := range photo.Pix {
		radius := math.Hypot(float64(i%photoSize-id), float64(i/photoSize-2*id))
		photo.Pix[i] = uint8(128 + 127*math.Sin(radius/9))
	}
	return photo
}

func shrink(photo *image.Gray) *image.Gray {
	const scale = photoSize / thumbnailSize
	small := image.NewGray(image.Rect(0, 0, thumbnailSize, thumbnailSize))
	for i := range small.Pix {
		sum := 0
		for j := range scale * scale {
			sum += int(photo.GrayAt(i%thumbnailSize*scale+j%scale, i/thumbnailSize*scale+j/scale).Y)
		}
		small.Pix[i] = uint8(sum / (scale * scale))
	}
	return small
}

func checksum(photo *image.Gray, result chan<- [sha256.Size]byte) {
	result <- sha256.Sum256(photo.Pix)
}

type importer struct {
	catalog     catalog
	connections chan struct{}
	finished    chan thumbnail
}

func (im *importer) importPhoto(ctx context.Context, album string, id int, done chan<- struct{}) {
	im.connections <- struct{}{}
	region := trace.StartRegion(ctx, "download")
	photo := download(id)
	region.End()
	<-im.connections

	sum := make(chan [sha256.Size]byte, 1)
	go checksum(photo, sum)
	small := shrink(photo)
	var encoded bytes.Buffer
	region = trace.StartRegion(ctx, "encode")
	check(jpeg.Encode(&encoded, small, nil))
	region.End()
	<-sum

	im.catalog.add(small)
	im.finished <- thumbnail{album, encoded.Bytes()}
	done <- struct{}{}
}

func (im *importer) importAlbum(index int, albumDone chan<- struct{}) {
	ctx, task := trace.NewTask(context.Background(), "album "+albums[index])
	done := make(chan struct{})
	for photo := range photosPerAlbum {
		go im.importPhoto(ctx, albums[index], index*photosPerAlbum+photo, done)
	}
	for range photosPerAlbum {
		<-done
	}
	trace.Logf(ctx, "imported", "%d photos of %s", photosPerAlbum, albums[index])
	task.End()
	albumDone <- struct{}{}
}

func store(finished <-chan thumbnail, done chan<- struct{}) {
	file, err := os.CreateTemp("", "thumbnails")
	check(err)
	for thumbnail := range finished {
		_, err = file.Write(thumbnail.jpeg)
		check(err)
	}
	check(file.Close())
	check(os.Remove(file.Name()))
	done <- struct{}{}
}

func importAll() {
	im := importer{connections: make(chan struct{}, 12), finished: make(chan thumbnail)}
	done := make(chan struct{})
	go store(im.finished, done)
	for index := range albums {
		go im.importAlbum(index, done)
		time.Sleep(120 * time.Millisecond)
	}
	for range albums {
		<-done
	}
	close(im.finished)
	<-done
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	path := flag.String("trace", "thumbnails.trace", "the file to record to")
	flag.Parse()
	file, err := os.Create(*path)
	check(err)

	// While the profiler runs, its samples go into the trace too.
	check(pprof.StartCPUProfile(io.Discard))
	check(trace.Start(file))
	importAll()
	trace.Stop()
	pprof.StopCPUProfile()
	check(file.Close())
}
