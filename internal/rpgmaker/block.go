package rpgmaker

import (
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A block is a map of the ruleset that is being written. Its text is placed at the entry that it comes from.
type block struct {
	*yamltree.Node
	of *entry
}

func newBlock(of *entry) block {
	return block{&yamltree.Node{Kind: yamltree.Map, Span: of.start()}, of}
}

func (b block) another() block { return block{&yamltree.Node{Kind: yamltree.Map, Span: b.Span}, b.of} }

func (b block) scalar(text string) *yamltree.Node {
	return &yamltree.Node{Kind: yamltree.Scalar, Span: b.Span, Text: text}
}

// put adds a key that the block does not have yet. An empty map or list is left out.
func (b block) put(key string, value *yamltree.Node) block {
	if value != nil && (value.Kind == yamltree.Scalar || value.Kind == yamltree.Null || len(value.Entries)+len(value.Items) > 0) {
		b.Entries = append(b.Entries, yamltree.Entry{Key: key, Span: startOf(value.Span), Value: value})
	}
	return b
}

func startOf(s diag.Span) diag.Span {
	s.End = s.Start
	return s
}

func (b block) set(key, text string) block { return b.put(key, b.scalar(text)) }

// unless sets a key, unless the text is what it would be anyway.
func (b block) unless(usual, key, text string) block {
	if text != usual {
		b.set(key, text)
	}
	return b
}

// number sets a key to one of the entry's own numbers, which keeps its place.
func (b block) number(key string, n number) block {
	if at := b.of.file.place(n.text); at.End > at.Start {
		return b.put(key, &yamltree.Node{Kind: yamltree.Scalar, Span: at, Text: at.Text()})
	}
	return b.set(key, n.String())
}

func (b block) delete(keys ...string) {
	for _, key := range keys {
		b.put(key, &yamltree.Node{Kind: yamltree.Null, Span: b.Span})
	}
}

func (b block) deleteUnlessSet(keys ...string) {
	for _, key := range keys {
		if b.Get(key) == nil {
			b.delete(key)
		}
	}
}

// in returns the map under a key, which it makes if need be.
func (b block) in(key string) block {
	if n := b.Get(key); n != nil {
		return block{n, b.of}
	}
	inner := b.another()
	b.Entries = append(b.Entries, yamltree.Entry{Key: key, Span: b.Span, Value: inner.Node})
	return inner
}

// push adds to the list under a key.
func (b block) push(key string, items ...*yamltree.Node) block {
	if n := b.Get(key); n != nil {
		n.Items = append(n.Items, items...)
		return b
	}
	return b.put(key, &yamltree.Node{Kind: yamltree.List, Span: b.Span, Items: append([]*yamltree.Node(nil), items...)})
}

// words adds plain words to the list under a key.
func (b block) words(key string, words ...string) block {
	for _, word := range words {
		b.push(key, b.scalar(word))
	}
	return b
}

// leaveOut notes something of the game that fights lack, wherever a condition on params holds.
func (b block) leaveOut(what, when string) {
	// Braces would be read as a table's cell.
	what = strings.NewReplacer("{row.", "(row.", "{record.", "(record.").Replace(diag.Printable(what))
	if gaps := b.in("left_out"); gaps.Get(what) == nil {
		gaps.set(what, when)
	}
}
