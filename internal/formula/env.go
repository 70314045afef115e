package formula

import "github.com/steelyard/steelyard/internal/dist"

// An Env is what compiled formulas run in: variables and a source of chance. It is for one goroutine.
type Env struct {
	Vars []float64
	Rand dist.Rand
	Walk *dist.Walk // if set, it answers in place of Rand
	Err  error      // the first error; a formula that fails gives 0

	Tracing bool // whether rolls are appended to Trace
	Trace   []Roll

	weights []float64 // a stack, since a pick's weights may pick
	faces   []int
}

// A Roll is one piece of chance as it fell, or, without a Formula, the value that a let came to.
type Roll struct {
	Name    string  `json:"name,omitempty"`    // the let or effect that it is part of
	Formula string  `json:"formula,omitempty"` // "3d6", or "chance"
	Chance  float64 `json:"chance,omitempty"`  // for chance, how likely a yes was
	Dice    []int   `json:"dice,omitempty"`
	Value   float64 `json:"value"`
	Truth   bool    `json:"truth,omitempty"` // the let's value is a yes or a no
}

// Fail records err unless there is an earlier error, and returns the 0 that a failed formula gives.
func (e *Env) Fail(err error) float64 {
	if e.Err == nil {
		e.Err = err
	}
	return 0
}

// Below chooses a whole number from 0 to n-1.
func (e *Env) Below(n int) int {
	if e.Walk != nil {
		return e.Walk.Below(n)
	}
	return e.Rand.Below(n)
}

// Pick chooses an index by weights that sum to total, which is above 0.
func (e *Env) Pick(weights []float64, total float64) int {
	if e.Walk != nil {
		return e.Walk.Pick(weights, total)
	}
	mark, chosen := float64(e.Rand.Float64()*total), 0
	for i, w := range weights {
		if w > 0 {
			chosen = i
			if mark -= w; mark < 0 {
				break
			}
		}
	}
	return chosen
}

func (e *Env) chance(p float64) float64 {
	var value float64
	switch {
	case p <= 0 || p >= 1:
		p = truth(p >= 1)
		value = p
	case e.Walk != nil:
		value = float64(e.Walk.Pick([]float64{1 - p, p}, 1))
	default:
		value = truth(e.Rand.Float64() < p)
	}
	if e.Tracing {
		e.Trace = append(e.Trace, Roll{Formula: "chance", Chance: p, Value: value})
	}
	return value
}

func (e *Env) roll(n *Node, t term) float64 {
	if !e.Tracing && e.Walk == nil {
		sum := t.count
		for range t.count {
			sum += e.Rand.Below(t.sides)
		}
		return t.base + float64(sum)
	}
	var shown []int
	value := t.base
	for range t.count {
		face := 1 + e.Below(t.sides)
		value += float64(face)
		if e.Tracing && n.op != opRandint {
			shown = append(shown, face)
		}
	}
	if e.Tracing {
		e.Trace = append(e.Trace, Roll{Formula: n.describe(t), Dice: shown, Value: value})
	}
	return value
}

// describe writes a term with its arguments filled in.
func (n *Node) describe(t term) string {
	switch {
	case t.count == 0:
		return n.expr.String()
	case n.op == opRandint:
		return "randint(" + Format(t.base+1) + ", " + Format(t.base+float64(t.sides)) + ")"
	}
	return Format(float64(t.count)) + "d" + Format(float64(t.sides))
}
