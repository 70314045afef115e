package lint

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/yamltree"
)

const (
	shortestMisspelling = 4       // hp and mp are two names
	mostComparisons     = 200_000 // of one name with another
)

// Misspellings finds names that were meant to replace an inherited one, and add a new one instead:
// each is written nowhere else, and is nearly a name that is in use. It plays no fights, so it is quick.
func Misspellings(r *rules.Ruleset) []Warning {
	if r.Files[0].Builtin || r.Files[0].InProject {
		return nil
	}
	s := speller{Ruleset: r, mentions: map[string]int{}, comparisons: mostComparisons}
	for _, file := range r.Files {
		if file.InProject {
			continue
		}
		for word := range strings.FieldsFuncSeq(strings.ToLower(file.Source.Text), endsWord) {
			s.mentions[word]++
		}
	}
	section := func(key string) []*yamltree.Node { return []*yamltree.Node{r.Tree.Get(key)} }
	return slices.Concat(
		s.among("param", section("params")),
		s.among("table", section("tables")),
		s.among("function", section("functions")),
		s.among("action", section("actions")),
		s.among("status", section("statuses")),
		s.among("stat", parts(r.Tree.Get("creatures"), "stats", "rolls"), rules.MaxHP, rules.Initiative, rules.ActionsPerTurn, rules.DamageTaken, rules.Delay, rules.Essential),
		s.among("value", parts(r.Tree.Get("actions"), "let", "once")),
	)
}

type speller struct {
	*rules.Ruleset
	mentions    map[string]int // of each word in the files, in lower case
	comparisons int            // that may still be made
}

func endsWord(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsDigit(c) }

// nameOf returns an entry's name, without a function's arguments or a stat's key.
func nameOf(entry yamltree.Entry) string {
	return rules.FunctionName(rules.BaseName(entry.Key))
}

func entriesOf(n *yamltree.Node) []yamltree.Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// parts returns what each definition of a section has under some keys.
func parts(section *yamltree.Node, keys ...string) (found []*yamltree.Node) {
	for _, definition := range entriesOf(section) {
		for _, key := range keys {
			found = append(found, definition.Value.Get(key))
		}
	}
	return found
}

// isTranslated reports whether a game's project has an entry, whose files hold no such name.
func (s *speller) isTranslated(entry yamltree.Entry) bool {
	file := s.FileOf(entry.Span)
	return file != nil && file.InProject || slices.ContainsFunc(entry.Value.Entries, s.isTranslated)
}

// among looks through maps whose keys are names of one kind. The turn function itself uses the implied ones.
func (s *speller) among(kind string, lists []*yamltree.Node, implied ...string) (warnings []Warning) {
	used := map[string]bool{}
	for _, name := range implied {
		used[name] = true
	}
	for _, list := range lists {
		for _, entry := range entriesOf(list) {
			if name := nameOf(entry); s.mentions[strings.ToLower(name)] > 1 {
				used[name] = true
			}
		}
	}
	choices := slices.Collect(maps.Keys(used))
	for _, list := range lists {
		for _, entry := range entriesOf(list) {
			name, file := nameOf(entry), s.FileOf(entry.Span)
			if s.mentions[strings.ToLower(name)] != 1 || used[name] || len(name) < shortestMisspelling || file == nil || file.Builtin || s.isTranslated(entry) {
				continue
			}
			if s.comparisons -= len(choices) + len(list.Entries); s.comparisons < 0 {
				return warnings
			}
			// Whoever writes both names side by side means two things.
			meant := diag.Nearest(name, choices)
			beside := func(other yamltree.Entry) bool { return nameOf(other) == meant && s.FileOf(other.Span) == file }
			if meant != "" && !slices.ContainsFunc(list.Entries, beside) {
				warnings = append(warnings, Warning{Misspelt, entry.Span, fmt.Sprintf("%s is a new %s, which nothing uses (did you mean %q?)", name, kind, meant)})
			}
		}
	}
	return warnings
}
