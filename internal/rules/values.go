package rules

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// The loader's readers of single YAML values. Each takes nil for an absent value,
// reports what is wrong, and returns something harmless so that loading can go on.

func (l *loader) errorf(at diag.Span, format string, args ...any) {
	l.errs.Add(at.Errorf(format, args...))
}

// hopeless reports that there are more errors than anyone would read, so the rest need not be found.
func (l *loader) hopeless() bool { return len(l.errs) > 8*diag.MaxShown || l.inherited > MaxInherited }

func (l *loader) wrongKind(n *yamltree.Node, wanted string) {
	switch {
	case n == nil || n.Kind == yamltree.Invalid:
	case n.Kind == yamltree.Scalar && strings.Contains(n.Text, ":") && !strings.Contains(n.Text, ": "):
		l.errorf(n.Span, "expected %s; YAML needs a space after each colon", wanted)
	default:
		l.errorf(n.Span, "expected %s", wanted)
	}
}

func (l *loader) isMap(n *yamltree.Node, what string) bool {
	if !n.Is(yamltree.Map) {
		l.wrongKind(n, what+" as name: value lines")
	}
	return n.Is(yamltree.Map)
}

// entries returns a map's entries, less those that null has deleted.
func (l *loader) entries(n *yamltree.Node, what string) []yamltree.Entry {
	if l.hopeless() || !l.isMap(n, what) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Entries), func(e yamltree.Entry) bool { return e.Value.Kind == yamltree.Null })
}

// checkKeys reports whether n is a map, and each key of it that is not allowed.
func (l *loader) checkKeys(n *yamltree.Node, what string, allowed keys) bool {
	if !l.isMap(n, what) {
		return false
	}
	for _, entry := range n.Entries {
		if !allowed.has(entry.Key) && !l.hopeless() {
			l.errorf(entry.Span, "%s has no key %q%s", what, entry.Key, diag.Choices(entry.Key, allowed.names()))
		}
	}
	return true
}

// items returns a list's items. A single value is a list of one.
func (l *loader) items(n *yamltree.Node) []*yamltree.Node {
	switch {
	case n == nil || l.hopeless():
		return nil
	case n.Kind == yamltree.List:
		return n.Items
	}
	return []*yamltree.Node{n}
}

// word returns a scalar's text and place. In a definition made from a table, row.x is that cell's text.
func (l *loader) word(n *yamltree.Node) (string, diag.Span) {
	if !n.Is(yamltree.Scalar) {
		l.wrongKind(n, "a single word or line of text")
		return "", diag.Span{}
	}
	if column, ok := strings.CutPrefix(n.Text, "row."); ok && l.row != nil {
		return l.cellText(column, n.Span)
	}
	return strings.TrimSpace(n.Text), n.Span
}

func (l *loader) text(n *yamltree.Node) string {
	text, _ := l.word(n)
	return text
}

// choice returns one of choices, the first if n is absent.
func (l *loader) choice(n *yamltree.Node, choices ...string) string {
	text, at := l.word(n)
	if lower := strings.ToLower(text); slices.Contains(choices, lower) {
		return lower
	} else if text != "" {
		l.errorf(at, "%q is not a choice here%s", text, diag.Choices(text, choices))
	}
	return choices[0]
}

func (l *loader) flag(n *yamltree.Node) bool {
	text, at := l.word(n)
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0", "":
	default:
		l.errorf(at, "expected true or false")
	}
	return false
}

// number reads a value that is the same whatever the params: 12, 30%, 1/3.
func (l *loader) number(n *yamltree.Node) (value float64, ok bool) {
	if !n.Is(yamltree.Scalar) {
		l.wrongKind(n, "a number")
		return 0, false
	}
	if whole, ok := plainNumber(n.Text); ok {
		return whole, true
	}
	value, err := ParseNumber(n.Source())
	l.errs.Add(err)
	return value, err == nil
}

func (l *loader) whole(n *yamltree.Node, fallback, low, high int) int {
	value, ok := l.number(n)
	if !ok {
		return fallback
	}
	if value != math.Trunc(value) || value < float64(low) || value > float64(high) {
		l.errorf(n.Span, "expected a whole number from %d to %d", low, high)
		return fallback
	}
	return int(value)
}

// plainNumber reads text that is only digits, as most numbers in a table are, without the cost of a formula.
func plainNumber(text string) (float64, bool) {
	if text == "" || text[0] < '0' || text[0] > '9' {
		return 0, false
	}
	whole, err := strconv.ParseUint(text, 10, 32)
	return float64(whole), err == nil
}

var dashedRange = regexp.MustCompile(`^\s*(\d+) ?- ?(\d+)\s*$`)

// parseValue parses a formula, unless it is all a range such as 2-5, which nobody means as -3.
func parseValue(src *diag.Source) (*formula.Expr, error) {
	if ends := dashedRange.FindStringSubmatch(src.Text); ends != nil {
		low, _ := plainNumber(ends[1])
		if high, _ := plainNumber(ends[2]); low < high {
			return nil, src.All().Errorf("%s-%s looks like a range but would be read as a subtraction: for a random whole number write randint(%[1]s, %[2]s)", ends[1], ends[2])
		}
	}
	return formula.Parse(src)
}

// ParseNumber reads a formula that has no names or chance in it, such as 30% or 1/3.
func ParseNumber(src *diag.Source) (float64, error) {
	e, err := parseValue(src)
	if err != nil {
		return 0, err
	}
	e.Walk(func(part *formula.Expr) {
		if part.IsRef() {
			err = part.Span.Errorf("expected a number such as 12, 0.5, 30%% or true, not a name")
		}
	})
	if err != nil {
		return 0, err
	}
	return constant(&formula.Globals{}, e)
}

// constant returns the value of a formula that sees only globals and must not roll.
func constant(g *formula.Globals, e *formula.Expr) (float64, error) {
	b := formula.Builder{Globals: g}
	n, err := b.Build(e, nil)
	if err != nil {
		return 0, err
	}
	value, ok := n.Constant()
	if !ok && n.Err() == nil {
		return 0, e.Span.Errorf("this must be one number, so it cannot be rolled")
	}
	return value, n.Err()
}

// parse returns a scalar's formula, unchecked. Inherited scalars are parsed once.
func (l *loader) parse(n *yamltree.Node) *formula.Expr {
	if !n.Is(yamltree.Scalar) {
		if n.Is(yamltree.List) {
			l.errorf(n.Span, "expected a formula, but YAML reads a leading \"- \" or [ as a list: write a minus sign without a space, as in -target.hp")
		} else {
			l.wrongKind(n, "a formula")
		}
		return nil
	}
	e, known := l.parsed[n]
	if !known {
		var err error
		e, err = parseValue(n.Source())
		l.errs.Add(err)
		l.parsed[n] = e
	}
	return e
}

// formula reads a formula, and has its names checked once they are all known.
func (l *loader) formula(n *yamltree.Node, c context) *formula.Expr {
	return l.admit(l.parse(n), c)
}

// condition reads a formula that holds or does not.
func (l *loader) condition(n *yamltree.Node, c context) *formula.Expr {
	e := l.formula(n, c)
	if e != nil {
		l.later = append(l.later, func() {
			l.errs.Add(l.Globals.CheckCondition(e, formula.Vocabulary{Bare: c.bare}))
			if e.IsRef() && len(e.Path) == 2 && slices.Contains(creatureRoots, e.Path[0]) && l.isChance(e.Path[1]) {
				l.errorf(e.Span, "%[1]s can be between 0 and 1, which as a condition always holds: to roll for it, write chance(%[1]s), or else %[1]s > 0", e)
			}
		})
	}
	return e
}

// isChance reports whether some creature gives a stat a plain value between 0 and 1.
func (l *loader) isChance(stat string) bool {
	if l.chances == nil {
		l.chances = formula.Names{}
		for _, t := range l.Creatures.items {
			for _, s := range t.Stats {
				if l.Globals.CheckCondition(s.Formula, formula.Vocabulary{}) != nil {
					l.chances[s.Name] = true
				}
			}
		}
	}
	return l.chances[stat]
}

func (l *loader) admit(e *formula.Expr, c context) *formula.Expr {
	if e == nil || l.hopeless() {
		return nil
	}
	if l.row != nil {
		e = e.Replace(l.cellFormula)
	}
	e = l.WithPlainNames(e)
	l.Formulas = append(l.Formulas, e)
	l.later = append(l.later, func() { l.errs.Add(l.Globals.Check(e, l.vocabulary(c))) })
	return e
}

// formulas reads a map of names to formulas.
func (l *loader) formulas(n *yamltree.Node, what string, c context) []Named {
	var list []Named
	for _, entry := range l.entries(n, what) {
		list = append(list, Named{entry.Key, entry.Span, l.formula(entry.Value, c)})
	}
	return list
}

// checkName reports a name that no formula could mention, or that a kind's value already has.
func (l *loader) checkName(what, name string, at diag.Span) {
	if !formula.IsName(name) {
		l.errorf(at, "%q cannot name a %s: use letters, digits and _, start with a letter, and avoid dice such as d6 and the words and, or, not, true, false", name, what)
	} else if _, taken := l.Kinds.exact[name]; taken {
		l.errorf(at, "%q is both a %s and a value under kinds: rename one", name, what)
	}
}

// find looks up the name that n holds. An empty cell of a table names nothing.
func find[T comparable](l *loader, catalog *Catalog[T], what string, n *yamltree.Node) (item T) {
	if name, at := l.word(n); name != "" {
		return findName(l, catalog, what, name, at)
	}
	return item
}

func findName[T comparable](l *loader, catalog *Catalog[T], what, name string, at diag.Span) T {
	item, err := catalog.Find(what, name, at)
	if err != nil && l.abstract[what][name] {
		err = at.Errorf("%s %q is abstract or stands for a table's rows, so only like can name it", what, name)
	}
	l.errs.Add(err)
	return item
}
