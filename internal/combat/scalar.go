package combat

import "github.com/steelyard/steelyard/internal/formula"

// A scalar is a formula with one result, in the cheapest form that serves. The zero scalar is 0.
type scalar struct {
	kind  scalarKind
	slot  int
	value float64 // the constant, or what the variable is multiplied by
	run   formula.Func
	roll  *roll
}

type scalarKind uint8

const (
	constantScalar scalarKind = iota
	variableScalar
	computedScalar
	rolledScalar
)

// scalar compiles n. label names its rolls in a log.
func (c *compiler) scalar(n *formula.Node, label string) scalar {
	if value, ok := n.Constant(); ok {
		return scalar{value: value}
	}
	if n.Random() {
		program := formula.NewProgram(nil, n)
		program.Labels = []string{label}
		return scalar{kind: rolledScalar, roll: c.roll(program)}
	}
	n.Reads(c.reads)
	if slot, ok := n.Variable(); ok {
		return scalar{kind: variableScalar, slot: slot, value: 1}
	}
	if slot, ok := n.NegatedVariable(); ok {
		return scalar{kind: variableScalar, slot: slot, value: -1}
	}
	return scalar{kind: computedScalar, run: n.Compile()}
}

func (s *scalar) is(value float64) bool { return s.kind == constantScalar && s.value == value }

func (f *Fight) eval(s *scalar) float64 {
	if s.kind == constantScalar {
		return s.value
	}
	return f.compute(s)
}

func (f *Fight) compute(s *scalar) float64 {
	switch s.kind {
	case variableScalar:
		return float64(s.value * f.env.Vars[s.slot])
	case computedScalar:
		return s.run(&f.env)
	}
	return f.draw(s.roll)[0]
}
