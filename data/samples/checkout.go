// Serves made-up orders from four tills, and records itself doing so.
//
// It has two flaws for the trace to show. Expired tax rates are fetched while their mutex is held,
// so every till waits for that. And a goroutine that mails a receipt is never read from.
package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log"
	"os"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"time"
)

const tills, ordersEach, ratesLastFor = 4, 100, 45

type taxRates struct {
	mutex   sync.Mutex
	percent int
	uses    int
}

func askTaxOffice() int {
	time.Sleep(70 * time.Millisecond)
	return 19
}

func (rates *taxRates) current() int {
	rates.mutex.Lock()
	defer rates.mutex.Unlock()
	if rates.uses%ratesLastFor == 0 {
		rates.percent = askTaxOffice()
	}
	rates.uses++
	return rates.percent
}

func signReceipt(order, percent int) [32]byte {
	digest := sha256.Sum256(fmt.Append(nil, order, percent))
	for range 12000 {
		digest = sha256.Sum256(digest[:])
	}
	return digest
}

func mailReceipt(outbox chan<- [32]byte, receipt [32]byte) {
	outbox <- receipt
}

func checkOut(order int, rates *taxRates) {
	ctx, task := trace.NewTask(context.Background(), "order")
	defer task.End()
	trace.Logf(ctx, "number", "%d", order)
	receipt := signReceipt(order, rates.current())
	if order%20 == 0 {
		go mailReceipt(make(chan [32]byte), receipt)
	}
}

func runTill(till int, rates *taxRates, open *sync.WaitGroup) {
	defer open.Done()
	for i := range ordersEach {
		checkOut(i*tills+till, rates)
	}
}

func main() {
	file, err := os.Create("checkout.trace")
	if err != nil {
		log.Fatal(err)
	}
	if pprof.StartCPUProfile(io.Discard) != nil || trace.Start(file) != nil {
		log.Fatal("cannot record")
	}
	var rates taxRates
	var open sync.WaitGroup
	for till := range tills {
		open.Add(1)
		go runTill(till, &rates, &open)
	}
	open.Wait()
	trace.Stop()
	pprof.StopCPUProfile()
	if err := file.Close(); err != nil {
		log.Fatal(err)
	}
}
