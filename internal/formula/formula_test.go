package formula

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/testenv"
)

func parse(text string) (*Expr, error) { return Parse(diag.NewSource("f", text)) }

func testGlobals() *Globals {
	g := &Globals{Params: map[string]float64{"level": 7, "exp": 2, "d": 3}, Symbols: &Symbols{}, Functions: map[string]*Function{}}
	g.Symbols.Add("fire")
	g.Symbols.Add("ice")
	for name, body := range map[string]string{"twice": "x + x", "abs": "x + 100", "ignore": "5"} {
		e, _ := parse(body)
		g.Functions[name] = &Function{Name: name, Args: []string{"x"}, Body: e}
	}
	return g
}

func distribution(text string) (dist.Dist, error) {
	e, err := parse(text)
	if err != nil {
		return nil, err
	}
	g := testGlobals()
	if err := g.Check(e, Vocabulary{}); err != nil {
		return nil, err
	}
	return g.Distribution(e)
}

func TestMeans(t *testing.T) {
	for text, want := range map[string]float64{
		"4d6kh3": 15869.0 / 1296, "2d20kl1": 7.175, "2d20KH": 13.825, "3D6 + 2": 12.5, "d20": 10.5, "3 d6": 10.5,
		"(level/2)d6": 10.5, "2d(level+1)": 9, "d(3)": 2, "d + 1": 4, "(0.9)d6": 0, "2d(0.5)": 0, "(-1)d6": 0, "2d6kh5": 7, "2d6kh0": 0,
		"(1d2)d6": 5.25, "-d6": -3.5, "1d4+-1": 1.5, "2^1d2": 3, "(100 * 29%)d1": 29,
		"85%": 0.85, "010": 10, ".5 + 1e2": 100.5, "true + TRUE + false": 2,
		"-2^2": -4, "2^3^2": 512, "2^-1": 0.5, "2 * -3": -6, "7 - 2 - 1": 4, "8 / 4 / 2": 1, "1 + 2 * 3": 7, "-2 * 3 + 1": -5,
		"not 1 == 2": 1, "not 0 and 0": 0, "1 or 0 and 0": 1, "2 and 3": 1, "1 + 1 > 1": 1, "(1 < 2) < 2": 1,
		"chance(30%)": 0.3, "chance(2)": 1, "chance(-1)": 0, "randint(-1, 2)": 0.5, "randint(0.5, 2.5)": 1.5,
		"pick(10% -> -2, 90% -> 0)": -0.2, "pick(1 -> 4, 3 -> d3)": 2.5, "pick(0 -> 1/0, 2 -> 1)": 1,
		"if(0, 1/0, 2)": 2, "0 and 1/0": 0, "1 or 1/0": 1, "if(d2 > 2, 1/0, 2)": 2,
		"min(3, 1, 2)": 1, "MAX(3, 1)": 3, "clamp(d6, 2, 5)": 3.5, "mod(-1, 3)": 2, "mod(1, -3)": -2, "mod(5.5, 2)": 1.5,
		"floor(100 * 29%)": 29, "floor(-0.5)": -1, "ceil(100 * 7%)": 7, "ceil(0.1)": 1, "trunc(-1.9)": -1, "trunc(-100 * 29%)": -29,
		"round(2.5)": 3, "round(-2.5)": -3, "round(100 * 0.285)": 29, "round(2.4)": 2,
		"limit(3, 1)": 0.75, "limit(0, 0)": 0, "limit(-5, 5)": 0, "sqrt(16)": 4, "exp(1)": math.E, "ln(exp(exp))": 2, "8^(1/3)": 2, "(-2)^3": -8,
		"abs(-1)": 99, "fire == fire": 1, "pick(1 -> fire, 3 -> ice) == ice": 0.75, "mean(3d6) * 2": 21,
		"twice(d6) == 7": 0, "d6 + d6 == 7": 1.0 / 6, "twice(twice(d2))": 6,
	} {
		if d, err := distribution(text); err != nil || math.Abs(d.Mean()-want) > 1e-12 || math.Abs(d.Total()-1) > 1e-12 {
			t.Errorf("%s: got %v (%v), want a mean of %v", text, d.Mean(), err, want)
		}
	}
}

func TestErrorsSayWhereAndWhat(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "1:1: the formula ends",
		"1 +":                           "1:4: the formula ends",
		"(1":                            `1:3: the formula ends where ")"`,
		"1d20%":                         "1:3: a die cannot have 20% sides",
		"4d6r1":                         `1:2: "d6r1" is not a way to write dice`,
		"4d6ro":                         "1:4: say which faces ro means",
		"4d6kh3dl1":                     "1:7: dice take at most one",
		"3d6!!":                         "1:5: dice take at most one",
		"5d10!kh3":                      "1:6: exploding dice cannot be kept",
		"3d6 !":                         "put it right after them",
		"3dl1":                          "1:2: dl belongs after dice",
		"d20ro<=1":                      "as dice it needs a count, as in 1d20ro",
		"10001d6!":                      "past the limit",
		"1000d100!":                     "too many outcomes",
		"1d1000000000cs>5":              "too many outcomes",
		"1 2":                           "1:3: expected an operator",
		"level d6":                      "1:7: a count of dice that is not a number needs brackets",
		"1,200":                         "1:2: unexpected \",\": write numbers without separators",
		"level % 2":                     "1:7: unexpected \"%\": % only follows a number",
		"level = 2":                     "1:7: unexpected \"=\": compare with ==",
		"!level":                        "write not",
		"1 < level < 9":                 "1:11: comparisons do not chain",
		"\"fire\"":                      "no quoted text",
		"1e999":                         "too large",
		"1 + lvel":                      `1:5: unknown name "lvel" (did you mean "level"?)`,
		"if(0, nope, 1)":                `1:7: unknown name "nope"`,
		"flor(1)":                       `no function "flor" (did you mean "floor"?)`,
		"clamp(1, 2)":                   "write clamp(x, low, high)",
		"twice(1, 2)":                   "write twice(x)",
		"pick(1, 2)":                    "write pick(weight -> value",
		"max(1 -> 2)":                   "write max(",
		"fire + 1":                      "1:1: this is fire, a name and not a number",
		"2 + 6 / (d3 - 1)":              "1:5: division by zero: the values were 6 and 0",
		"mod(3, 0)":                     "division by zero",
		"0^-1":                          "division by zero",
		"sqrt(-4)":                      "the value was -4",
		"ln(0)":                         "ln needs a value above 0",
		"(-8)^0.5":                      "no fractional power",
		"10^400":                        "too large: the values were 10 and 400",
		"randint(3, 1)":                 "put the lower bound first",
		"pick(-1 -> 1, 2 -> 2)":         "cannot be negative",
		"pick(0 -> 1)":                  "nothing to pick",
		"10001d6":                       "past the limit",
		"1000d10000":                    "too many outcomes",
		"d9999 * d9999":                 "too many outcomes",
		"500d500kh250":                  "too many outcomes",
		strings.Repeat("(", 300):        "nests deeper",
		strings.Repeat("1+", MaxLength): "longer than the limit",
	} {
		if _, err := distribution(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestPortableFunctionsAreAccurate(t *testing.T) {
	stream := dist.Rand(1)
	for range 20_000 {
		x, y := math.Ldexp(1+stream.Float64(), stream.Below(24)-16), 8*stream.Float64()-4
		for name, pair := range map[string][2]float64{
			"exp": {portableExp(x), math.Exp(x)}, "exp of minus": {portableExp(-x), math.Exp(-x)},
			"ln": {portableLn(x), math.Log(x)}, "pow": {portablePow(x, y), math.Pow(x, y)},
		} {
			if math.Abs(pair[0]/pair[1]-1) > 1e-14 {
				t.Fatalf("%s(%v, %v) = %v, want %v", name, x, y, pair[0], pair[1])
			}
		}
	}
}

func randomFormula(r *dist.Rand, depth int) string {
	forms := []string{"2", "0.5", "level", "d3", "2d2", "3d3kh2", "2d3kl1", "3d2dl1", "2dF", "2d3ro<2", "3d3cs>=2", "randint(-1, 1)", "chance(25%)"}
	if depth > 0 {
		forms = []string{
			"(_ + _)", "(_ - _)", "(_ * _)", "(_ / _)", "(_ < _)", "(_ == _)", "(_ and _)", "(_ or _)", "(not _)", "(-_)",
			"if(_, _, _)", "max(_, _)", "mod(_, 3)", "round(_)", "limit(_, 2)", "twice(_)", "ignore(_)", "chance(_ / 4)",
			"(min(_, 2))d(min(_, 3))", "2d3ro<=(_)dh(_)cs>(_)", "(_ <= 2)", "(_ != 1)", "(_ >= _)", "pick(1 -> _, max(0, _) -> _)",
		}
	}
	text := forms[r.Below(len(forms))]
	for strings.Contains(text, "_") {
		text = strings.Replace(text, "_", randomFormula(r, r.Below(depth)), 1)
	}
	return text
}

// byEveryBranch runs compiled closures through each combination of their dice. It gives up past a budget.
func byEveryBranch(n *Node, vars int) (chances map[float64]float64, err error) {
	var walk dist.Walk
	env, run, paths := Env{Vars: make([]float64, vars), Walk: &walk}, n.Compile(), 0
	chances = map[float64]float64{}
	for walk.Start(); walk.Next() && env.Err == nil; paths++ {
		if paths > 20_000 {
			return nil, ErrTooManyOutcomes
		}
		value := run(&env)
		chances[value] += walk.P
	}
	return chances, env.Err
}

// checkAgreement holds a formula's enumeration against its sampling code.
func checkAgreement(t *testing.T, text string) {
	e, err := parse(text)
	if err != nil {
		_ = err.Error()
		return
	}
	b := Builder{Globals: testGlobals()}
	n, err := b.Build(e, nil)
	if err != nil {
		return
	}
	joint, err := NewProgram(nil, n).Enumerate(make([]float64, b.Vars()), 20_000)
	if errors.Is(err, ErrTooManyOutcomes) {
		return
	}
	want, walkErr := byEveryBranch(n, b.Vars())
	if errors.Is(walkErr, ErrTooManyOutcomes) {
		return
	}
	if (err == nil) != (walkErr == nil) {
		t.Fatalf("%s: enumerated with %v, and sampled with %v", text, err, walkErr)
	}
	if err != nil {
		return
	}
	got := joint.Column(0)
	for _, o := range got {
		if len(got) != len(want) || math.Abs(o.P-want[o.Value]) > 1e-11 {
			t.Fatalf("%s: enumerated as %v, and sampled as %v", text, got, want)
		}
	}
}

func TestEnumerationAgreesWithSampling(t *testing.T) {
	stream := dist.Rand(1)
	for range testenv.Count(500, 2000) {
		checkAgreement(t, randomFormula(&stream, 4))
	}
}

func FuzzFormula(f *testing.F) {
	for _, text := range []string{"4d6kh3 + 85%", "if(d20 >= 6, twice(3d7), -2^2)", "pick(1 -> fire, 2 -> ice) == ice", "a.b[1, (2)d(3)]", "mean(d4) or not 1e3"} {
		f.Add(text)
	}
	f.Fuzz(checkAgreement)
}

func sampler(tb testing.TB) (Func, *Env) {
	e, err := parse("if(d20 >= 6 or chance(5%), twice(4d6kh3) * pick(1 -> 1.5, 3 -> 1), randint(0, d4))")
	if err != nil {
		tb.Fatal(err)
	}
	b := Builder{Globals: testGlobals()}
	n, err := b.Build(e, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return n.Compile(), &Env{Vars: make([]float64, b.Vars())}
}

func TestSamplingFitsAndAllocatesNothing(t *testing.T) {
	const runs, hit = 200_000, 1 - 0.25*0.95
	run, env := sampler(t)
	total := 0.0
	allocations := testing.AllocsPerRun(runs-1, func() { total += run(env) })
	if want := hit*2*15869/1296*1.125 + (1-hit)*1.25; allocations != 0 || math.Abs(total/runs-want) > 0.12 {
		t.Errorf("%v allocations a roll, and a mean of %v where %v was expected", allocations, total/runs, want)
	}
}

func BenchmarkSample(b *testing.B) {
	run, env := sampler(b)
	b.ReportAllocs()
	for b.Loop() {
		run(env)
	}
}
