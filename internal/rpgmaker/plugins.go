package rpgmaker

import (
	"errors"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/steelyard/steelyard/internal/diag"
)

// pluginsOn returns the names of the plugins that js/plugins.js turns on.
func pluginsOn(source *diag.Source) ([]string, error) {
	program, err := js.Parse(parse.NewInputString(source.Text), js.Options{})
	if broken, ok := errors.AsType[*parse.Error](err); ok {
		line := source.Line(broken.Line)
		line.Start += len(string([]rune(line.Text())[:max(0, min(broken.Column-1, len([]rune(line.Text()))))]))
		return nil, line.Errorf("this list of plugins is broken or cut off: %s", broken.Message)
	} else if err != nil {
		return nil, source.Span(0, 0).Errorf("this list of plugins is broken: %v", err)
	}
	var names pluginNames
	js.Walk(&names, program)
	return names, nil
}

// pluginNames gathers the name of each object whose status is true.
type pluginNames []string

func (*pluginNames) Exit(js.INode) {}

func (p *pluginNames) Enter(n js.INode) js.IVisitor {
	plugin, ok := n.(*js.ObjectExpr)
	if !ok {
		return p
	}
	fields := map[string]string{}
	for _, field := range plugin.List {
		if field.Name != nil {
			fields[strings.Trim(string(field.Name.Literal.Data), `"'`)] = strings.Trim(sourceOf(field.Value), `"'`)
		}
	}
	if status := fields["status"]; status == "true" || status == "!0" {
		*p = append(*p, fields["name"])
	}
	return nil
}

// sourceOf returns a piece of JavaScript as it might have been written.
func sourceOf(n js.INode) string {
	var text strings.Builder
	n.JS(&text)
	return text.String()
}
