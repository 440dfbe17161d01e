// Asks a slow server of its own, on the loopback, for quotes: one request after another.
// Decoy: forecast takes the CPU.
// Expect: fetchQuote|collectQuotes syscall|lock waiting
package main

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"sync"
	"time"
)

func answer(writer http.ResponseWriter, request *http.Request) {
	time.Sleep(8 * time.Millisecond)
	fmt.Fprint(writer, request.URL.Path)
}

func fetchQuote(server *httptest.Server, symbol int) int {
	reply, err := server.Client().Get(fmt.Sprint(server.URL, "/", symbol)) // FIX
	if err != nil {
		panic(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	return len(body)
}

func collectQuotes(server *httptest.Server, quotes []int) {
	for symbol := range quotes {
		quotes[symbol] = fetchQuote(server, symbol) // FIX
	}
}

func collectTogether(server *httptest.Server, quotes []int) {
	var requests sync.WaitGroup
	for symbol := range quotes {
		requests.Go(func() { quotes[symbol] = fetchQuote(server, symbol) })
	}
	requests.Wait()
}

func forecast(quotes []int) (price float64) {
	for step := range 25000000 {
		price = math.Sqrt(price + float64(quotes[step%len(quotes)]))
	}
	return price
}

func main() {
	defer record()()
	server := httptest.NewServer(http.HandlerFunc(answer))
	defer server.Close()
	quotes := make([]int, 90)
	if fixed {
		collectTogether(server, quotes)
	} else {
		collectQuotes(server, quotes)
	}
	fmt.Println(forecast(quotes))
}
