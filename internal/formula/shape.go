package formula

import (
	"encoding/binary"
	"math"
	"slices"
)

// AppendShape appends a key that two programs share only if, given their inputs in vars, they
// enumerate alike, whichever variables they use. ok is false for a program that has no such key.
func (p *Program) AppendShape(key []byte, vars []float64) (shape []byte, ok bool) {
	s := shaper{key: key, vars: vars, own: make([]int, 0, 16), ok: true}
	s.key = binary.AppendUvarint(s.key, uint64(len(p.Steps)))
	for _, step := range p.Steps {
		s.node(step.Node)
		s.own = append(s.own, step.Slot)
	}
	for _, output := range p.Outputs {
		s.node(output)
	}
	return s.key, s.ok
}

type shaper struct {
	key  []byte
	vars []float64
	own  []int // the variables that the program has set so far, which go by their place here
	ok   bool
}

func (s *shaper) node(n *Node) {
	s.key = binary.AppendUvarint(append(s.key, byte(n.op)), uint64(len(n.args)))
	switch n.op {
	case opConst:
		s.number(n.value)
	case opVar:
		place := slices.Index(s.own, n.slot)
		if s.key = binary.AppendVarint(s.key, int64(place)); place < 0 {
			s.number(s.vars[n.slot])
		}
	case opLet:
		s.own = append(s.own, n.slot)
	case opPool:
		m := n.expr.modifiers
		s.key = append(s.key, byte(truth(m.fate)), byte(truth(m.explode)), byte(m.reroll), byte(m.success), byte(len(m.keep)))
		s.key = append(s.key, m.keep...)
	case opLookup:
		s.ok = false // its table is not part of the key
	}
	for _, arg := range n.args {
		s.node(arg)
	}
}

func (s *shaper) number(value float64) {
	s.key = binary.LittleEndian.AppendUint64(s.key, math.Float64bits(value))
}
