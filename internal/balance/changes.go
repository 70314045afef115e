package balance

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// How a part of the rules can differ.
const (
	Added   = "added"
	Removed = "removed"
	Changed = "changed"
)

// A RuleChange is one difference between two rulesets.
type RuleChange struct {
	Kind     string
	Path     string // creatures.ogre.stats.hp, or for a cell, tables.chart.hp[10]
	Old, New string
	Span     diag.Span // in the new ruleset, or for what was removed, in the old; zero for what a mode did

	level *float64 // of a cell in a level chart
}

// RuleChanges lists what differs in meaning, after extends and modes. Comments, docs, layout and the spelling of numbers do not count.
func RuleChanges(before, after *rules.Ruleset) []RuleChange {
	var c changeList
	c.params(before, after)
	apart := []string{"format", "name", "doc", "extends", "params", "tables"}
	c.tables(before, after)
	c.nodes("", before.Tree.Without(apart...), after.Tree.Without(apart...))
	c.statusOrder(before, after)
	return c
}

type changeList []RuleChange

// texts notes a difference, where "" is something that is absent.
func (c *changeList) texts(path, before, after string, at diag.Span) {
	switch {
	case sameText(before, after):
	case before == "":
		*c = append(*c, RuleChange{Added, path, before, after, at, nil})
	case after == "":
		*c = append(*c, RuleChange{Removed, path, before, after, at, nil})
	default:
		*c = append(*c, RuleChange{Changed, path, before, after, at, nil})
	}
}

func sameText(a, b string) bool {
	if strings.ReplaceAll(a, " ", "") == strings.ReplaceAll(b, " ", "") {
		return true
	}
	first, isNumber := plainNumber(a)
	second, alsoNumber := plainNumber(b)
	return isNumber && alsoNumber && formula.Tidy(first) == formula.Tidy(second)
}

func plainNumber(text string) (float64, bool) {
	digits, percent := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(digits, 64)
	if percent {
		value /= 100
	}
	return value, err == nil
}

// oneLine writes a node as YAML's flow style would, without its docs.
func oneLine(n *yamltree.Node) string {
	var parts []string
	switch {
	case n.Is(yamltree.Scalar):
		return strings.Join(strings.Fields(n.Text), " ")
	case n.Is(yamltree.List):
		for _, item := range n.Items {
			parts = append(parts, oneLine(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case n.Is(yamltree.Map):
		for _, entry := range n.Without("doc").Entries {
			parts = append(parts, entry.Key+": "+cmp.Or(oneLine(entry.Value), "null"))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return ""
}

// union returns the new names, and then those that only the old has.
func union[T comparable](before, after []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Concat(after, before), func(name T) bool {
		repeated := seen[name]
		seen[name] = true
		return repeated
	})
}

func entriesOf(n *yamltree.Node) (keys []string, values map[string]*yamltree.Node) {
	values = map[string]*yamltree.Node{}
	if n == nil {
		return nil, values
	}
	for _, entry := range n.Entries {
		keys, values[entry.Key] = append(keys, entry.Key), entry.Value
	}
	return keys, values
}

func (c *changeList) nodes(path string, before, after *yamltree.Node) {
	isSection := !strings.Contains(path, ".") && (before == nil || after == nil) && cmp.Or(before, after).Is(yamltree.Map)
	if bothMaps := before.Is(yamltree.Map) && after.Is(yamltree.Map); !bothMaps && !isSection {
		if either := cmp.Or(after, before); either != nil {
			c.texts(path, oneLine(before), oneLine(after), either.Span)
		}
		return
	}
	oldKeys, old := entriesOf(before.Without("doc"))
	newKeys, now := entriesOf(after.Without("doc"))
	for _, key := range union(oldKeys, newKeys) {
		c.nodes(strings.TrimPrefix(path+"."+key, "."), old[key], now[key])
	}
}

func (c *changeList) params(before, after *rules.Ruleset) {
	for _, name := range union(before.Params.Names(), after.Params.Names()) {
		old, oldAt := paramText(before, name)
		now, at := paramText(after, name)
		if now == "" {
			at = oldAt
		}
		c.texts("params."+name, old, now, at)
		for _, limit := range []string{"min", "max", "step"} {
			if old != "" && now != "" {
				c.nodes("params."+name+"."+limit, before.Tree.Get("params").Get(name).Get(limit), after.Tree.Get("params").Get(name).Get(limit))
			}
		}
	}
}

// paramText returns a param's current value, as a percentage if it is written as one.
func paramText(r *rules.Ruleset, name string) (string, diag.Span) {
	value, exists := r.Globals.Params[name]
	if !exists {
		return "", diag.Span{}
	}
	param, _ := r.Params.Get(name)
	text, at := formula.Format(value), param.ValueSpan
	if strings.Contains(at.Text(), "%") {
		text = formula.Format(100*value) + "%"
	}
	if value != param.Value {
		at = diag.Span{}
	}
	return text, at
}

func (c *changeList) tables(before, after *rules.Ruleset) {
	for _, name := range union(before.Tables.Names(), after.Tables.Names()) {
		path := "tables." + name
		old, had := before.Tables.Get(name)
		now, has := after.Tables.Get(name)
		switch {
		case !had:
			c.texts(path, "", strconv.Itoa(len(now.Data.Rows))+" rows", now.Span)
		case !has:
			c.texts(path, strconv.Itoa(len(old.Data.Rows))+" rows", "", old.Span)
		default:
			c.nodes(path, before.Tree.Get("tables").Get(old.Name).Without("file", "csv"), after.Tree.Get("tables").Get(now.Name).Without("file", "csv"))
			c.cells(path, old, now)
		}
	}
}

// rowsByKey names each row by its keys, or in a table without any, by its first cell.
func rowsByKey(t *rules.Table) (keys []string, rows map[string]int) {
	rows = map[string]int{}
	for row := range t.Data.Rows {
		var parts []string
		for _, column := range t.Keys {
			parts = append(parts, cellText(t, row, t.Data.Index(column)))
		}
		key := cmp.Or(strings.Join(parts, ", "), cellText(t, row, 0))
		if _, taken := rows[key]; taken {
			key += ", row " + strconv.Itoa(row+1)
		}
		keys, rows[key] = append(keys, key), row
	}
	return keys, rows
}

func cellText(t *rules.Table, row, column int) string {
	cell := t.Data.Rows[row].Cells[column]
	if text, err := t.Data.Formula(cell); err == nil {
		return text
	}
	return cell.Text
}

func rowText(t *rules.Table, row int) string {
	cells := make([]string, len(t.Data.Columns))
	for column := range cells {
		cells[column] = cellText(t, row, column)
	}
	return strings.Join(cells, ", ")
}

func (c *changeList) cells(path string, before, after *rules.Table) {
	oldKeys, oldRows := rowsByKey(before)
	newKeys, newRows := rowsByKey(after)
	for _, name := range union(before.Data.Names(), after.Data.Names()) {
		switch was, is := before.Data.Index(name), after.Data.Index(name); {
		case was < 0:
			c.texts(path+"."+name, "", "a column", after.Data.Columns[is].Span)
		case is < 0:
			c.texts(path+"."+name, "a column", "", before.Data.Columns[was].Span)
		default:
			for row, key := range newKeys {
				if oldRow, had := oldRows[key]; had {
					known := len(*c)
					c.texts(path+"."+name+"["+key+"]", cellText(before, oldRow, was), cellText(after, row, is), after.Data.Rows[row].Cells[is].Span)
					if len(*c) > known && isLevelChart(after) && len(after.Rows[row]) == 1 {
						(*c)[known].level = &after.Rows[row][0]
					}
				}
			}
		}
	}
	for _, key := range union(oldKeys, newKeys) {
		oldRow, had := oldRows[key]
		if row, has := newRows[key]; !has {
			c.texts(path+"["+key+"]", rowText(before, oldRow), "", before.Data.Rows[oldRow].Span)
		} else if !had {
			c.texts(path+"["+key+"]", "", rowText(after, row), after.Data.Rows[row].Span)
		}
	}
}

func isLevelChart(t *rules.Table) bool { return slices.Equal(t.Keys, []string{rules.Level}) }

// statusOrder notes the one order of keys that has a meaning: statuses act as they are listed.
func (c *changeList) statusOrder(before, after *rules.Ruleset) {
	shared := func(own, other *rules.Ruleset) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(own.Statuses.Names()), func(name string) bool {
			status, ok := other.Statuses.Get(name)
			return !ok || status.Key != name
		}), ", ")
	}
	c.texts("statuses", shared(before, after), shared(after, before), diag.Span{})
}
