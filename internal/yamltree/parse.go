package yamltree

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/steelyard/steelyard/internal/diag"
)

// Limits on a YAML file.
const (
	MaxSize  = 2 << 20 // bytes
	MaxDepth = 32      // maps and lists inside each other
	MaxNodes = 500_000 // values, with aliases written out
)

// Parse reads one YAML document. With an error it may still return the tree, its mistakes [Invalid].
func Parse(src *diag.Source) (*Node, error) {
	if len(src.Text) > MaxSize {
		return nil, src.Span(0, 0).Errorf("this file is larger than the limit of %d MB: move its data to tables", MaxSize>>20)
	}
	// YAML counts these as line ends and editors do not, so every place after one would be wrong.
	if at := strings.IndexAny(src.Text, "\u0085\u2028\u2029"); at >= 0 {
		return nil, src.Span(at, at).Errorf("there is an invisible Unicode line separator here: delete it")
	}
	if err := checkSpaces(src); err != nil {
		return nil, err
	}
	r := reader{src: src, anchors: map[*yaml.Node]anchor{}}
	loader, err := yaml.NewLoader(strings.NewReader(src.Text))
	if err != nil {
		return nil, err
	}
	var document, second yaml.Node
	if err := loader.Load(&document); errors.Is(err, io.EOF) {
		return nil, src.Span(0, 0).Errorf("this file is empty: a ruleset starts with format: 1")
	} else if err != nil {
		return nil, r.syntaxError(err)
	}
	if err := loader.Load(&second); err != nil && !errors.Is(err, io.EOF) {
		return nil, r.syntaxError(err)
	} else if err == nil && len(second.Content) > 0 && (second.Content[0].Value != "" || len(second.Content[0].Content) > 0) {
		return nil, r.at(second.Line, second.Column).Errorf("a second document starts here: remove the ---, or put it in a file that extends this one")
	}
	root := &document
	if document.Kind == yaml.DocumentNode && len(document.Content) == 1 {
		root = document.Content[0]
	}
	return r.node(root, false, 0), r.errs.Err()
}

type reader struct {
	src     *diag.Source
	errs    diag.List
	anchors map[*yaml.Node]anchor
	nodes   int

	line, column, offset int // the last place found, so that a long line is walked once
}

type anchor struct {
	node *Node
	size int
}

// at returns the empty span at a line and a column, which YAML counts in characters.
func (r *reader) at(line, column int) diag.Span {
	whole := r.src.Line(line)
	if line != r.line || column < r.column {
		r.line, r.column, r.offset = line, 1, whole.Start
	}
	for ; r.column < column && r.offset < whole.End; r.column++ {
		_, size := utf8.DecodeRuneInString(r.src.Text[r.offset:])
		r.offset += size
	}
	return r.src.Span(r.offset, r.offset)
}

func (r *reader) invalid(span diag.Span, format string, args ...any) *Node {
	r.errs.Add(span.Errorf(format, args...))
	return &Node{Span: span}
}

func (r *reader) node(y *yaml.Node, inFlow bool, depth int) *Node {
	span := r.at(y.Line, y.Column)
	before := r.nodes
	r.nodes += max(1+len(y.Value)/16, r.anchors[y.Alias].size) // a long text counts as many values
	var n *Node
	switch {
	case before > MaxNodes:
		return &Node{Span: span}
	case r.nodes > MaxNodes:
		return r.invalid(span, "with its aliases written out, this file has more than the limit of %d values", MaxNodes)
	case depth > MaxDepth:
		return r.invalid(span, "this nests deeper than the limit of %d", MaxDepth)
	case y.Kind == yaml.AliasNode:
		if n = r.anchors[y.Alias].node; n == nil {
			return r.invalid(span, "the alias *%s is inside what it stands for", y.Value)
		}
	case y.Kind == yaml.ScalarNode:
		n = r.scalar(y, span, inFlow)
	case y.Kind == yaml.SequenceNode:
		n = &Node{Kind: List, Span: span}
		for _, item := range y.Content {
			n.Items = append(n.Items, r.node(item, inFlow || y.Style&yaml.FlowStyle != 0, depth+1))
		}
	default:
		n = r.mapping(y, span, inFlow || y.Style&yaml.FlowStyle != 0, depth)
	}
	if y.Anchor != "" {
		r.anchors[y] = anchor{n, r.nodes - before}
	}
	return n
}

func (r *reader) mapping(y *yaml.Node, span diag.Span, inFlow bool, depth int) *Node {
	n := &Node{Kind: Map, Span: span}
	seen := map[string]diag.Span{}
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, value := y.Content[i], y.Content[i+1]
		keySpan := r.at(key.Line, key.Column)
		if key.Kind != yaml.ScalarNode {
			r.invalid(keySpan, "a key must be plain text")
			continue
		}
		keySpan = r.extent(key, keySpan)
		if first, repeated := seen[key.Value]; repeated {
			r.invalid(keySpan, "%q is given twice (first on line %d): keep one", key.Value, first.Position().Line)
			continue
		}
		seen[key.Value] = keySpan
		switch {
		case key.Value == "<<":
			r.invalid(keySpan, "YAML's << is not supported: inherit with like or extends")
		case r.isEmpty(value) && inFlow:
			r.invalid(keySpan, "%s", flowKeyHint(key.Value))
			return &Node{Span: span}
		case r.isEmpty(value):
			empty := r.invalid(keySpan, "%q has no value: give it one, remove the line, or write null to delete what it inherits", key.Value)
			n.Entries = append(n.Entries, Entry{key.Value, keySpan, empty})
		default:
			read := r.node(value, inFlow, depth+1)
			if n.Entries = append(n.Entries, Entry{key.Value, keySpan, read}); inFlow && read.Kind == Invalid {
				return &Node{Span: span} // what follows is likely the rest of the same formula
			}
		}
	}
	return n
}

func (r *reader) isEmpty(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style == 0 &&
		!strings.HasPrefix(r.src.Text[r.at(y.Line, y.Column).Start:], "!")
}

const blockStyles = yaml.LiteralStyle | yaml.FoldedStyle

func (r *reader) scalar(y *yaml.Node, start diag.Span, inFlow bool) *Node {
	rest := r.src.Text[start.Start:]
	if strings.HasPrefix(rest, "!") || y.Style&yaml.TaggedStyle != 0 {
		return r.invalid(start, "YAML reads a leading ! as a tag and drops it: write not")
	}
	span, plain := r.extent(y, start), y.Style == 0
	switch {
	case y.Style&blockStyles != 0 && y.Value == "":
		return r.invalid(start, "%s", leadingHint(rest))
	case plain && y.Value == "":
		return r.invalid(start, "there is no value here")
	case plain && (y.Value == "~" || strings.EqualFold(y.Value, "null")):
		return &Node{Kind: Null, Span: span}
	case plain && inFlow && strings.Count(y.Value, "(") != strings.Count(y.Value, ")"):
		if strings.Count(y.Value, "(") < strings.Count(y.Value, ")") && len(r.errs) > 0 {
			return &Node{Span: span} // the other half of the same formula
		}
		return r.invalid(span, "%s", commaHint)
	}
	return &Node{Kind: Scalar, Span: span, Text: y.Value}
}

// extent returns the bytes of a scalar's text, less its anchor, quotes or block header.
func (r *reader) extent(y *yaml.Node, start diag.Span) diag.Span {
	text, at := r.src.Text, start.Start
	if y.Anchor != "" {
		at = len(text) - len(strings.TrimLeft(strings.TrimPrefix(text[at:], "&"+y.Anchor), " \t\r\n"))
	}
	switch {
	case y.Style&blockStyles != 0:
		at = max(at, r.src.Line(r.src.Span(at, at).Position().Line).End)
	case y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		at = min(at+1, len(text))
	}
	// Escapes may decode to bytes that are not in the file, so the search for the end is bounded.
	window := len(text)
	if y.Style&yaml.DoubleQuotedStyle != 0 {
		window = min(window, at+8*len(y.Value))
	}
	return r.src.Span(at, r.src.Span(at, window).Embed(y.Value).All().InFile().End)
}
