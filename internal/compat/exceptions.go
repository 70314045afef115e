package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An exception excuses the breaches whose places match a pattern.
type exception struct {
	place   string
	pattern *regexp.Regexp
	used    bool
}

type exceptions []*exception

func parseExceptions(text string) (list exceptions, err error) {
	for _, line := range lines(text) {
		place, reason, _ := strings.Cut(line, " | ")
		if reason == "" {
			return nil, fmt.Errorf("the exception %q gives no reason: write PLACE | REASON", line)
		}
		place = strings.TrimSpace(place)
		if !slices.ContainsFunc(guards, func(g guard) bool { return strings.HasPrefix(place, g.name+": ") }) {
			return nil, fmt.Errorf("the exception %q does not start with a guard's name and a colon", place)
		}
		pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(place), `\*`, ".*") + "$"
		list = append(list, &exception{place: place, pattern: regexp.MustCompile(pattern)})
	}
	return list, nil
}

// excuse returns the breaches that no exception covers.
func (list exceptions) excuse(guardName string, found []breach) (left []breach) {
	for _, b := range found {
		excused := false
		for _, e := range list {
			if e.pattern.MatchString(guardName + ": " + b.place) {
				e.used, excused = true, true
			}
		}
		if !excused {
			left = append(left, b)
		}
	}
	return left
}

// checkUsed refuses an exception that the guards which ran had no use for, since it would hide a later breach.
func (list exceptions) checkUsed(ran []guard) error {
	for _, e := range list {
		if !e.used && slices.ContainsFunc(ran, func(g guard) bool { return strings.HasPrefix(e.place, g.name+": ") }) {
			return fmt.Errorf("the exception %q excuses nothing: remove it", e.place)
		}
	}
	return nil
}
