package formula

import (
	"slices"

	"github.com/steelyard/steelyard/internal/dist"
)

// The arguments of an opPool. One that its modifiers do not use is a constant.
const (
	argCount = iota
	argSides
	argKeep
	argReroll
	argSuccess
	poolArgs
)

// modifiers are what is written after dice, less the numbers, which are arguments.
type modifiers struct {
	fate, explode   bool
	keep            string // kh, kl, dh, dl or nothing
	reroll, success op     // the comparison that a face must pass, or noTest
}

const noTest = opConst

// A pool is dice with modifiers whose arguments are known.
type pool struct {
	modifiers
	count, sides, kept  int
	rerollAt, successAt float64
}

// pool checks the arguments of an opPool. Where no die would be kept, there are none.
func (n *Node) pool(args []float64) (pool, error) {
	p := pool{modifiers: *n.expr.modifiers, rerollAt: args[argReroll], successAt: args[argSuccess]}
	count, sides, kept := Floor(args[argCount]), Floor(args[argSides]), Floor(args[argKeep])
	switch p.keep {
	case "":
		kept = count
	case "dh", "dl":
		kept = count - kept
	}
	switch kept = min(kept, count); {
	case kept < 1 || sides < 1:
		return p, nil
	case sides > MaxSides || count > MaxDice:
		return p, n.tooManyDice(count, sides)
	}
	p.count, p.sides, p.kept = int(count), int(sides), int(kept)
	return p, nil
}

func (p *pool) keepsHighest() bool { return p.keep == "kh" || p.keep == "dl" }

func (p *pool) lowestFace() int {
	if p.fate {
		return -1
	}
	return 1
}

func (p *pool) explosions() int {
	if p.explode {
		return MaxExplosions
	}
	return 0
}

func (p *pool) rerolls(face int) bool {
	return p.reroll != noTest && apply(p.reroll, float64(face), p.rerollAt) != 0
}

// score is what a face adds to the result.
func (p *pool) score(face int) float64 {
	if p.success == noTest {
		return float64(face)
	}
	return apply(p.success, float64(face), p.successAt)
}

// certain returns the result, if the dice leave nothing to chance.
func (p *pool) certain() (float64, bool) {
	return float64(float64(p.kept*(1+p.explosions())) * p.score(1)), p.sides <= 1
}

// faces lists one die's faces from the lowest up, each by its score and weight.
func (p *pool) faces() []dist.Face {
	faces, rerolled := make([]dist.Face, p.sides), 0
	for i := range faces {
		if p.rerolls(p.lowestFace() + i) {
			rerolled++
		}
	}
	for i := range faces {
		face := p.lowestFace() + i
		faces[i] = dist.Face{Score: int(p.score(face)), Weight: float64(rerolled)}
		if !p.rerolls(face) {
			faces[i].Weight += float64(p.sides)
		}
	}
	return faces
}

func (e *enumerator) pool(n *Node, args []float64) dist.Dist {
	p, err := n.pool(args)
	if err != nil {
		return e.fail(err)
	}
	if value, ok := p.certain(); ok {
		return dist.Point(value)
	}
	count, sides, kept, chain := float64(p.count), float64(p.sides), float64(p.kept), float64(1+p.explosions())
	scores := sides
	if p.success != noTest {
		scores = 2
	}
	width := float64(kept * scores * chain)
	steps := float64(count * width * (scores + chain))
	if p.kept < p.count {
		steps = float64(float64(sides*kept*kept) * (float64(width/6) + count))
	}
	if max(width, sides) > MaxOutcomes || !e.afford(width+sides+float64(steps*tightLoop)) {
		return e.fail(ErrTooManyOutcomes)
	}
	faces := p.faces()
	if p.kept == p.count {
		return dist.Pool(faces, p.count, p.explosions())
	}
	if !p.keepsHighest() {
		slices.Reverse(faces)
	}
	return dist.Keep(faces, p.count, p.kept)
}

func (n *Node) compilePool(args []Func) Func {
	if allConstant(n.args) {
		p, _ := n.pool(constants(n.args)) // roll has checked it
		return func(e *Env) float64 { return e.rollPool(n, &p) }
	}
	return func(e *Env) float64 {
		var values [poolArgs]float64
		for i, arg := range args {
			values[i] = arg(e)
		}
		p, err := n.pool(values[:])
		if err != nil {
			return e.Fail(err)
		}
		return e.rollPool(n, &p)
	}
}

func (e *Env) rollPool(n *Node, p *pool) float64 {
	e.faces = e.faces[:0]
	lowest := p.lowestFace()
	for range p.count {
		for range 1 + p.explosions() {
			face := lowest + e.Below(p.sides)
			if p.rerolls(face) {
				face = lowest + e.Below(p.sides)
			}
			e.faces = append(e.faces, face)
			if face < lowest+p.sides-1 {
				break
			}
		}
	}
	var shown []int
	if e.Tracing {
		shown = slices.Clone(e.faces)
	}
	kept := e.faces
	if p.kept < p.count {
		slices.Sort(kept)
		if p.keepsHighest() {
			kept = kept[p.count-p.kept:]
		}
		kept = kept[:p.kept]
	}
	value := 0.0
	for _, face := range kept {
		value += p.score(face)
	}
	if e.Tracing {
		e.Trace = append(e.Trace, Roll{Formula: p.describe(n), Dice: shown, Value: value})
	}
	return value
}

// describe writes the pool with its arguments filled in.
func (p *pool) describe(n *Node) string {
	if p.count == 0 {
		return n.expr.String()
	}
	text := Format(float64(p.count)) + "d" + Format(float64(p.sides))
	if p.fate {
		text = Format(float64(p.count)) + "dF"
	}
	if p.reroll != noTest {
		text += "ro" + comparisonSymbols[p.reroll] + Format(p.rerollAt)
	}
	if p.explode {
		text += "!"
	}
	switch p.keep {
	case "kh", "kl":
		text += p.keep + Format(float64(p.kept))
	case "dh", "dl":
		text += p.keep + Format(float64(p.count-p.kept))
	}
	if p.success != noTest {
		text += "cs" + comparisonSymbols[p.success] + Format(p.successAt)
	}
	return text
}

var comparisonSymbols = map[op]string{opLess: "<", opLessEqual: "<=", opGreater: ">", opGreaterEqual: ">=", opEqual: "==", opNotEqual: "!="}
