package conform

import (
	_ "embed" // the driver
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/export/ir"
	"github.com/steelyard/steelyard/internal/export/lower"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

//go:embed driver.ir
var driverSource string

// The kinds of case, and the creatures that are at hand in each, as driver.ir numbers them.
const (
	setupCase = iota
	formulaCase
	spawnCase
	actionCase
	areaCase
	ladderCase

	slots = 4
)

// A driver is the conformance program before it has cases. Those refer to things by their place in its lists.
type driver struct {
	*lower.Program
	module      *ir.Module
	stats, lets []string
	inputs      []string // what the game says of a fight
	formulas    []*ir.Func
}

func newDriver(r *rules.Ruleset, p *lower.Program) *driver {
	d := &driver{Program: p, module: &ir.Module{Import: p.Module}, stats: slices.Sorted(maps.Keys(p.Stats)), lets: slices.Sorted(maps.Keys(p.Lets))}
	d.inputs = slices.Concat(slices.Sorted(maps.Keys(p.Inputs)), slices.Sorted(maps.Keys(p.Aggregates)))
	d.module.Parse(driverSource, nil)
	if p.TakesMeans {
		d.module.Symbol("tolerance").Value.Number = 1e-11
	}
	for _, name := range slices.Sorted(maps.Keys(p.Functions)) {
		d.formulas = append(d.formulas, p.Functions[name])
	}
	for _, column := range p.Columns {
		d.formulas = append(d.formulas, column.Func)
	}
	for _, reading := range p.Readings {
		d.formulas = append(d.formulas, reading.Func)
	}
	d.reachParams(r.Params.Names())
	d.reachCreatures(r)
	d.reachFormulas()
	return d
}

// fill returns a function that driver.ir leaves empty, and its parameters.
func (d *driver) fill(name string) (f *ir.Func, args []*ir.Expr) {
	f = d.module.Func(name)
	for _, param := range f.Params {
		args = append(args, ir.Ref(param))
	}
	return f, args
}

func (d *driver) expect(test *ir.Expr, what string, got *ir.Expr) *ir.Stmt {
	return ir.Run(d.module.Func("expect").Call(test, ir.String(what), got))
}

// numbered returns a case for each index.
func numbered(count int, body func(i int) ir.Block) []ir.Case {
	cases := make([]ir.Case, count)
	for i := range cases {
		cases[i] = ir.Case{Values: []*ir.Expr{ir.Whole(i)}, Body: body(i)}
	}
	return cases
}

func (d *driver) reachParams(names []string) {
	f, args := d.fill("setParam")
	f.Body.Switch(args[1], numbered(len(names), func(i int) ir.Block {
		return ir.Block{ir.Set(args[0].Dot("Rules", "Params").Field(d.Params[names[i]]), args[2])}
	}))
	f, args = d.fill("setInputs")
	for _, name := range d.inputs {
		value := d.module.Func("next").Call(args[0])
		if field := d.Inputs[name]; field != nil {
			f.Body.Add(ir.Set(args[0].Dot("Rules").Field(field), value))
			continue
		}
		value = f.Body.Declare(f, ir.Name{Text: "given"}, value)
		for slot := range slots {
			f.Body.Add(ir.Set(args[0].Dot("Creatures").At(ir.Whole(slot)).Field(d.Aggregates[name]), value))
		}
	}
	f, args = d.fill("expectParams")
	for _, name := range names {
		f.Body.Add(d.expect(args[0], name, args[0].Dot("Rules", "Params").Field(d.Params[name])))
	}
}

func (d *driver) reachCreatures(r *rules.Ruleset) {
	f, args := d.fill("isUp")
	f.Body.Add(f.Give(ir.Binary(args[0].Field(d.Stats[rules.HP]), ">", ir.Float(0))))

	f, args = d.fill("countSides")
	for slot := range slots {
		if field := d.SideCounts[rules.Place]; field != nil {
			f.Body.Add(ir.Set(args[0].Dot("Creatures").At(ir.Whole(slot)).Field(field), ir.Whole(1+slot%2)))
		}
		for i, name := range []string{"fight.allies", "fight.enemies"} {
			if field := d.SideCounts[name]; field != nil {
				first := ir.Whole((slot/2 ^ i) * 2)
				f.Body.Add(ir.Set(args[0].Dot("Creatures").At(ir.Whole(slot)).Field(field), d.module.Func("standing").Call(args[0], first)))
			}
		}
	}

	f, args = d.fill("setStat")
	f.Body.Switch(args[2], numbered(len(d.stats), func(i int) ir.Block { return ir.Block{ir.Set(args[1].Field(d.Stats[d.stats[i]]), args[3])} }))
	for name, stats := range map[string][]string{"expectStats": d.stats, "expectState": append([]string{rules.HP}, d.Resources...)} {
		f, args = d.fill(name)
		for _, stat := range stats {
			got := args[1].Field(d.Stats[stat])
			if final := d.Finals[stat]; final != nil && name == "expectStats" {
				got = ir.Choose(d.module.Func("isNan").Call(got), got, final.Call(args[0].Dot("Rules"), args[1]))
			}
			if stat == rules.MaxHP {
				got = d.module.Func("floor").Call(ir.Binary(got, "+", ir.Float(formula.Snap(0))))
			}
			f.Body.Add(d.expect(args[0], stat, got))
		}
	}

	f, args = d.fill("expectLet")
	f.Body.Switch(args[2], numbered(len(d.lets), func(i int) ir.Block {
		return ir.Block{d.expect(args[0], d.lets[i], args[1].Field(d.Lets[d.lets[i]]))}
	}))

	f, args = d.fill("expectSources")
	statuses := r.Statuses.All()
	f.Body.Switch(args[1], numbered(len(statuses), func(i int) (b ir.Block) {
		for at, mention := range statuses[i].Sources {
			b.Add(d.expect(args[0], mention.String(), args[2].Dot("Sources").At(ir.Whole(at))))
		}
		return b
	}))
}

// reachFormulas calls each with the case's arguments: a number, or the slot of a creature.
func (d *driver) reachFormulas() {
	f, params := d.fill("evaluate")
	test := params[0]
	f.Body.Switch(params[1], numbered(len(d.formulas), func(i int) (b ir.Block) {
		args := []*ir.Expr{test.Dot("Rules")}
		for at, param := range d.formulas[i].Params[1:] {
			arg := d.module.Func("next").Call(test)
			if param.Type.Kind == ir.Record {
				arg = test.Dot("Creatures").At(arg)
			}
			if at+2 < len(d.formulas[i].Params) {
				arg = b.Declare(f, ir.Name{Text: "given"}, arg)
			}
			args = append(args, arg)
		}
		return append(b, f.Give(d.formulas[i].Call(args...)))
	}))
	f.Body.Add(f.Give(ir.Float(0)))
}

// finish puts the cases in the program.
func (d *driver) finish(cases []*testCase) {
	tape, names := d.module.Symbol("tape"), d.module.Symbol("caseNames")
	for _, c := range cases {
		names.Items = append(names.Items, ir.String(c.name))
		counts := []float64{float64(len(c.args)), float64(len(c.draws)), float64(len(c.results))}
		for _, x := range slices.Concat(counts, c.args, c.draws, c.results) {
			tape.Items = append(tape.Items, ir.Float(x))
		}
	}
	d.module.Symbol("CaseCount").Value.Number = float64(len(cases))
	d.module.Shake()
}
