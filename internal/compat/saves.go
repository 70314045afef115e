package main

import (
	"encoding/json"
	"maps"
	"slices"
)

// checkSaves has the release save fights at every step, and compares what it and the checkout find in them.
func checkSaves(release, now *tree) ([]breach, error) {
	saves, err := release.askProbe(release.root, nil, "save")
	if err != nil {
		return nil, err
	}
	before, err := release.askProbe(release.root, saves, "open")
	if err != nil {
		return nil, err
	}
	after, err := now.askProbe(release.root, saves, "open")
	if err != nil {
		return nil, err
	}
	return compareSaves(before, after)
}

func compareSaves(before, after []byte) (found []breach, err error) {
	var was, is object
	if err := json.Unmarshal(before, &was); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(after, &is); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if refusal, refused := is[name].(string); refused {
			found = append(found, breach{name, refusal})
		} else {
			found = append(found, compareValues(name, was[name], is[name], true)...)
		}
	}
	return found, nil
}
