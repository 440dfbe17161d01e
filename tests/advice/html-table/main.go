// Renders tables as HTML. Each row is appended to a string, which keeps the collector busy.
// Decoy: entityTag does honest work.
// Expect: renderTable allocation running
package main

import (
	"crypto/sha512"
	"fmt"
	"strings"
)

func renderTable(cells []string) string {
	page := "<table>"
	for _, cell := range cells {
		page += "<tr><td>" + cell + "</td></tr>" // FIX
	}
	return page + "</table>"
}

func buildTable(cells []string) string {
	var page strings.Builder
	page.WriteString("<table>")
	for _, cell := range cells {
		page.WriteString("<tr><td>" + cell + "</td></tr>")
	}
	return page.String() + "</table>"
}

func entityTag(page string) byte {
	data := []byte(page)
	for range 30 {
		sum := sha512.Sum512(data)
		copy(data, sum[:])
	}
	return data[0]
}

func main() {
	defer record()()
	render := renderTable
	if fixed {
		render = buildTable
	}
	var cells []string
	for i := range 1500 {
		cells = append(cells, fmt.Sprintf("article %d", i))
	}
	total := 0
	for range 90 {
		total += int(entityTag(render(cells)))
	}
	fmt.Println(total)
}
