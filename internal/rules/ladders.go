package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// The names that a ladder's formulas see, besides level.
const (
	Modifier = "modifier"
	Class    = "class"
)

// A Ladder swaps an ability, at each use, for one of its class that suits the user's level.
type Ladder struct {
	Definition
	When    *formula.Expr // nil: always; it sees only params
	Tier    *formula.Expr
	Class   *formula.Expr // nil: the ability's own
	Classes Catalog[*LadderClass]
	Rungs   map[*Action]Rung // the abilities that are swapped
}

// A LadderClass is a family of abilities, in pools by tier.
type LadderClass struct {
	Name    string
	Value   float64 // what its name means in a formula
	LowTier int
	Pools   [][]*Action // from LowTier up, none empty
}

// A Rung is where an ability stands on its ladder.
type Rung struct {
	Class    *LadderClass
	Modifier float64
}

// LadderOf returns the first of ladders that swaps an action under the current params, or nil.
func (r *Ruleset) LadderOf(action *Action, ladders []*Ladder) (*Ladder, error) {
	for _, ladder := range ladders {
		if _, ok := ladder.Rungs[action]; !ok {
			continue
		}
		if ladder.When == nil {
			return ladder, nil
		}
		if on, err := constant(r.Globals, ladder.When); err != nil || on != 0 {
			return ladder, err
		}
	}
	return nil, nil
}

// Program returns the roll for one use of an ability. Its outputs are the class and the tier.
func (d *Ladder) Program(b *formula.Builder, rung Rung, level, modifier *formula.Node) (*formula.Program, error) {
	var steps []formula.Step
	if !modifier.Settled() {
		steps = []formula.Step{{Name: Modifier, Slot: b.NewVar(), Node: modifier}}
		modifier = formula.Var(steps[0].Slot)
	}
	names := map[string]*formula.Node{Level: level, Modifier: modifier, Class: formula.Const(rung.Class.Value)}
	scope := func(ref *formula.Expr, _ []*formula.Node) (*formula.Node, error) { return names[ref.Name()], nil }
	class := names[Class]
	tier, err := b.Build(d.Tier, scope)
	if err == nil && d.Class != nil {
		class, err = b.Build(d.Class, scope)
	}
	if err != nil {
		return nil, err
	}
	p := formula.NewProgram(steps, class, tier)
	p.Labels = []string{Class, "tier"}
	return p, nil
}

// Pool returns the abilities for the outputs of a [Ladder.Program]. The tier is rounded down.
func (d *Ladder) Pool(class, tier float64) (*LadderClass, []*Action, error) {
	for _, c := range d.Classes.All() {
		if c.Value != class {
			continue
		}
		if index := formula.Floor(tier) - float64(c.LowTier); index >= 0 && index < float64(len(c.Pools)) {
			return c, c.Pools[int(index)], nil
		}
		return nil, nil, d.Tier.Span.Errorf("this gave tier %s, and class %s has pools for tiers %d to %d: clamp it, or add the pool",
			formula.Format(tier), c.Name, c.LowTier, c.LowTier+len(c.Pools)-1)
	}
	return nil, nil, d.Class.Span.Errorf("this gave something that is not a class of ladder %s%s", d.Name, diag.Choices("", d.Classes.Names()))
}

// A Swap is one way that a use of an ability can turn out.
type Swap struct {
	Class  *LadderClass
	Tier   int
	Action *Action
	P      float64
}

// Odds lists the swaps of a [Ladder.Program] that has no inputs. vars is its builder's count of variables.
func (d *Ladder) Odds(p *formula.Program, vars int) ([]Swap, error) {
	joint, err := p.Enumerate(make([]float64, vars), formula.FullWork)
	if err != nil {
		return nil, formula.Placed(err, d.Tier.Span)
	}
	var swaps []Swap
	for outcome, chance := range joint.P {
		row := joint.Row(outcome)
		class, pool, err := d.Pool(row[0], row[1])
		if err != nil {
			return nil, err
		}
		for _, action := range pool {
			swaps = append(swaps, Swap{class, int(formula.Floor(row[1])), action, chance / float64(len(pool))})
		}
	}
	return swaps, nil
}

// At lists the swaps of an ability for a user of one level.
func (d *Ladder) At(g *formula.Globals, rung Rung, level float64) ([]Swap, error) {
	b := &formula.Builder{Globals: g}
	program, err := d.Program(b, rung, formula.Const(level), formula.Const(rung.Modifier))
	if err != nil {
		return nil, err
	}
	return d.Odds(program, b.Vars())
}

func (l *loader) readLadders(section *yamltree.Node) {
	for _, entry := range l.entries(section, "ladders") {
		n, c := entry.Value, context{
			bare: []formula.Names{{Level: true, Modifier: true, Class: true}},
			why:  "a ladder sees the user's level, and the ability's modifier and class",
		}
		d := &Ladder{
			Definition: l.definition(entry, "ladder", ladderKeys), Rungs: map[*Action]Rung{},
			When: l.formula(n.Get("when"), context{}), Tier: l.formula(n.Get("tier"), c), Class: l.formula(n.Get("class"), c),
		}
		l.Ladders.add(d.Name, d)
		if n.Get("tier") == nil || n.Get("pools") == nil {
			l.errorf(d.Span, "ladder %s needs pools, and a tier formula that chooses among them", d.Name)
			continue
		}
		l.readPools(d, n.Get("pools"))
		l.readRungs(d, n.Get("abilities"))
	}
}

// eachRow calls visit with the cells of each row of the table that n names, which must have the columns.
func (l *loader) eachRow(n *yamltree.Node, columns []string, visit func(cell func(column string) *yamltree.Node)) {
	t := find(l, &l.Tables, "table", n)
	if t == nil || t.Data == nil {
		return
	}
	for _, column := range columns {
		if t.Data.Index(column) < 0 {
			l.errorf(n.Span, "table %s needs a column called %s to be used here", t.Name, column)
			return
		}
	}
	for _, row := range t.Data.Rows {
		visit(func(column string) *yamltree.Node {
			index := t.Data.Index(column)
			if index < 0 || row.Cells[index].Text == "" && !slices.Contains(columns, column) {
				return nil
			}
			cell := &yamltree.Node{Kind: yamltree.Scalar, Span: row.Cells[index].Span, Text: row.Cells[index].Text}
			if cell.Text == "" {
				l.errorf(cell.Span, "this row has no %s: fill it in", column)
				cell.Kind = yamltree.Invalid
			} else if column == "tier" || column == Modifier {
				var err error
				cell.Text, err = t.Data.Formula(row.Cells[index])
				l.errs.Add(err)
			}
			return cell
		})
	}
}

func (l *loader) readPools(d *Ladder, n *yamltree.Node) {
	const maxTier = 1000
	pools, places := map[*LadderClass]map[int][]*Action{}, map[*LadderClass]diag.Span{}
	add := func(class, tier *yamltree.Node, abilities []*yamltree.Node) {
		name, at := l.word(class)
		if name == "" {
			return
		}
		c, known := d.Classes.Get(name)
		if !known {
			if declared, ok := l.Kinds.Get(name); ok {
				name = declared
			}
			c = &LadderClass{Name: name, Value: l.Globals.Symbols.Add(name)}
			d.Classes.add(name, c)
			pools[c], places[c] = map[int][]*Action{}, at
		}
		if tier.Is(yamltree.Scalar) && strings.Contains(tier.Text, "..") {
			l.errorf(tier.Span, "a pool is for one tier: list each tier by itself")
			tier = &yamltree.Node{Span: tier.Span}
		}
		number := l.whole(tier, 0, -maxTier, maxTier)
		if len(abilities) == 0 {
			l.errorf(tier.Span, "this pool is empty: list at least one ability%s", diag.Choices("", l.Actions.Names()))
		}
		pools[c][number] = slices.Grow(pools[c][number], 1)
		for _, ability := range abilities {
			pools[c][number] = append(pools[c][number], find(l, &l.Actions, "action", ability))
		}
	}
	if n.Is(yamltree.Map) {
		for _, class := range l.entries(n, "classes") {
			tiers := l.entries(class.Value, "tiers and their abilities")
			if len(tiers) == 0 {
				l.errorf(class.Span, "class %s has no pools: list its abilities by tier", class.Key)
			}
			for _, tier := range tiers {
				add(class.KeyNode(), tier.KeyNode(), l.items(tier.Value))
			}
		}
	} else {
		l.eachRow(n, []string{Class, "tier", "ability"}, func(cell func(string) *yamltree.Node) {
			add(cell(Class), cell("tier"), []*yamltree.Node{cell("ability")})
		})
	}
	for _, c := range d.Classes.All() {
		tiers := slices.Sorted(maps.Keys(pools[c]))
		c.LowTier = tiers[0]
		for tier := c.LowTier; tier <= tiers[len(tiers)-1]; tier++ {
			if pools[c][tier] == nil {
				l.errorf(places[c], "class %s has an empty pool at tier %d: every tier from %d to %d needs an ability", c.Name, tier, c.LowTier, tiers[len(tiers)-1])
				break
			}
			c.Pools = append(c.Pools, pools[c][tier])
		}
	}
}

// readRungs reads which abilities are swapped. Without a list, each one in a pool is, in the first class that has it.
func (l *loader) readRungs(d *Ladder, n *yamltree.Node) {
	add := func(ability, class, modifier *yamltree.Node) {
		action, rung := find(l, &l.Actions, "action", ability), Rung{Class: find(l, &d.Classes, "class with pools called", class)}
		rung.Modifier, _ = l.number(modifier)
		if _, repeated := d.Rungs[action]; repeated && action != nil {
			l.errorf(ability.Span, "%s is on this ladder twice: keep one", action.Name)
		}
		d.Rungs[action] = rung
	}
	switch {
	case n == nil:
		for _, c := range slices.Backward(d.Classes.All()) {
			for _, action := range slices.Concat(c.Pools...) {
				d.Rungs[action] = Rung{Class: c}
			}
		}
	case n.Is(yamltree.Map):
		for _, entry := range l.entries(n, "abilities") {
			value := entry.Value
			if !value.Is(yamltree.Map) {
				value = value.Wrap(Class)
			}
			if l.checkKeys(value, "an ability of a ladder", rungKeys); value.Get(Class) == nil {
				l.errorf(entry.Span, "%s needs a class%s", entry.Key, diag.Choices("", d.Classes.Names()))
			}
			add(entry.KeyNode(), value.Get(Class), value.Get(Modifier))
		}
	default:
		l.eachRow(n, []string{"ability", Class}, func(cell func(string) *yamltree.Node) {
			add(cell("ability"), cell(Class), cell(Modifier))
		})
	}
}

// Swaps returns every ability that any of ladders might swap an action for, whatever the level and params.
func Swaps(action *Action, ladders []*Ladder) []*Action {
	var all []*Action
	for _, ladder := range ladders {
		if rung, ok := ladder.Rungs[action]; ok {
			for _, class := range ladder.Classes.All() {
				if class == rung.Class || ladder.Class != nil {
					all = append(all, slices.Concat(class.Pools...)...)
				}
			}
		}
	}
	return all
}
