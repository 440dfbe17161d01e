// Each request gets its own copy of the settings. The copy is made by a round trip through JSON.
// Decoy: sign hashes each request's body.
// Expect: Clone cpu|allocation running
package main

import (
	"crypto/sha512"
	"encoding/json"
	"fmt"
	"slices"
)

type Route struct {
	Prefix, Backend string
	Weight          int
}

type Settings struct {
	Region  string
	Timeout int
	Routes  []Route
}

func (s *Settings) Clone() *Settings {
	var twin Settings
	if fixed {
		twin = *s
		twin.Routes = slices.Clone(s.Routes)
		return &twin
	}
	data, err := json.Marshal(s) // FIX
	if err == nil {
		err = json.Unmarshal(data, &twin) // FIX
	}
	if err != nil {
		panic(err)
	}
	return &twin
}

type Request struct {
	Tenant int
	Body   []byte
}

type Gateway struct{ defaults *Settings }

func (g *Gateway) settingsFor(tenant int) *Settings {
	settings := g.defaults.Clone()
	settings.Timeout += tenant % 5
	settings.Routes[tenant%len(settings.Routes)].Weight += 100
	return settings
}

func pickRoute(settings *Settings) Route {
	return slices.MaxFunc(settings.Routes, func(a, b Route) int { return a.Weight - b.Weight })
}

func sign(request Request) int {
	return int(sha512.Sum512(request.Body)[0])
}

func (g *Gateway) Handle(request Request) int {
	settings := g.settingsFor(request.Tenant)
	return pickRoute(settings).Weight + settings.Timeout + sign(request)
}

func loadSettings() *Settings {
	settings := &Settings{Region: "north", Timeout: 30}
	for i := range 40 {
		settings.Routes = append(settings.Routes,
			Route{fmt.Sprintf("/api/v2/service%d", i), fmt.Sprintf("backend-%d", i%7), i})
	}
	return settings
}

func main() {
	defer record()()
	gateway := &Gateway{loadSettings()}
	body := make([]byte, 4096)
	total := 0
	for n := range 22000 {
		body[n%len(body)]++
		total += gateway.Handle(Request{n % 300, body})
	}
	fmt.Println(total)
}
