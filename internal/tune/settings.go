package tune

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Rewrites returns a ruleset's files with values for params written in, as a search would write them:
// in the file's own spelling, and in the last of modes that sets the param, if any does.
// A value that is only inherited from a built-in or a project becomes a new line of the ruleset's own file.
func Rewrites(r *rules.Ruleset, modes []string, settings []rules.Setting) ([]rules.Rewrite, error) {
	if _, err := r.With(modes, settings); err != nil {
		return nil, err
	}
	var all []rules.Rewrite
	for _, setting := range settings {
		edits, err := settingEdits(r, modes, setting)
		if err != nil {
			return nil, err
		}
		rewrites, err := r.Rewrite(edits)
		if err != nil {
			return nil, err
		}
		// One at a time, since each may add the section that the next goes into.
		if r, err = r.Reload(rewrites); err != nil {
			return nil, err
		}
		for _, rewrite := range rewrites {
			all = append(slices.DeleteFunc(all, func(old rules.Rewrite) bool { return old.File.Path == rewrite.File.Path }), rewrite)
		}
	}
	return all, nil
}

func settingEdits(r *rules.Ruleset, modes []string, setting rules.Setting) ([]textfile.Edit, error) {
	param, _ := r.Params.Get(setting.Name)
	mode := modeThatSets(r, modes, param)
	changes := paramDial(param.Name, param, mode, setting.Value).changes(setting.Value)
	if len(changes) == 0 {
		return nil, nil
	}
	change, own := changes[0], r.Files[0]
	if own.InProject {
		return nil, fmt.Errorf("a project has no place for %s: start a ruleset that extends it, with steelyard init --from", param.Name)
	}
	if from := r.FileOf(change.Span); own.Builtin || !from.Builtin && !from.InProject {
		return []textfile.Edit{{Span: change.Span, Text: change.New}}, nil
	}
	path := []string{"params", param.Name}
	if mode != nil {
		path = []string{"modes", mode.Name, param.Name}
	}
	tree, err := yamltree.Parse(own.Source)
	if err != nil {
		return nil, err
	}
	return []textfile.Edit{insertion(own.Source, tree, path, change.New)}, nil
}

// insertion adds a value under a path of keys, in the style of the deepest map that is there already.
func insertion(file *diag.Source, root *yamltree.Node, path []string, value string) textfile.Edit {
	node := root
	for len(path) > 0 && node.Get(path[0]).Is(yamltree.Map) && len(node.Get(path[0]).Entries) > 0 {
		node, path = node.Get(path[0]), path[1:]
	}
	if len(path) == 0 {
		path = []string{"value"} // a param that has only its limits here
	}
	first := node.Entries[0].Span
	at := file.Span(first.Start, first.Start)
	before := file.Text[:first.Start]
	if strings.HasSuffix(strings.TrimSpace(before), "{") {
		return textfile.Edit{Span: at, Text: strings.Join(path, ": {") + ": " + value + strings.Repeat("}", len(path)-1) + ", "}
	}
	newLine := "\n"
	if strings.Contains(file.Text, "\r\n") {
		newLine = "\r\n"
	}
	indent := before[strings.LastIndexByte(before, '\n')+1:]
	text := path[0] + ":"
	for i, key := range path[1:] {
		text += newLine + indent + strings.Repeat("  ", i+1) + key + ":"
	}
	text += " " + value + newLine
	if node == root {
		return textfile.Edit{Span: file.Span(len(file.Text), len(file.Text)), Text: newLine + indent + text}
	}
	return textfile.Edit{Span: at, Text: text + indent}
}
