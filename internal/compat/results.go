package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

//go:embed results.txt
var resultCases string

const (
	// Solvers add in different orders, and stop when next to no probability is left.
	exactTolerance = 1e-8
	// A margin is 1.96 standard errors, so this is about five.
	marginsApart = 2.5
)

func checkResults(release, now *tree) (found []breach, err error) {
	trials, err := try(release, now, resultCases)
	for _, t := range trials {
		found = append(found, compareResult(t)...)
	}
	return found, err
}

func compareResult(t trial) []breach {
	if failed := t.failure(); failed != nil {
		return failed
	}
	if at(t.before.value)["method"] == "sampled" {
		return compareSampled(t)
	}
	return compareValues(t.line, t.before.value, t.after.value, false)
}

// compareSampled allows for chance, since a seed may give other fights in another release.
func compareSampled(t trial) (found []breach) {
	before, after := at(t.before.value), at(t.after.value)
	compare := func(place, key string, before, after object) {
		was, is := number(before[key]), number(after[key])
		if allowed := marginsApart * math.Hypot(number(before["margin"]), number(after["margin"])); math.Abs(is-was) > allowed+exactTolerance {
			found = append(found, breach{t.line + ": " + place, fmt.Sprintf("%v, was %v ± %.2g", is, was, allowed)})
		}
	}
	compare(".win", "win", before, after)
	compare(".rounds.mean", "mean", at(before, "rounds"), at(after, "rounds"))
	return found
}

func number(value any) float64 {
	n, _ := value.(float64)
	return n
}

// compareValues requires every number and truth of one JSON value in another, and its text too if asked.
func compareValues(name string, before, after any, withText bool) (found []breach) {
	was, is := figures{}, figures{}
	was.add("", before)
	is.add("", after)
	for _, place := range slices.Sorted(maps.Keys(was)) {
		old, value := was[place], is[place]
		if _, text := old.(string); text && !withText {
			continue
		}
		if value == nil && strings.Contains(place, ".outcomes[") {
			value = 0.0 // where a tail is cut off is the solver's affair
		}
		a, aIsNumber := old.(float64)
		b, bIsNumber := value.(float64)
		if near := aIsNumber && bIsNumber && math.Abs(a-b) <= exactTolerance*max(1, math.Abs(a)); !near && old != value {
			found = append(found, breach{name + ": " + place, fmt.Sprintf("%v, was %v", cmp.Or[any](value, "gone"), old)})
		}
	}
	return found
}

// figures are the leaves of a JSON value, by their paths.
type figures map[string]any

func (f figures) add(place string, value any) {
	switch value := value.(type) {
	case object:
		for key, field := range value {
			if !dependsOnSolver(value, key) {
				f.add(place+"."+key, field)
			}
		}
	case []any:
		f.addItems(place, value)
	default:
		f[place] = value
	}
}

// addItems knows an item by its name, so that a list may gain items, and otherwise by its position.
func (f figures) addItems(place string, items []any) {
	seen := map[any]int{}
	for i, item := range items {
		fields := at(item)
		if strings.HasSuffix(place, ".outcomes") && fields["p"] != nil {
			f[fmt.Sprintf("%s[%.10g]", place, fields["value"])] = fields["p"]
			continue
		}
		name := cmp.Or[any](fields["label"], fields["name"], i)
		seen[name]++
		f.add(fmt.Sprintf("%s[%v%s]", place, name, strings.Repeat("'", seen[name]-1)), item)
	}
}

// dependsOnSolver reports whether a field tells how far a solver went, rather than what is so.
func dependsOnSolver(fields object, key string) bool {
	switch key {
	case "unresolved", "largest_is_seen":
		return true
	case "min", "max":
		return fields["outcomes"] != nil
	case "largest_hit":
		return fields["largest_is_seen"] == true
	}
	return false
}
