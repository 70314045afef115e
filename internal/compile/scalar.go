package compile

import "github.com/steelyard/steelyard/internal/formula"

// A Scalar is a formula with one result, in the cheapest form that serves. The zero Scalar is 0.
type Scalar struct {
	Kind  ScalarKind
	Slot  int
	Value float64 // the constant, or what the slot is multiplied by
	Run   formula.Func
	Roll  *Roll
}

// A ScalarKind says which fields of a [Scalar] give its result.
type ScalarKind uint8

// The kinds of scalar.
const (
	Constant ScalarKind = iota // Value
	Scaled                     // Value times Slot
	Computed                   // Run
	Rolled                     // Roll
)

// scalar compiles n. label names its rolls in a log.
func (c *compiler) scalar(n *formula.Node, label string) Scalar {
	if value, ok := n.Constant(); ok {
		return Scalar{Value: value}
	}
	if n.Random() {
		program := formula.NewProgram(nil, n)
		program.Labels = []string{label}
		return Scalar{Kind: Rolled, Roll: c.roll(program)}
	}
	n.Reads(c.reads)
	if slot, ok := n.Variable(); ok {
		return Scalar{Kind: Scaled, Slot: slot, Value: 1}
	}
	if slot, ok := n.NegatedVariable(); ok {
		return Scalar{Kind: Scaled, Slot: slot, Value: -1}
	}
	return Scalar{Kind: Computed, Run: n.Compile()}
}

// Is reports whether s is the constant value.
func (s *Scalar) Is(value float64) bool { return s.Kind == Constant && s.Value == value }
