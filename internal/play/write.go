package play

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Write returns the ruleset's own file with lists in it, and the ruleset that it then loads as. A list
// whose owner comes from a ruleset that this one extends is written as an override.
func Write(r *rules.Ruleset, lists []List) (rules.Rewrite, *rules.Ruleset, error) {
	w, now := rules.Rewrite{File: r.Files[0]}, r
	for _, l := range lists { // one at a time, since the first may add a section
		source := now.Files[0].Source
		root, err := yamltree.Parse(source)
		if err != nil {
			return w, nil, err
		}
		edit, err := setList(source, root, []string{l.Section(), l.Key, "actions"}, l)
		if err != nil {
			return w, nil, err
		}
		if strings.Contains(source.Text, "\r\n") {
			edit.Text = strings.ReplaceAll(edit.Text, "\n", "\r\n")
		}
		rewrites, err := now.Rewrite([]textfile.Edit{edit})
		if err != nil {
			return w, nil, err
		}
		if now, err = now.Reload(rewrites); err != nil {
			return w, nil, fmt.Errorf("with %s's list in it, the ruleset would not load: %s", l.Name, diag.Flatten(err)[0].Message)
		}
		w.Data, w.Text = rewrites[0].Data, rewrites[0].Text
	}
	return w, now, nil
}

// setList returns the edit that puts a list at a path of keys under a map.
func setList(source *diag.Source, n *yamltree.Node, path []string, l List) (textfile.Edit, error) {
	text := source.Text
	if !n.Is(yamltree.Map) || len(n.Entries) == 0 && text[n.Span.Start] != '{' {
		return textfile.Edit{}, n.Span.Errorf("%s's list cannot be written under this", l.Name)
	}
	inFlow := text[n.Span.Start] == '{'
	at := slices.IndexFunc(n.Entries, func(e yamltree.Entry) bool { return e.Key == path[0] })
	if at < 0 && inFlow {
		return textfile.Edit{Span: source.Span(n.Span.Start+1, n.Span.Start+1), Text: flowAt(path, l) + strings.Repeat(", ", min(1, len(n.Entries)))}, nil
	}
	if at < 0 {
		last := n.Entries[len(n.Entries)-1].Span.Start
		end, indent := blockEnd(text, last), strings.Repeat(" ", columnOf(text, last))
		return textfile.Edit{Span: source.Span(end, end), Text: "\n" + indent + blockAt(path, l, indent)}, nil
	}
	key, value := n.Entries[at].Span, n.Entries[at].Value
	switch {
	case value.Span.Start < key.Start || strings.HasPrefix(text[value.Span.Start:], "&"):
		return textfile.Edit{}, key.Errorf("%s's list cannot be written here, since a YAML alias shares this", l.Name)
	case len(path) > 1:
		return setList(source, value, path[1:], l)
	case inFlow:
		return textfile.Edit{Span: source.Span(key.Start, flowEnd(text, value)), Text: flowAt(path, l)}, nil
	}
	end := blockEnd(text, key.Start)
	if text[value.Span.Start] == '[' {
		end = flowEnd(text, value)
	}
	block := blockAt(path, l, strings.Repeat(" ", columnOf(text, key.Start)))
	if lineEnd := strings.IndexAny(text[key.Start:value.Span.Start], "\r\n"); lineEnd >= 0 { // the key's line may have a comment
		return textfile.Edit{Span: source.Span(key.Start+lineEnd, end), Text: strings.TrimPrefix(block, path[0]+":")}, nil
	}
	return textfile.Edit{Span: source.Span(key.Start, end), Text: block}, nil
}

func blockAt(path []string, l List, indent string) string {
	inner := "\n" + indent + "  "
	if len(path) > 1 {
		return scalar(path[0], false) + ":" + inner + blockAt(path[1:], l, indent+"  ")
	}
	return path[0] + ":" + inner + strings.Join(l.Lines(), inner)
}

func flowAt(path []string, l List) string {
	if len(path) > 1 {
		return scalar(path[0], true) + ": {" + flowAt(path[1:], l) + "}"
	}
	var entries []string
	for _, e := range l.Entries {
		entries = append(entries, flowOf(entryFields(e, true)))
	}
	return path[0] + ": [" + strings.Join(entries, ", ") + "]"
}

func columnOf(text string, at int) int { return at - strings.LastIndexByte(text[:at], '\n') - 1 }

// blockEnd returns the end of the last line that belongs to the key at a place, its line break aside.
func blockEnd(text string, key int) (end int) {
	column, at := columnOf(text, key), key
	for line := range strings.Lines(text[key:]) {
		body := strings.TrimSpace(line)
		switch indent := len(line) - len(strings.TrimLeft(line, " ")); {
		case at > key && (body == "" || body[0] == '#'):
		case at > key && (indent < column || indent == column && body != "-" && !strings.HasPrefix(body, "- ")):
			return end
		default:
			end = at + len(strings.TrimRight(line, "\r\n"))
		}
		at += len(line)
	}
	return end
}

// flowEnd returns the end of a text, or of a list or a map in brackets.
func flowEnd(text string, n *yamltree.Node) int {
	end, closer := n.Span.Start, "]"
	switch {
	case n.Is(yamltree.List) && len(n.Items) > 0:
		end = flowEnd(text, n.Items[len(n.Items)-1])
	case n.Is(yamltree.Map) && len(n.Entries) > 0:
		end, closer = flowEnd(text, n.Entries[len(n.Entries)-1].Value), "}"
	case !n.Is(yamltree.List):
		return n.Span.End + len(text[n.Span.End:]) - len(strings.TrimLeft(text[n.Span.End:], `'"`))
	}
	return end + strings.Index(text[end:], closer) + 1
}

// ListsDiffer returns the name of a creature whose list is not the same in two encounters of one fight, or "".
func ListsDiffer(a, b *rules.Encounter) string {
	creatures := func(e *rules.Encounter) (all []*rules.Creature) {
		lineups := slices.Clone(e.Left)
		for _, stage := range e.Stages {
			lineups = append(lineups, stage.Lineups...)
		}
		for _, lineup := range lineups {
			all = append(all, lineup.Creatures...)
		}
		return all
	}
	others := creatures(b)
	for i, c := range creatures(a) {
		if !slices.Equal(List{Entries: c.Actions}.Lines(), List{Entries: others[i].Actions}.Lines()) {
			return c.Name
		}
	}
	return ""
}
