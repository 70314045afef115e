package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// A surface is an interface as a list of facts. A fact's place is a path, such as "fight > --level".
// Offers may be added and never withdrawn. Demands may be withdrawn, and added only under a place that is new.
type surface struct {
	Offers  map[string]bool `json:"offers"`
	Demands map[string]bool `json:"demands"`
}

const separator = " > "

func newSurface() surface { return surface{map[string]bool{}, map[string]bool{}} }

// offer adds a fact under a place, and returns the fact's own place.
func (s surface) offer(place, fact string) string {
	if place != "" {
		fact = place + separator + fact
	}
	s.Offers[fact] = true
	return fact
}

func (s surface) demand(place, fact string) { s.Demands[place+separator+fact] = true }

func parent(place string) string { return place[:max(0, strings.LastIndex(place, separator))] }

// breaches lists what a later surface withdraws or demands. Of a place that has gone, it lists only the top.
func (s surface) breaches(later surface) (found []breach) {
	for _, place := range slices.Sorted(maps.Keys(s.Offers)) {
		if above := parent(place); !later.Offers[place] && (above == "" || later.Offers[above]) {
			found = append(found, breach{place, "gone"})
		}
	}
	for _, place := range slices.Sorted(maps.Keys(later.Demands)) {
		if !s.Demands[place] && s.Offers[parent(place)] {
			found = append(found, breach{place, "new, and an older program does not expect it"})
		}
	}
	return found
}

// bySurface makes a guard of a function that describes a tree.
func bySurface(describe func(*tree) (surface, error)) func(release, now *tree) ([]breach, error) {
	return func(release, now *tree) ([]breach, error) {
		before, err := describe(release)
		if err != nil {
			return nil, err
		}
		after, err := describe(now)
		return before.breaches(after), err
	}
}

// parseSurface takes the output of a program that prints a surface.
func parseSurface(data []byte, err error) (s surface, _ error) {
	if err == nil {
		err = json.Unmarshal(data, &s)
	}
	return s, err
}

// builtinSurface is the names in built-in rulesets, which users' rulesets extend.
func builtinSurface(t *tree) (surface, error) { return parseSurface(t.askProbe(t.root, nil, "names")) }

// javaScriptSurface is the package's types, as the TypeScript compiler sees them.
func javaScriptSurface(t *tree) (surface, error) {
	return parseSurface(output(t.home, nil, "node", "internal/compat/types.mjs", t.root+"/js/src/steelyard.ts"))
}
