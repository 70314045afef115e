package formula

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/steelyard/steelyard/internal/dist"
)

func TestKnownAnswersOfDice(t *testing.T) {
	for text, want := range map[string]float64{
		"1d6!": 4.2, "d6!": 4.2, "3d6! + 1": 13.6, "2d1!": 102, "20d20!": 210 * 20.0 / 19, "d6!==7": 1.0 / 36, "d6! == 6": 0, "3d6!=4": 213.0 / 216,
		"4d6dl1": 15869.0 / 1296, "4D6DL": 15869.0 / 1296, "2d20dh1": 7.175, "2d6dl2": 0, "2d6dl(-1)": 7, "4d(6)dl(level - 6)": 15869.0 / 1296,
		"2d6ro<=2": 25.0 / 3, "2d6ro < 3": 25.0 / 3, "1d20ro1": 10.975, "1d20ro=1": 10.975, "1d6ro<=6": 3.5, "1dFro=-1": 1.0 / 3,
		"10d10cs>=7": 4, "10d10cs>=level": 4, "10d10cs>=7 + 1": 5, "2d2cs2>=1": 0.75, "3d6cs>6": 0, "9d10!cs>=8": 3, "10d10>=7": 1, "3d100cs<=(70% * 90)": 1.89,
		"4dF == 0": 19.0 / 81, "4df + 2": 2, "2dFkh1": 4.0 / 9, "d%": 50.5, "2d%kl1": 33.835, "(2)d% - 1": 100, "2d(3)or 0": 1,
	} {
		if d, err := distribution(text); err != nil || math.Abs(d.Mean()-want) > 1e-11 || math.Abs(d.Total()-1) > 1e-12 {
			t.Errorf("%s: got %v (%v), want a mean of %v", text, d.Mean(), err, want)
		}
	}
	if d, _ := distribution("20d20!"); d.Min() != 20 || d.Max() != 20*20*51 {
		t.Errorf("20d20! runs from %v to %v", d.Min(), d.Max())
	}
}

// byHand rolls dice as the manual says, through every branch. It rerolls ones, and counts faces of 2 or more.
func byHand(count, sides int, reroll, explode bool, keep string, counted bool) map[float64]float64 {
	chances := map[float64]float64{}
	var walk dist.Walk
	for walk.Start(); walk.Next(); {
		var faces []int
		for rolled, extra := 0, 0; rolled < count; {
			face := 1 + walk.Below(sides)
			if reroll && face == 1 {
				face = 1 + walk.Below(sides)
			}
			faces = append(faces, face)
			if extra++; !explode || face < sides || extra > 50 {
				rolled, extra = rolled+1, 0
			}
		}
		slices.Sort(faces)
		faces = map[string][]int{"": faces, "kl1": faces[:1], "kh1": faces[len(faces)-1:], "dl1": faces[1:], "dh1": faces[:len(faces)-1]}[keep]
		sum := 0.0
		for _, face := range faces {
			if counted {
				face = min(1, face-1)
			}
			sum += float64(face)
		}
		chances[sum] += walk.P
	}
	return chances
}

func TestModifiersAgreeWithEveryRoll(t *testing.T) {
	check := func(count, sides int, reroll, explode bool, keep string, counted bool) {
		text := fmt.Sprintf("%dd%d", count, sides) + map[bool]string{true: "ro<2"}[reroll] + map[bool]string{true: "!"}[explode] + keep + map[bool]string{true: "cs>=2"}[counted]
		want := byHand(count, sides, reroll, explode, keep, counted)
		got, err := distribution(text)
		if err != nil || len(got) != len(want) || slices.ContainsFunc(got, func(o dist.Outcome) bool { return !(math.Abs(o.P/want[o.Value]-1) < 1e-11) }) {
			t.Errorf("%s is %v (%v), want %v", text, got, err, want)
		}
		checkAgreement(t, text)
	}
	for _, counted := range []bool{false, true} {
		check(1, 6, false, true, "", counted)
		check(2, 3, false, true, "", counted)
		for _, keep := range []string{"", "kl1", "kh1", "dl1", "dh1"} {
			for count := 1; count <= 4; count++ {
				for sides := 1; sides <= 4; sides++ {
					check(count, sides, false, false, keep, counted)
					check(count, sides, true, false, keep, counted)
				}
			}
		}
	}
}

func built(t *testing.T, text string, scope Scope) *Node {
	t.Helper()
	e, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	n, err := (&Builder{Globals: testGlobals()}).Build(e, scope)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

// A die of 1d4ro1! shows 1 with chance 1/16 and each other face with 5/16: 46/16 a die, and 16/11 dice.
func TestExtraDiceAreRerolledToo(t *testing.T) {
	const runs, want = 100_000, 46.0 / 11
	run, env, total := built(t, "1d4ro1!", nil).Compile(), &Env{}, 0.0
	allocations := testing.AllocsPerRun(runs-1, func() { total += run(env) })
	if d, _ := distribution("1d4ro1!"); allocations != 0 || math.Abs(total/runs-want) > 0.04 || math.Abs(d.Mean()-want) > 1e-12 {
		t.Errorf("%v allocations, sampled %v and exactly %v, want %v", allocations, total/runs, d.Mean(), want)
	}
}

func TestModifiersShowInShapesAndTraces(t *testing.T) {
	shapes := map[string]bool{}
	for _, text := range []string{"3d3", "3d3!", "3dF", "3d3kh1", "3d3kl1", "3d3dh1", "3d3dl1", "3d3ro<2", "3d3ro>2", "3d3cs<2", "3d3cs>2"} {
		n, env := built(t, text, nil), &Env{Tracing: true}
		shape, _ := NewProgram(nil, n).AppendShape(nil, nil)
		if value := n.Compile()(env); shapes[string(shape)] || env.Trace[0].Formula != text || env.Trace[0].Value != value {
			t.Errorf("%s shares a shape, or is traced as %v", text, env.Trace)
		}
		shapes[string(shape)] = true
	}
}

func TestWordsThatLookLikeDiceStayNames(t *testing.T) {
	for _, name := range []string{"df", "dF", "d6ro", "d10cs", "d6dl1", "dl", "dh1", "ro", "cs"} {
		n := built(t, "1 + "+name+" <= 3", func(*Expr, []*Node) (*Node, error) { return Const(2), nil })
		if !IsName(name) || !n.Is(1) {
			t.Errorf("%s is not read as a name", name)
		}
	}
}

func TestNotesPointToCounting(t *testing.T) {
	for text, want := range map[string][]string{
		"10d10>=7": {"10d10>=7 compares the sum of the dice. To count the dice that pass, write 10d10cs>=7."},
		"2d6 >= 7": nil, "d20 >= 7": nil, "2d20kh1 >= 7": nil, "10d10cs>=7 >= 3": nil,
	} {
		if e, _ := parse(text); !slices.Equal(e.Notes(), want) {
			t.Errorf("%s: %q", text, e.Notes())
		}
	}
}
