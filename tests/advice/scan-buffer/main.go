// Parses small messages. Each gets a new scanner buffer of the largest size that a line may have.
// Decoy: digest hashes each message.
// Expect: newLineScanner allocation running
package main

import (
	"bufio"
	"bytes"
	"crypto/sha512"
	"fmt"
	"io"
)

const maxLine = 256 << 10

type Message struct {
	Headers map[string]string
	Lines   int
}

func newLineScanner(source io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(source)
	if fixed {
		scanner.Buffer(nil, maxLine)
	} else {
		scanner.Buffer(make([]byte, maxLine), maxLine) // FIX
	}
	return scanner
}

func parseMessage(raw []byte) Message {
	message := Message{Headers: map[string]string{}}
	scanner := newLineScanner(bytes.NewReader(raw))
	for scanner.Scan() && len(scanner.Bytes()) > 0 {
		if name, value, ok := bytes.Cut(scanner.Bytes(), []byte(": ")); ok {
			message.Headers[string(name)] = string(value)
		}
	}
	for scanner.Scan() {
		message.Lines++
	}
	return message
}

func digest(raw []byte) [64]byte {
	return sha512.Sum512(raw)
}

type Archive struct {
	seen     map[[64]byte]bool
	bySender map[string]int
}

func (a *Archive) Ingest(raw []byte) {
	id := digest(raw)
	if a.seen[id] {
		return
	}
	a.seen[id] = true
	message := parseMessage(raw)
	a.bySender[message.Headers["From"]] += message.Lines
}

func receive(n int, buffer []byte) []byte {
	buffer = fmt.Appendf(buffer[:0], "From: user%d\nSubject: ticket %d\n\n", n%900, n)
	for range 40 + n%10 {
		buffer = append(buffer, "The printer on the third floor has run out of paper again.\n"...)
	}
	return buffer
}

func main() {
	defer record()()
	archive := &Archive{map[[64]byte]bool{}, map[string]int{}}
	var raw []byte
	for n := range 16000 {
		raw = receive(n, raw)
		archive.Ingest(raw)
	}
	fmt.Println(len(archive.seen), archive.bySender["user7"])
}
