package rules

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// respell gives each definition of over the spelling that it has in base, so that Mob is merged with mob.
func respell(base, over *yamltree.Node) {
	for _, section := range []string{"params", "modes", "creatures", "actions", "statuses", "traits", "ladders", "groups", "rests", "runs", "goals"} {
		inherited, own := base.Get(section), over.Get(section)
		if inherited == nil || own == nil {
			continue
		}
		var spellings Catalog[string]
		for _, entry := range inherited.Entries {
			if name := entry.Value.Get("name"); name != nil {
				spellings.add(entry.Key, entry.Key, name.Text)
			} else {
				spellings.add(entry.Key, entry.Key)
			}
		}
		taken := map[string]bool{}
		for _, entry := range own.Entries {
			taken[entry.Key] = true
		}
		for i, entry := range own.Entries {
			if key, ok := spellings.Get(entry.Key); ok && !taken[key] {
				own.Entries[i].Key, taken[key] = key, true
			}
		}
	}
}

// checkDeletions reports each null that names nothing in its section of base, as a misspelt one would.
func (l *loader) checkDeletions(base, over *yamltree.Node) {
	for _, section := range over.Entries {
		// The bestiary's keys are not names, and those of a table's rows are not known yet.
		if section.Key == "bestiary" || section.Key == leftOutKey || hasRows(base.Get(section.Key)) || hasRows(section.Value) {
			continue
		}
		var names []string
		known := map[string]bool{}
		if inherited := base.Get(section.Key); inherited != nil {
			for _, entry := range inherited.Entries {
				names, known[FunctionName(entry.Key)] = append(names, entry.Key), true
			}
		}
		for _, entry := range section.Value.Entries {
			if entry.Value.Kind == yamltree.Null && !known[FunctionName(entry.Key)] && !l.hopeless() {
				l.errorf(entry.Span, "null deletes nothing here: the ruleset that this extends has no %q under %s%s", entry.Key, section.Key, diag.Choices(entry.Key, names))
			}
		}
	}
}

// hasRows reports whether a section makes definitions from a table.
func hasRows(section *yamltree.Node) bool {
	return section != nil && slices.ContainsFunc(section.Entries, func(e yamltree.Entry) bool { return e.Value.Get("each") != nil })
}

// mergeSection merges one top-level key of a ruleset over that of the one it extends.
func mergeSection(section string, base, over *yamltree.Node) *yamltree.Node {
	var mergeOne func(base, over *yamltree.Node) *yamltree.Node
	switch section {
	case "params", "rewards":
		mergeOne = func(base, over *yamltree.Node) *yamltree.Node { return mergeShort("value", base, over) }
	case "tables":
		mergeOne = mergeTable
	case "bestiary":
		return mergeDefinition(base, over)
	case leftOutKey:
		return mergeGaps(base, over)
	case "functions":
		return mergeFunctions(base, over)
	default:
		mergeOne = mergeDefinition
	}
	return yamltree.Merge(base, over, func(_ string, base, over *yamltree.Node) *yamltree.Node { return mergeOne(base, over) })
}

// mergeShort merges values for which a bare scalar is short for {key: scalar}, so a new value keeps its limits.
func mergeShort(key string, base, over *yamltree.Node) *yamltree.Node {
	switch {
	case base.Is(yamltree.Map) && over.Is(yamltree.Scalar):
		over = over.Wrap(key)
	case base.Is(yamltree.Scalar) && over.Is(yamltree.Map):
		base = base.Wrap(key)
	}
	return yamltree.Merge(base, over, nil)
}

func mergeTable(base, over *yamltree.Node) *yamltree.Node {
	if over.Get("file") != nil || over.Get("csv") != nil {
		base = base.Without("file", "csv")
	}
	return yamltree.Merge(base, over, nil)
}

// mergeFunctions matches functions by name, whatever their arguments are called.
func mergeFunctions(base, over *yamltree.Node) *yamltree.Node {
	if !base.Is(yamltree.Map) || !over.Is(yamltree.Map) {
		return over
	}
	replaced := map[string]bool{}
	for _, entry := range over.Entries {
		replaced[FunctionName(entry.Key)] = true
	}
	kept := &yamltree.Node{Kind: yamltree.Map, Span: base.Span}
	for _, entry := range base.Entries {
		if !replaced[FunctionName(entry.Key)] {
			kept.Entries = append(kept.Entries, entry)
		}
	}
	return yamltree.Merge(kept, over, nil)
}

// mergeDefinition lays one creature, action or the like over another, for extends and for like.
func mergeDefinition(base, over *yamltree.Node) *yamltree.Node {
	merged := yamltree.Merge(base, over, func(key string, base, over *yamltree.Node) *yamltree.Node {
		switch key {
		case "stats", "rolls":
			return yamltree.Merge(base, over, mergeStat)
		case "fields":
			return yamltree.Merge(base, over, func(_ string, base, over *yamltree.Node) *yamltree.Node { return mergeShort("standard", base, over) })
		case leftOutKey:
			return mergeGaps(base, over)
		case "one_of":
			return over
		}
		return yamltree.Merge(base, over, nil)
	})
	// A name given under stats replaces an inherited roll of that name, and the other way round.
	for _, pair := range [][2]string{{"stats", "rolls"}, {"rolls", "stats"}} {
		given, other := over.Get(pair[0]), merged.Get(pair[1])
		if !given.Is(yamltree.Map) || base.Get(pair[1]) == nil {
			continue
		}
		var moved []string
		for _, entry := range given.Entries {
			if over.Get(pair[1]).Get(entry.Key) == nil {
				moved = append(moved, entry.Key)
			}
		}
		merged = yamltree.Merge(merged.Without(pair[1]), other.Without(moved...).Wrap(pair[1]), nil)
	}
	return merged
}

// mergeStat keeps an inherited plain value as the default of a stat that now has keys.
func mergeStat(_ string, base, over *yamltree.Node) *yamltree.Node {
	if base.Is(yamltree.Scalar) && over.Is(yamltree.Map) {
		base = base.Wrap(defaultKey)
	}
	return yamltree.Merge(base, over, nil)
}
