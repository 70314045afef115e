// Package yamltree reads YAML as plain maps, lists and texts that know their place in the file.
//
// A scalar is never typed: 010 and 1e3 stay as they were written, for the formula parser to read.
// What YAML would misread of natural typing, such as a leading ! or a comma inside braces, is an
// error with a hint.
package yamltree

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
)

// Kind tells what a Node is.
type Kind int

// The kinds of Node.
const (
	Invalid Kind = iota // a mistake that has been reported
	Null                // an explicit null, which deletes what would be inherited
	Scalar
	Map
	List
)

// A Node is an immutable YAML value. Its methods accept a nil Node, which is an absent one.
type Node struct {
	Kind    Kind
	Span    diag.Span
	Text    string  // of a Scalar
	Entries []Entry // of a Map, in file order, with nulls
	Items   []*Node // of a List
}

// An Entry is a key of a map and its value.
type Entry struct {
	Key   string
	Span  diag.Span // of the key
	Value *Node
}

// Is reports whether n is present and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Source returns a scalar's text as a source whose spans lead back to the file.
func (n *Node) Source() *diag.Source { return n.Span.Embed(n.Text) }

// Get returns a key's value, or nil if it is absent or null.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, entry := range n.Entries {
		if entry.Key == key && entry.Value.Kind != Null {
			return entry.Value
		}
	}
	return nil
}

// Without returns the map n less some keys.
func (n *Node) Without(keys ...string) *Node {
	if !n.Is(Map) {
		return n
	}
	entries := slices.DeleteFunc(slices.Clone(n.Entries), func(e Entry) bool { return slices.Contains(keys, e.Key) })
	return &Node{Kind: Map, Span: n.Span, Entries: entries}
}

// Wrap returns the map {key: n}.
func (n *Node) Wrap(key string) *Node {
	return &Node{Kind: Map, Span: n.Span, Entries: []Entry{{key, n.Span, n}}}
}

// Merge lays over on base: maps merge by key, and anything else replaces. For a key that both
// have, combine gives the value; if it is nil, they are merged in the same way.
func Merge(base, over *Node, combine func(key string, base, over *Node) *Node) *Node {
	if over == nil {
		return base
	}
	if !base.Is(Map) || !over.Is(Map) {
		return over
	}
	merged := &Node{Kind: Map, Span: over.Span, Entries: slices.Clone(base.Entries)}
	places := make(map[string]int, len(base.Entries))
	for i, entry := range base.Entries {
		places[entry.Key] = i
	}
	for _, entry := range over.Entries {
		i, shared := places[entry.Key]
		switch {
		case !shared:
			merged.Entries = append(merged.Entries, entry)
			continue
		case combine != nil:
			entry.Value = combine(entry.Key, base.Entries[i].Value, entry.Value)
		default:
			entry.Value = Merge(base.Entries[i].Value, entry.Value, nil)
		}
		merged.Entries[i] = entry
	}
	return merged
}

// KeyNode returns the entry's key as a scalar, for maps whose keys are values too.
func (e Entry) KeyNode() *Node { return &Node{Kind: Scalar, Span: e.Span, Text: e.Key} }
