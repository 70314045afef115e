package rpgmaker

import (
	"math"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// A value is what a JavaScript expression comes to. Formulas have no NaN, so a condition stands in for it.
type value struct {
	text      string
	nan       string  // when it is NaN or undefined; then text is not worked out
	low, high float64 // it is always between these
	flag      bool    // it is true or false
	infinite  bool    // it may stand for Infinity
	object    string  // if it is no number, which of the engine's objects it is
}

var (
	endless   = math.Inf(1)
	undefined = value{text: "0", nan: yes}
)

func constant(x float64) value {
	if math.IsNaN(x) {
		return undefined
	}
	bounded := min(max(x, -1e15), 1e15)
	return value{text: decimal(bounded), nan: no, low: bounded, high: bounded, infinite: bounded != x}
}

func between(text string, low, high float64) value {
	return value{text: text, nan: no, low: low, high: high}
}

func anyNumber(text string) value { return between(text, -endless, endless) }

func flag(text string) value {
	v := value{text: text, nan: no, high: 1, flag: true}
	switch text {
	case yes:
		v.low = 1
	case no:
		v.high = 0
	}
	return v
}

func object(name string) value { return value{text: "0", nan: yes, object: name} }

func (v value) fixed() bool { return v.nan == no && v.low == v.high }

// unless returns v, but NaN where a condition holds.
func (v value) unless(condition string) value {
	v.nan = or(v.nan, condition)
	return v
}

// from returns v as the result of others, so NaN wherever one of them is.
func (v value) from(inputs ...value) value {
	if v.low == v.high && !v.flag {
		v.text = decimal(v.low)
	}
	nan := no
	for _, input := range inputs {
		nan, v.infinite = or(nan, input.nan), v.infinite || input.infinite
	}
	v.nan = or(nan, v.nan) // its own condition may read the inputs
	return v
}

func (v value) truth() string {
	switch {
	case v.object != "":
		return yes
	case v.low > 0 || v.high < 0:
		return not(v.nan)
	case v.low == v.high:
		return no
	case v.flag:
		return and(not(v.nan), v.text)
	}
	return and(not(v.nan), binary(v.text, "!=", "0"))
}

// orZero is the value's text where NaN does no harm.
func (v value) orZero() string { return choose(v.nan, "0", v.text) }

func oneOf(condition string, a, b value) value {
	if a.object != "" && a == b {
		return a
	}
	nan := choose(condition, a.nan, b.nan)
	switch {
	case a.nan == yes:
		b.nan = nan
		return b
	case b.nan == yes:
		a.nan = nan
		return a
	}
	return value{
		text: choose(condition, a.text, b.text), nan: nan, low: min(a.low, b.low), high: max(a.high, b.high),
		flag: a.flag && b.flag, infinite: a.infinite || b.infinite,
	}
}

func (s *script) literal(n *js.LiteralExpr) value {
	text := strings.ReplaceAll(string(n.Data), "_", "")
	switch n.TokenType {
	case js.TrueToken, js.FalseToken:
		return flag(text)
	case js.NullToken:
		return constant(0)
	}
	if whole, err := strconv.ParseInt(text, 0, 64); err == nil {
		return constant(float64(whole))
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return constant(x)
	}
	return s.unknown(n)
}

func (s *script) unary(n *js.UnaryExpr) value {
	switch n.Op {
	case js.NotToken:
		return flag(not(s.test(n.X)))
	case js.PosToken:
		return s.expression(n.X)
	case js.NegToken:
		v := s.expression(n.X)
		return between(minus(v.text), -v.high, -v.low).from(v)
	case js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken:
		before, operator := s.expression(n.X), "+"
		if n.Op == js.PreDecrToken || n.Op == js.PostDecrToken {
			operator = "-"
		}
		after := s.assign(n.X, arithmetic(before, operator, constant(1)))
		if n.Op == js.PostIncrToken || n.Op == js.PostDecrToken {
			return before
		}
		return after
	}
	return s.unknown(n)
}

func (s *script) binary(n *js.BinaryExpr) value {
	right := func() value { return s.expression(n.Y) }
	switch operator := n.Op.String(); operator {
	case "=":
		return s.assign(n.X, right())
	case "+=", "-=", "*=", "/=", "%=", "**=":
		return s.assign(n.X, arithmetic(s.expression(n.X), strings.TrimSuffix(operator, "="), right()))
	case "+", "-", "*", "/", "%", "**":
		return arithmetic(s.expression(n.X), operator, right())
	case "<", "<=", ">", ">=":
		if sourceOf(n.X) == "Math.random()" {
			p := right()
			if operator[0] == '>' {
				p = arithmetic(constant(1), "-", p)
			}
			return s.bind(flag(and(not(p.nan), chance(p.text))), "roll")
		}
		return compare(s.expression(n.X), operator, right())
	case "==", "===":
		return compare(s.expression(n.X), "==", right())
	case "!=", "!==":
		return flag(not(compare(s.expression(n.X), "==", right()).text))
	case "&&", "||":
		return s.logical(s.expression(n.X), operator == "&&", right)
	case "??":
		left := s.expression(n.X)
		return s.either(left.nan, right, func() value { left.nan = no; return left })
	}
	return s.unknown(n)
}

func (s *script) logical(left value, both bool, right func() value) value {
	var second value
	rightSide, holds := func() value { second = right(); return second }, left.truth()
	if both {
		joined := s.either(holds, rightSide, func() value { return left })
		if left.flag && second.flag {
			return flag(and(holds, second.truth()))
		}
		return joined
	}
	joined := s.either(holds, func() value { left.nan = no; return left }, rightSide)
	if left.flag && second.flag {
		return flag(or(holds, second.truth()))
	}
	return joined
}

func compare(a value, operator string, b value) value {
	if operator == "==" && a.object != "" && b.object != "" {
		return flag(sameBattler(a.object, b.object))
	}
	if operator == "==" && (a == undefined || b == undefined) {
		return flag(and(a.nan, b.nan, strconv.FormatBool(a.object+b.object == "")))
	}
	text := binary(a.text, operator, b.text)
	if a.fixed() && b.fixed() {
		text = strconv.FormatBool(a.low == b.low && strings.Contains(operator, "=") ||
			a.low < b.low && operator[0] == '<' || a.low > b.low && operator[0] == '>')
	}
	return flag(and(not(or(a.nan, b.nan)), text))
}

func sameBattler(a, b string) string {
	if a == b {
		return yes
	}
	if strings.Contains(a+b, "$") || strings.Contains(a+b, "Math") || a == "v" || b == "v" {
		return no
	}
	return and(a+".place == "+b+".place", a+".is_actor == "+b+".is_actor")
}

func arithmetic(a value, operator string, b value) value {
	if a.fixed() && b.fixed() {
		x, y := a.low, b.low
		return constant(map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y, "%": math.Mod(x, y), "**": math.Pow(x, y)}[operator]).from(a, b)
	}
	bIsZero := no
	if b.low <= 0 && b.high >= 0 {
		bIsZero = compare(b, "==", constant(0)).text
	}
	var v value
	switch operator {
	case "+":
		v = between(binary(a.text, "+", b.text), a.low+b.low, a.high+b.high)
	case "-":
		v = between(binary(a.text, "-", b.text), a.low-b.high, a.high-b.low)
	case "*":
		v = scaled(binary(a.text, "*", b.text), a, b.low, b.high)
	case "/":
		if v = scaled(binary(a.text, "/", b.text), a, 1/b.high, 1/b.low); bIsZero != no {
			v = anyNumber(call("quotient", a.text, b.text)).unless(and(bIsZero, compare(a, "==", constant(0)).text))
			v.infinite = true
		}
	case "%":
		v = anyNumber(call("remainder", a.text, b.text)).unless(bIsZero)
	default:
		v = power(a, b)
	}
	return v.from(a, b)
}

// scaled is a's range times another.
func scaled(text string, a value, low, high float64) value {
	v := between(text, endless, -endless)
	for _, x := range []float64{a.low, a.high} {
		for _, y := range []float64{low, high} {
			corner := x * y
			if math.IsNaN(corner) {
				corner = 0
			}
			v.low, v.high = min(v.low, corner), max(v.high, corner)
		}
	}
	return v
}

func power(a, b value) value {
	v := anyNumber(binary(a.text, "^", b.text))
	if a.low >= 0 {
		v.low = 0
	} else if !b.fixed() || b.low != math.Trunc(b.low) {
		v = v.unless(and(binary(a.text, "<", "0"), binary(b.text, "!=", call("floor", b.text))))
	}
	if b.low < 0 && a.low <= 0 {
		v = v.unless(and(binary(a.text, "==", "0"), binary(b.text, "<", "0")))
	}
	if !b.fixed() || b.low > 8 {
		v.text, v.infinite = call("bounded_power", a.text, b.text), true
	}
	return v
}

// mathFunction translates a function of Math, and reports whether it knows it.
func (s *script) mathFunction(name string, args []value) (value, bool) {
	if name == "random" {
		return s.bind(between("uniform()", 0, 1), "roll"), true
	}
	if len(args) == 0 {
		return undefined, false
	}
	x := args[0]
	switch name {
	case "min", "max":
		v, texts := x, []string{x.text}
		for _, arg := range args[1:] {
			if texts = append(texts, arg.text); name == "min" {
				v.low, v.high = min(v.low, arg.low), min(v.high, arg.high)
			} else {
				v.low, v.high = max(v.low, arg.low), max(v.high, arg.high)
			}
		}
		return between(call(name, texts...), v.low, v.high).from(args...), true
	case "floor", "ceil", "trunc":
		return between(call(name, x.text), math.Floor(x.low), math.Ceil(x.high)).from(x), true
	case "round":
		return between(call("floor", sum(x.text, "0.5")), math.Floor(x.low), math.Ceil(x.high)).from(x), true
	case "abs":
		return between(call(name, x.text), 0, max(-x.low, x.high)).from(x), true
	case "sign":
		return arithmetic(compare(x, ">", constant(0)), "-", compare(x, "<", constant(0))).from(x), true
	case "sqrt":
		v := between(call(name, x.text), 0, endless)
		if x.low < 0 {
			v = v.unless(binary(x.text, "<", "0"))
		}
		return v.from(x), true
	case "cbrt":
		return power(x, constant(1.0/3)).from(x), true
	case "exp":
		return power(constant(math.E), x).from(x), true
	case "log", "log2", "log10":
		base := map[string]float64{"log": 1, "log2": math.Ln2, "log10": math.Ln10}[name]
		return arithmetic(anyNumber(call("ln", x.text)).unless(binary(x.text, "<=", "0")).from(x), "/", constant(base)), true
	case "pow":
		return arithmetic(x, "**", append(args, undefined)[1]), true
	case "randomInt":
		top := arithmetic(x, "-", constant(1))
		if x.fixed() && x.low >= 1 && x.low <= 1e9 && x.low == math.Trunc(x.low) {
			return s.bind(between(call("randint", "0", top.text), 0, top.low), "roll"), true
		}
		return s.bind(between(call("floor", product("uniform()", x.text)), min(0, x.low), max(0, x.high)).from(x), "roll"), true
	}
	return undefined, false
}
