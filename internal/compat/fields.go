package main

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

//go:embed fields.txt
var fieldCases string

// These commands print no result. The JSON Schema and the OpenAPI document are not results either.
var withoutResult = []string{"help", "completion", "schema", "serve"}

// checkFields compares the fields that each command prints, over all of its cases together.
func checkFields(release, now *tree) ([]breach, error) {
	trials, err := try(release, now, fieldCases)
	if err != nil {
		return nil, err
	}
	commands, err := release.commands()
	for _, name := range commands {
		tried := slices.ContainsFunc(trials, func(t trial) bool { return strings.Fields(t.line)[0] == name })
		if !tried && !slices.Contains(withoutResult, name) {
			return nil, fmt.Errorf("fields.txt has no case for the command %s", name)
		}
	}
	return compareFields(trials), err
}

func compareFields(trials []trial) (found []breach) {
	before, after := newSurface(), newSurface()
	for _, t := range trials {
		found = append(found, t.failure()...)
		command := strings.Fields(t.line)[0]
		before.addFields(before.offer("", command), t.before.value)
		after.addFields(after.offer("", command), t.after.value)
	}
	return append(found, before.breaches(after)...)
}

func (s surface) addFields(place string, value any) {
	switch value := value.(type) {
	case object:
		for name, field := range value {
			s.addFields(s.offer(place, "."+name), field)
		}
	case []any:
		items := s.offer(place, "[]")
		for _, item := range value {
			s.addFields(items, item)
		}
	case float64:
		s.offer(place, "number")
	case string, bool:
		s.offer(place, fmt.Sprintf("%T", value))
	}
}
