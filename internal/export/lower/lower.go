// Package lower turns a ruleset into an [ir.Module], which every language prints.
//
// Params, levels and stats stay variables, so nothing is folded as it is when a fight is prepared.
// What is the same for every ruleset is in the runtime folder. The files here add the rest: each
// table column, function, stat and action becomes a function, most of them on first use.
//
// An action's chance is rolled in the order that the engine rolls it, which is what lets package conform compare the two.
package lower

import (
	"cmp"
	"embed"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

//go:embed runtime
var runtime embed.FS

// A Program is a lowered ruleset, with the way from the ruleset's names to what they became.
// Creatures, actions, statuses, traits and modes are numbered in the order that the ruleset defines them.
type Program struct {
	Module  *ir.Module
	Omitted []Omission

	Params     map[string]*ir.Symbol // fields of Parameters
	Stats      map[string]*ir.Symbol // fields of Creature
	SideCounts map[string]*ir.Symbol // its fields for fight.allies, fight.enemies and place, if formulas read them
	Aggregates map[string]*ir.Symbol // its fields for counts and sums over a side, by their text
	Lets       map[string]*ir.Symbol // fields of Lets
	Inputs     map[string]*ir.Symbol // fields of Rules, for what else formulas read of a fight: fight.round
	Settlers   map[*ir.Func]string   // the stat that each works out at spawn
	Resources  []string
	Functions  map[string]*ir.Func
	Columns    []Column
	Readings   []Reading
	Finals     map[string]*ir.Func        // the readers of the stats that have a final, and are no rolls
	Caps       map[*rules.Status][]string // hp and the resources whose max each status changes
	TakesMeans bool

	// Partial holds the actions that have a formula which could not be exported.
	Partial map[*rules.Action]bool
}

// A Column is the function that reads one column of a table.
type Column struct {
	Table *rules.Table
	Name  string
	Func  *ir.Func
}

// A Reading is a public function that gives a formula about one creature or two: a stat, or a reward.
type Reading struct {
	Func    *ir.Func
	Formula *formula.Expr
	AtSpawn bool   // it sees them as they were then
	Rolls   bool   // it may take draws
	Reward  string // the reward that it is the value of, if any
}

// The order of the functions in the file. The runtime's come last.
const (
	functionSection = iota - 7
	tableSection
	spawnSection
	statSection
	actionSection
	ladderSection
	rewardSection
)

type lowering struct {
	Program
	r *rules.Ruleset

	words                            map[float64]*ir.Symbol
	kinds, traits, actions, statuses []*ir.Expr
	actionIndex                      map[*rules.Action]int

	stats     map[string]*stat
	statOrder []*stat
	amounts   map[string]*ir.Symbol // fields of Amounts
	onces     map[string]*ir.Symbol
	letCopies map[string][]*ir.Stmt

	made      map[string]*ir.Func
	sections  map[*ir.Func]int
	open      map[*ir.Func]bool // those being written; true once one has come back to itself
	reaches   map[[2]*ir.Func]bool
	exhausted map[*ir.Expr]bool // the insides of means, which take every branch and so roll nothing
}

// Ruleset lowers a ruleset, whose params as they stand are the exported values.
func Ruleset(r *rules.Ruleset) *Program {
	r = r.GroupsAsTraits()
	l := &lowering{
		Program: Program{
			Module: &ir.Module{}, Omitted: omittedKeys(r), Params: map[string]*ir.Symbol{}, Stats: map[string]*ir.Symbol{},
			Inputs: map[string]*ir.Symbol{}, SideCounts: map[string]*ir.Symbol{}, Lets: map[string]*ir.Symbol{},
			Aggregates: map[string]*ir.Symbol{}, Settlers: map[*ir.Func]string{}, Functions: map[string]*ir.Func{}, Partial: map[*rules.Action]bool{},
			Finals: map[string]*ir.Func{}, Caps: caps(r),
		},
		r: r, words: map[float64]*ir.Symbol{}, actionIndex: map[*rules.Action]int{}, stats: map[string]*stat{},
		amounts: map[string]*ir.Symbol{}, onces: map[string]*ir.Symbol{}, letCopies: map[string][]*ir.Stmt{},
		made: map[string]*ir.Func{}, sections: map[*ir.Func]int{}, open: map[*ir.Func]bool{},
		reaches: map[[2]*ir.Func]bool{}, exhausted: map[*ir.Expr]bool{},
	}
	l.readRuntime()
	l.enumerate()
	l.declareParams()
	l.declareStats()
	for _, name := range slices.Sorted(maps.Keys(r.Globals.Functions)) {
		l.Functions[name] = l.function(r.Globals.Functions[name])
	}
	l.tables()
	l.statReaders()
	l.lowerActions()
	l.landing()
	l.ladders()
	l.rewards()
	l.spawning()
	l.settings()
	slices.SortStableFunc(l.Module.Funcs, func(a, b *ir.Func) int { return cmp.Compare(l.sections[a], l.sections[b]) })
	l.Module.Shake()
	return &l.Program
}

// optionalFields are left out unless the ruleset has a use for them.
var optionalFields = map[string]string{
	"hasSelf": "outcome.User", "hasDrain": "outcome.Drain", "hasCost": "action_use.Cost", "hasRevive": "effects.Revive",
	"hasTypes": "effects.PartCount effects.PartType effects.PartDamage", "hasHeal": "effects.Heal", "hasChange": "effects.Change",
	"hasRemove": "effects.RemoveCount effects.Remove", "hasApply": "effects.ApplyCount effects.Apply",
	"hasRetime": "application.Retimes",
}

// readRuntime leaves out of it what this ruleset never needs, which would cost time in every attack.
func (l *lowering) readRuntime() {
	anyAction := func(test func(*rules.Action) bool) bool { return slices.ContainsFunc(l.r.Actions.All(), test) }
	anyEffects := func(test func(*rules.Effects) bool) bool {
		return anyAction(func(a *rules.Action) bool { return test(&a.Effects) || test(&a.Self) })
	}
	anyStatus := func(test func(*rules.Status) bool) bool { return slices.ContainsFunc(l.r.Statuses.All(), test) }
	l.TakesMeans = slices.ContainsFunc(l.r.Formulas, takesMean)
	flags := map[string]bool{
		"hasMean":   l.TakesMeans,
		"hasRepeat": anyAction(func(a *rules.Action) bool { return a.Repeat != nil }),
		"hasDrain":  anyAction(func(a *rules.Action) bool { return a.Drain != nil }),
		"hasFallen": anyAction(func(a *rules.Action) bool { return a.Target.Fallen != 0 }),
		"hasSelf": anyAction(func(a *rules.Action) bool {
			return len(effectFormulas(&a.Self))+len(a.Self.Apply)+len(a.Self.Remove) > 0
		}),
		"hasCost":   anyAction(func(a *rules.Action) bool { return len(a.Cost) > 0 }),
		"hasTypes":  anyEffects(func(e *rules.Effects) bool { return len(e.Damage) > 1 || len(e.Damage) == 1 && e.Damage[0].Type != nil }),
		"hasRevive": anyEffects(func(e *rules.Effects) bool { return e.Revive != nil }),
		"hasHeal":   anyEffects(func(e *rules.Effects) bool { return e.Heal != nil }),
		"hasChange": anyEffects(func(e *rules.Effects) bool { return e.Change != nil }),
		"hasRemove": anyEffects(func(e *rules.Effects) bool { return len(e.Remove) > 0 }),
		"hasApply":  anyEffects(func(e *rules.Effects) bool { return len(e.Apply) > 0 }),
		"hasEndsOn": anyStatus(func(s *rules.Status) bool { return len(s.EndsOn) > 0 }),
		"hasCaps":   anyStatus(func(s *rules.Status) bool { return len(l.Caps[s]) > 0 }),
		"hasSlots":  slices.ContainsFunc(l.r.Traits.All(), func(t *rules.Trait) bool { return len(t.Slots) > 0 }),
		"hasRetime": anyEffects(func(e *rules.Effects) bool { return slices.ContainsFunc(e.Apply, rules.Application.Retimes) }),
	}
	var source strings.Builder
	files, _ := fs.Glob(runtime, "runtime/*") // embedded, so neither can fail
	for _, file := range files {
		text, _ := runtime.ReadFile(file)
		source.Write(text)
	}
	l.Module.Parse(source.String(), flags)
	for flag, fields := range optionalFields {
		for name := range strings.FieldsSeq(fields) {
			if !flags[flag] {
				l.Module.Symbol(name).Origin = ir.Private
			}
		}
	}
	l.Module.Symbol("None").Value.Number = math.NaN()
	l.makeRoom("maxDice", formula.MaxDice)
	l.makeRoom("maxSides", formula.MaxSides)
	l.makeRoom("maxExplosions", formula.MaxExplosions)
}

// makeRoom raises one of the runtime's sizes.
func (l *lowering) makeRoom(size string, count int) {
	value := l.Module.Symbol(size).Value
	value.Number = max(value.Number, float64(count))
}

func (l *lowering) constant(name string) *ir.Expr { return ir.Ref(l.Module.Symbol(name)) }

// enumerate numbers the ruleset's definitions and words.
func (l *lowering) enumerate() {
	r := l.r
	l.kinds = numbered(l, "creature", &r.Creatures, func(t *rules.Template) (string, string) { return t.Name, Described(t.Definition) })
	l.traits = numbered(l, "trait", &r.Traits, func(t *rules.Trait) (string, string) { return t.Name, Described(t.Definition) })
	l.actions = numbered(l, "action", &r.Actions, func(a *rules.Action) (string, string) {
		return a.Name, withOmitted(Described(a.Definition), a.Keys, "actions")
	})
	l.statuses = numbered(l, "status", &r.Statuses, func(s *rules.Status) (string, string) {
		return s.Name, withOmitted(Described(s.Definition), s.Keys, "statuses")
	})
	l.makeRoom("CreatureCount", len(l.kinds))
	l.makeRoom("TraitCount", len(l.traits))
	l.makeRoom("ActionCount", len(l.actions))
	l.makeRoom("StatusCount", len(l.statuses))
	for i, action := range r.Actions.All() {
		l.actionIndex[action] = i
	}
	for _, name := range r.Globals.Symbols.Names() {
		value, _ := r.Globals.Symbols.Value(name)
		origin := ir.Private
		if _, declared := r.Kinds.Get(name); declared {
			origin = ir.Public
		}
		l.words[value] = l.Module.Const(ir.Name{Text: "word_" + name, Origin: origin}, ir.Float(value))
	}
}

// Described returns the comment on a definition.
func Described(d rules.Definition) string {
	doc := d.Doc
	if d.Name != d.Key {
		doc = d.Name + ". " + doc
	}
	for _, gap := range d.LeftOut {
		if gap.When != nil {
			gap.What += ", where " + gap.When.String()
		}
		doc += " The ruleset leaves out " + gap.What + "."
	}
	return strings.TrimSpace(doc)
}

// numbered adds a constant for each definition's key, and a function that gives their names.
func numbered[T comparable](l *lowering, what string, catalog *rules.Catalog[T], describe func(T) (name, doc string)) (numbers []*ir.Expr) {
	var names []*ir.Expr
	for i, key := range catalog.Names() {
		name, doc := describe(catalog.All()[i])
		constant := l.Module.Const(ir.Name{Text: what + "_" + key, Doc: doc}, ir.Whole(i))
		numbers, names = append(numbers, ir.Ref(constant)), append(names, ir.String(name))
	}
	if names != nil {
		c := l.write(0, ir.Name{Text: what + "_name", Doc: "What the ruleset calls the " + what + " with this number."}, ir.Text)
		number := c.f.Param(ir.Name{Text: what}, ir.Type{Kind: ir.Int})
		known := ir.Binary(ir.Binary(number, ">=", ir.Whole(0)), "&&", ir.Binary(number, "<", ir.Whole(len(names))))
		c.give(ir.Choose(known, l.Module.Array(what+"_names", names).At(number), ir.String("unknown")))
	}
	return numbers
}

var number = ir.Type{Kind: ir.Number}

func own(name, doc string) ir.Name { return ir.Name{Text: name, Doc: doc, Origin: ir.Own} }

func private(name string) ir.Name { return ir.Name{Text: name, Origin: ir.Private} }

func (l *lowering) declareParams() {
	for _, p := range l.r.Params.All() {
		l.Params[p.Name] = l.Module.Struct("Parameters").Add(own(p.Name, p.Doc), number)
	}
}

// settings writes what sets the params.
func (l *lowering) settings() {
	c := l.fill("Reset")
	for _, p := range l.r.Params.All() {
		c.add(ir.Set(c.param(p.Name), ir.Float(l.r.Globals.Params[p.Name])))
	}
	if round := l.Inputs["fight.round"]; round != nil {
		c.add(ir.Set(c.rules.Field(round), ir.Float(1)))
	}

	c = l.fill("ApplyMode")
	var cases []ir.Case
	for i, mode := range numbered(l, "mode", &l.r.Modes, func(m *rules.Mode) (string, string) { return m.Name, m.Doc }) {
		var body ir.Block
		for _, s := range l.r.Modes.All()[i].Settings {
			p, _ := l.r.Params.Get(s.Name) // loading has checked it
			body.Add(ir.Set(c.param(p.Name), ir.Float(s.Value)))
		}
		cases = append(cases, ir.Case{Values: []*ir.Expr{mode}, Body: body})
	}
	c.block.Switch(c.arg(1), cases)
}

func (l *lowering) function(f *formula.Function) *ir.Func {
	return l.once("function "+f.Name, functionSection, own(f.Name, f.Body.String()), func(c coder) {
		c.names = map[string]meaning{}
		for _, arg := range f.Args {
			c.names[arg] = fixed(c.f.Param(own(arg, ""), number))
		}
		result := c.formula(f.Body)
		c.f.Result = result.Type.Kind
		c.give(result)
	})
}

// rewards see both creatures as they were at spawn.
func (l *lowering) rewards() {
	for _, reward := range l.r.Rewards {
		doc := "What one beaten enemy pays, where user is the first of the party. " + reward.Doc
		c := l.write(rewardSection, ir.Name{Text: "reward_" + reward.Name, Doc: doc}, ir.Number)
		c.user, c.target, c.view = c.creatureParam("user"), c.creatureParam("target"), spawned
		var tested []*stat
		reward.Value.Walk(func(e *formula.Expr) {
			if e.IsRef() && e.Path[0] == "target" && len(e.Path) == 2 {
				if s := l.stats[e.Path[1]]; !slices.Contains(tested, s) {
					tested = append(tested, s)
					c.block.When(ir.Not(c.has(c.target, s)), c.f.Give(ir.Float(0)))
				}
			}
		})
		c.give(c.formula(reward.Value))
		l.Readings = append(l.Readings, Reading{c.f, reward.Value, true, l.rolls(c.f.Body), reward.Name})
		if reward.NextLevel != nil {
			c = l.write(rewardSection, ir.Name{Text: "next_level_" + reward.Name, Doc: "How much the user needs to gain a level."}, ir.Number)
			c.user, c.view = c.creatureParam("user"), spawned
			c.give(c.formula(reward.NextLevel))
			l.Readings = append(l.Readings, Reading{Func: c.f, Formula: reward.NextLevel, AtSpawn: true})
		}
	}
}
