package bestiary

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/table"
)

const (
	maxJSONDepth = 32
	maxKeyLength = 256 // of the keys on the way to a value, joined
)

// A node is a JSON value with its place.
type node struct {
	key      string // in its object; in an array, its position from 1
	keySpan  diag.Span
	cell     table.Cell
	opener   json.Delim // 0 for a scalar
	children []*node
}

type jsonReader struct {
	*json.Decoder
	source *diag.Source
	values int
}

// readJSON makes a table of the creatures in a JSON text, or in several one after another.
func readJSON(source *diag.Source, want []string) (*table.Table, error) {
	r := &jsonReader{Decoder: json.NewDecoder(strings.NewReader(source.Text)), source: source}
	r.UseNumber()
	root := &node{opener: '['}
	for strings.TrimLeft(source.Text[r.InputOffset():], " \t\r\n") != "" {
		value, err := r.value(0)
		if err != nil {
			return nil, err
		}
		root.children = append(root.children, value)
	}
	list := creatureList(root)
	if list == nil {
		return nil, source.Span(0, 0).Errorf(`no creatures here; write a list of objects, such as [{"name": "orc", "level": 2}]`)
	}
	grid, err := gridOf(list)
	if err != nil {
		return nil, err
	}
	return table.FromGrid(source.Span(0, 0), grid, want)
}

func (r *jsonReader) token() (json.Token, diag.Span, error) {
	text := r.source.Text
	start := len(text) - len(strings.TrimLeft(text[r.InputOffset():], " \t\r\n,:"))
	token, err := r.Token()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, diag.Span{}, r.source.Span(start, start).Errorf("the JSON ends too soon; the file may have been cut off")
	} else if err != nil {
		return nil, diag.Span{}, r.source.Span(start, start).Errorf("this is not JSON: %v", err)
	}
	return token, r.source.Span(start, int(r.InputOffset())), nil
}

func (r *jsonReader) value(depth int) (*node, error) {
	token, span, err := r.token()
	if err != nil {
		return nil, err
	}
	if r.values++; depth > maxJSONDepth || r.values > table.MaxCells/2 {
		return nil, span.Errorf("this JSON is past the limit of %d levels or %d values", maxJSONDepth, table.MaxCells/2)
	}
	n := &node{cell: table.Cell{Span: span}}
	switch token := token.(type) {
	case string:
		n.cell.Text = table.Trim(token)
	case json.Number:
		n.cell.Text, n.cell.Typed = token.String(), true
	case bool:
		n.cell.Text = strconv.FormatBool(token)
	case json.Delim:
		n.opener = token
		return n, r.children(n, depth)
	}
	return n, nil
}

func (r *jsonReader) children(n *node, depth int) error {
	for r.More() {
		key, keySpan := strconv.Itoa(len(n.children)+1), n.cell.Span
		if n.opener == '{' {
			token, span, err := r.token()
			if err != nil {
				return err
			}
			key, _ = token.(string)
			keySpan = span
		}
		child, err := r.value(depth + 1)
		if err != nil {
			return err
		}
		child.key, child.keySpan = key, keySpan
		n.children = append(n.children, child)
	}
	_, _, err := r.token()
	return err
}

// creatureList returns the array or object whose members are the creatures: the
// outermost one that holds objects with values of their own, and the longest of several.
func creatureList(n *node) *node {
	isScalar := func(n *node) bool { return n.opener == 0 }
	isCreature := func(n *node) bool { return n.opener == '{' && slices.ContainsFunc(n.children, isScalar) }
	isList := len(n.children) > 0 && !slices.ContainsFunc(n.children, func(n *node) bool { return n.opener != '{' }) &&
		slices.ContainsFunc(n.children, isCreature)
	isRoot := n.cell.Span.Source == nil
	if isList && (!isRoot || len(n.children) > 1) {
		return n
	}
	if isList && slices.ContainsFunc(n.children[0].children, func(n *node) bool { return isScalar(n) && table.ColumnName(n.key) == "level" }) {
		return n // one creature, not a wrapper with a version or a title
	}
	var longest *node
	for _, child := range n.children {
		if list := creatureList(child); list != nil && (longest == nil || len(list.children) > len(longest.children)) {
			longest = list
		}
	}
	if longest == nil && isList {
		return n
	}
	return longest
}

// words returns an array of words as a cell would list them, or "".
func (n *node) words() string {
	var words []string
	for _, child := range n.children {
		if first, _ := utf8.DecodeRuneInString(child.cell.Text); n.opener != '[' || child.opener != 0 || !unicode.IsLetter(first) {
			return ""
		}
		words = append(words, child.cell.Text)
	}
	return strings.Join(words, "; ")
}

// gridOf gives each value a column, named by its path: attacks_1_damage. An array of words has one of its own too.
func gridOf(list *node) ([]table.Row, error) {
	grid := []table.Row{{Span: list.children[0].cell.Span}}
	columns, cells := map[string]int{}, 0
	var place func(row *table.Row, path string, n *node) error
	place = func(row *table.Row, path string, n *node) error {
		if cells > table.MaxCells || len(path) > maxKeyLength {
			return n.keySpan.Errorf("this JSON is past the limit of %d cells as a table, or of %d bytes in a key", table.MaxCells, maxKeyLength)
		}
		for _, child := range n.children {
			if err := place(row, path+" "+child.key, child); err != nil {
				return err
			}
		}
		name := table.ColumnName(path)
		if n.cell.Text = cmp.Or(n.cell.Text, n.words()); n.opener != 0 && n.cell.Text == "" || name == "" {
			return nil
		}
		column, known := columns[name]
		if !known {
			column, columns[name] = len(columns), len(columns)
			grid[0].Cells = append(grid[0].Cells, table.Cell{Text: name, Span: n.keySpan})
		}
		for ; len(row.Cells) <= column; cells++ {
			row.Cells = append(row.Cells, table.Cell{})
		}
		if row.Cells[column].Span.Source != nil {
			return n.keySpan.Errorf("this creature has two values named %s", name)
		}
		row.Cells[column] = n.cell
		return nil
	}
	for _, creature := range list.children {
		row := table.Row{Span: creature.cell.Span}
		if list.opener == '{' && !slices.ContainsFunc(creature.children, func(n *node) bool { return table.ColumnName(n.key) == "id" }) {
			creature.children = append([]*node{{key: "id", keySpan: creature.keySpan, cell: table.Cell{Text: creature.key, Span: creature.keySpan}}}, creature.children...)
		}
		if err := place(&row, "", creature); err != nil {
			return nil, err
		}
		grid = append(grid, row)
	}
	return grid, nil
}
