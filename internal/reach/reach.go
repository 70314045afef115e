// Package reach finds what depends on what in a ruleset, without playing a fight.
//
// It errs only one way: a part that it does not name cannot matter, so its silence is a proof.
// It knows no key of the format. walk.go reads the loaded definitions by reflection, after
// extends, like and each, so a new key is followed as soon as package rules stores it.
package reach

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/steelyard/steelyard/internal/rules"
)

// A Part is one named thing in a ruleset.
type Part struct {
	Kind string // one of those below, or another section of the ruleset in the singular
	Name string // for a column, table.column
}

// The kinds of part that callers tell apart.
const (
	Param    = "param"
	Column   = "column"
	Function = "function"
	Creature = "creature"
	Trait    = "trait"
	Group    = "group"
	Run      = "run"
	Rest     = "rest"
	Goal     = "goal"
	Reward   = "reward"
	Bestiary = "bestiary" // how records become creatures; it has no name

	kindValue = "kind"
	settings  = "settings" // what holds for every fight, such as max_rounds
)

// A Set is some parts.
type Set map[Part]bool

// A Graph is the parts of one ruleset, and what each mentions. It holds whatever the params are.
type Graph struct {
	rules     *rules.Ruleset
	parts     []Part // the definitions in the ruleset's order, and then the rest
	nodes     map[Part]node
	users     map[Part][]Part
	written   map[string]bool
	addresses map[address]Part // of the definitions
	named     sync.Map         // the definitions that each text may name
	finders   []func(name string) (Part, bool)
}

// A node is what is known of one part by itself.
type node struct {
	digest uint64          // of its meaning, without its docs and places
	uses   Set             // what it mentions
	reads  map[string]bool // every name in its formulas
	writes map[string]bool // the stats and resources that it changes
}

type memoKey struct{}

// Of returns a ruleset's graph, which is made once.
func Of(r *rules.Ruleset) *Graph {
	once, _ := r.Memo.LoadOrStore(memoKey{}, sync.OnceValue(func() *Graph { return newGraph(r) }))
	return once.(func() *Graph)()
}

// Parts lists those of one kind, in the ruleset's order.
func (g *Graph) Parts(kind string) []Part {
	return slices.DeleteFunc(slices.Clone(g.parts), func(p Part) bool { return p.Kind != kind })
}

// Has reports whether the ruleset has a part.
func (g *Graph) Has(p Part) bool {
	_, ok := g.nodes[p]
	return ok
}

// Mentions returns the parts that a value of package rules, such as a fight, names by itself.
func (g *Graph) Mentions(value any) Set { return g.read(reflect.ValueOf(value)).uses }

// DrawnOn returns every part that a value of package rules can depend on.
func (g *Graph) DrawnOn(value any) Set {
	return spread(g.Mentions(value), func(p Part) []Part { return slices.Collect(maps.Keys(g.nodes[p].uses)) })
}

// Reads reports whether a formula that a value draws on mentions a stat. The turn function reads some stats by itself.
func (g *Graph) Reads(value any, stat string) bool {
	stat = rules.BaseName(stat)
	for p := range g.DrawnOn(value) {
		if g.nodes[p].reads[stat] {
			return true
		}
	}
	return g.read(reflect.ValueOf(value)).reads[stat]
}

// Writes reports whether anything in the ruleset but a trait's own changes can alter a stat or a resource in a fight, other than by paying with it.
func (g *Graph) Writes(stat string) bool { return g.written[rules.BaseName(stat)] }

// IsForm reports whether anything in the ruleset makes a creature become the one with this name.
func (g *Graph) IsForm(name string) bool { return g.written[formKey(name)] }

// Changed returns the parts that differ between two rulesets under their current params, and all that can depend on those.
func Changed(before, after *rules.Ruleset) Set {
	old, now := Of(before), Of(after)
	changed := Set{}
	for _, p := range slices.Concat(old.parts, now.parts) {
		if old.Has(p) != now.Has(p) || old.nodes[p].digest != now.nodes[p].digest ||
			p.Kind == Param && before.Globals.Params[p.Name] != after.Globals.Params[p.Name] {
			changed[p] = true
		}
	}
	return spread(changed, func(p Part) []Part { return slices.Concat(old.users[p], now.users[p]) })
}

// Meets reports whether two sets share a part.
func (s Set) Meets(other Set) bool {
	for p := range other {
		if s[p] {
			return true
		}
	}
	return false
}

// spread adds to s all that can be reached from it.
func spread(s Set, next func(Part) []Part) Set {
	for queue := slices.Collect(maps.Keys(s)); len(queue) > 0; queue = queue[1:] {
		for _, p := range next(queue[0]) {
			if !s[p] {
				s[p], queue = true, append(queue, p)
			}
		}
	}
	return s
}

// apart are the fields of a ruleset that are no rules, or that newGraph reads in a way of their own.
var apart = []string{"Name", "Doc", "LeftOut", "Files", "Tree", "Memo", "Formulas", "Globals", "Kinds", "Modes", "Rewards", "Bestiary", "Project"}

func newGraph(r *rules.Ruleset) *Graph {
	g := &Graph{rules: r, nodes: map[Part]node{}, users: map[Part][]Part{}, written: map[string]bool{}, addresses: map[address]Part{}}
	definitions, others := g.findDefinitions()
	for i, p := range g.parts {
		switch item := definitions[i].Interface().(type) {
		case *rules.Param:
			g.nodes[p] = node{}
		case *rules.Table:
			g.nodes[p] = g.addColumns(item)
		default:
			g.nodes[p] = g.read(definitions[i].Elem())
		}
	}
	g.add(Part{Kind: settings}, g.read(others...))
	g.add(Part{Kind: Bestiary}, g.read(reflect.ValueOf(r.Bestiary)))
	for _, reward := range r.Rewards {
		g.add(Part{Reward, reward.Name}, g.read(reflect.ValueOf(reward)))
	}
	for name, f := range r.Globals.Functions {
		g.add(Part{Function, name}, g.read(reflect.ValueOf(f.Args), reflect.ValueOf(f.Body)))
	}
	for i, name := range r.Globals.Symbols.Names() {
		g.add(Part{kindValue, name}, node{digest: uint64(i)})
	}
	for _, p := range g.parts {
		if p.Kind == Creature || p.Kind == Bestiary {
			g.nodes[p].uses[Part{Kind: settings}] = true
		}
		maps.Copy(g.written, g.nodes[p].writes)
		for used := range g.nodes[p].uses {
			g.users[used] = append(g.users[used], p)
		}
	}
	return g
}

func (g *Graph) add(p Part, n node) { g.parts, g.nodes[p] = append(g.parts, p), n }

// findDefinitions makes a part of each item of each catalog. It returns them, and the ruleset's other fields.
func (g *Graph) findDefinitions() (definitions, others []reflect.Value) {
	for field, value := range reflect.ValueOf(g.rules).Elem().Fields() {
		if !field.IsExported() || slices.Contains(apart, field.Name) {
			continue
		}
		catalog, ok := value.Addr().Interface().(interface{ Names() []string })
		if !ok {
			others = append(others, value)
			continue
		}
		items, get := value.Addr().MethodByName("All").Call(nil)[0], value.Addr().MethodByName("Get")
		kind := singular(field.Name)
		for i, name := range catalog.Names() {
			p := Part{kind, name}
			g.parts, definitions = append(g.parts, p), append(definitions, items.Index(i))
			g.addresses[addressOf(items.Index(i))] = p
		}
		if !slices.Contains([]string{Param, "table", Goal}, kind) { // only formulas name the first two, and nothing a goal
			g.finders = append(g.finders, func(name string) (Part, bool) {
				p, ok := g.addresses[addressOf(get.Call([]reflect.Value{reflect.ValueOf(name)})[0])]
				return p, ok
			})
		}
	}
	return definitions, others
}

func singular(section string) string {
	if section == "Statuses" {
		return "status"
	}
	return strings.TrimSuffix(strings.ToLower(section), "s")
}

// addColumns makes a part of each column, so that a changed cell reaches only those who read its column. It returns the table's node.
func (g *Graph) addColumns(t *rules.Table) node {
	whole := node{uses: Set{}}
	lookup := g.rules.Globals.Tables[t.Name]
	shared := digestOf(lookup.Between, lookup.Beyond, strings.Join(t.Keys, ","))
	if empty := g.rules.Tree.Get("tables").Get(t.Name).Get("empty"); empty != nil {
		shared = mix(shared, digestOf(empty.Text))
	}
	for _, key := range t.Keys {
		shared = mix(shared, columnDigest(t, t.Data.Index(key)))
	}
	for i, name := range t.Data.Names() {
		p := Part{Column, t.Name + "." + name}
		whole.uses[p] = true
		g.add(p, node{digest: mix(shared, columnDigest(t, i))})
	}
	return whole
}

func columnDigest(t *rules.Table, column int) (digest uint64) {
	for _, row := range t.Data.Rows {
		text, _ := t.Data.Formula(row.Cells[column]) // a cell that is no formula counts by its text alone
		digest = mix(digest, digestOf(text, row.Cells[column].Text))
	}
	return digest
}
