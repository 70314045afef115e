package formula

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
)

// ErrUndefined is the error of asking for the distribution of a node that reads a variable with no definition.
var ErrUndefined = errors.New("this depends on the state of a fight")

// Define records how a variable is rolled, such as a stat at spawn. Any that the step reads must be older than its own.
func (b *Builder) Define(step Step) {
	if b.defined == nil {
		b.defined = map[int]Step{}
	}
	b.defined[step.Slot] = step
}

// Clone returns a builder with the same variables, whose definitions are its own to change.
func (b *Builder) Clone() *Builder {
	return &Builder{Globals: b.Globals, defined: maps.Clone(b.defined), vars: b.vars}
}

// Distribution returns the exact distribution of n, over its own rolls and those of the defined variables that it reads.
func (b *Builder) Distribution(n *Node, work int) (dist.Dist, error) {
	if n.op == opConst {
		return dist.Point(n.value), nil
	}
	var steps []Step
	seen, complete := map[int]bool{}, true
	note := func(slot int) {
		step, ok := b.defined[slot]
		if complete = complete && ok; ok && !seen[slot] {
			seen[slot], steps = true, append(steps, step)
		}
	}
	n.Reads(note)
	for i := 0; i < len(steps); i++ {
		steps[i].Node.Reads(note)
	}
	if !complete {
		return nil, ErrUndefined
	}
	slices.SortFunc(steps, func(a, b Step) int { return cmp.Compare(a.Slot, b.Slot) })
	b.scratch = slices.Grow(b.scratch[:0], b.vars)[:b.vars]
	program := &Program{Steps: steps, Outputs: []*Node{n}}
	joint, err := program.Enumerate(b.scratch, work)
	if errors.Is(err, ErrTooManyOutcomes) {
		return nil, unlisted{program: program, vars: b.vars}
	}
	if err != nil {
		return nil, err
	}
	return joint.Column(0), nil
}
