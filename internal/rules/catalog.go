package rules

import (
	"cmp"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// A Catalog is an ordered list of named things. Names match regardless of case, spaces and
// punctuation, unless that would confuse two of them. The zero Catalog is empty.
type Catalog[T comparable] struct {
	items []T
	names []string
	exact map[string]int
	loose map[string]int
	ready func(index int) // if set, it finishes an item that is about to be handed out
}

const ambiguous = -1

// LooseName is what is left of a name without case, spaces and punctuation.
func LooseName(name string) string { return diag.LooseName(name) }

// All returns the items in the order that the ruleset defines them.
func (c *Catalog[T]) All() []T {
	for i := 0; c.ready != nil && i < len(c.items); i++ {
		c.ready(i)
	}
	return c.items
}

// Names returns the items' keys, in the same order.
func (c *Catalog[T]) Names() []string { return c.names }

// Get returns the item of that name or alias.
func (c *Catalog[T]) Get(name string) (item T, ok bool) {
	index, ok := c.index(name)
	if !ok {
		return item, false
	}
	if c.ready != nil {
		c.ready(index)
	}
	return c.items[index], true
}

func (c *Catalog[T]) index(name string) (index int, ok bool) {
	if index, ok = c.exact[name]; !ok {
		index, ok = c.loose[LooseName(name)]
	}
	return index, ok && index != ambiguous
}

// Find is Get with an error that lists the choices. what is the word for an item, such as "trait".
func (c *Catalog[T]) Find(what, name string, at diag.Span) (T, error) {
	item, ok := c.Get(name)
	if !ok {
		return item, cmp.Or(sharedName(name, at, c.namesakes(name)), error(at.Errorf("no %s %q%s", what, name, diag.Choices(name, c.names))))
	}
	return item, nil
}

// namesakes returns the keys of those that results call by a name and their key, as in "Bat (enemy3)".
func (c *Catalog[T]) namesakes(name string) (keys []string) {
	for i, key := range c.names {
		if index, ok := c.loose[LooseName(name+key)]; ok && index == i && LooseName(name) != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// sharedName returns the error for a name that several have, or nil if nobody has it.
func sharedName(name string, at diag.Span, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	return at.Errorf("the name %q is ambiguous: write %s", name, strings.Join(keys, " or "))
}

func (c *Catalog[T]) add(name string, item T, aliases ...string) {
	if c.exact == nil {
		c.exact, c.loose = map[string]int{}, map[string]int{}
	}
	index := len(c.items)
	c.items, c.names = append(c.items, item), append(c.names, name)
	c.exact[name] = index
	for _, spelling := range append([]string{name}, aliases...) {
		key := LooseName(spelling)
		if other, taken := c.loose[key]; taken && other != index || key == "" {
			c.loose[key] = ambiguous
		} else {
			c.loose[key] = index
		}
	}
}

// alsoCall gives the latest item the name that results call it by, and reports whether that is still free.
func (c *Catalog[T]) alsoCall(name string) bool {
	index, taken := c.exact[name]
	if !taken {
		index = len(c.items) - 1
		c.exact[name] = index
	}
	return index == len(c.items)-1
}
