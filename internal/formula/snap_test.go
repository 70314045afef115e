package formula

import (
	"fmt"
	"strings"
	"testing"
)

// everyWay evaluates a formula in x and y folded, compiled and enumerated, with each of them a constant or a variable.
func everyWay(t *testing.T, text string, x, y, want float64) {
	t.Helper()
	for variables := range 4 {
		vars := []float64{x, y}
		n := built(t, text, func(ref *Expr, _ []*Node) (*Node, error) {
			slot := strings.Index("xy", ref.Name())
			if variables>>slot&1 == 1 {
				return Var(slot), nil
			}
			return Const(vars[slot]), nil
		})
		joint, err := NewProgram(nil, n).Enumerate(vars, FullWork)
		if got := n.Compile()(&Env{Vars: vars}); err != nil || got != want || joint.Values[0] != want {
			t.Fatalf("%s for %v and %v is %v compiled and %v (%v) enumerated, want %v", text, x, y, got, joint, err, want)
		}
	}
}

func TestPercentagesAgreeWithWholeNumberArithmetic(t *testing.T) {
	for _, total := range []int64{90, 100, 1300, 1e8, 7e10, 1e14} {
		for percent := int64(1); percent < 100; percent += 4 {
			share, whole := float64(float64(percent)/100*float64(total)), percent*total/100
			everyWay(t, "floor(x)", share, 0, float64(whole))
			everyWay(t, "ceil(x)", share, 0, float64((percent*total+99)/100))
			everyWay(t, "round(x)", share, 0, float64((percent*total+50)/100))
			if percent*total%100 == 0 {
				everyWay(t, "mod(x, 7)", share, 0, float64(whole%7))
			}
			for hp := whole - 1; hp <= whole+1; hp++ {
				a, b := 100*hp, percent*total
				for symbol, want := range map[string]bool{"<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b, "==": a == b, "!=": a != b} {
					everyWay(t, "x "+symbol+" y", float64(hp), share, truth(want))
					everyWay(t, "-y "+symbol+" -x", float64(hp), share, truth(want))
				}
			}
		}
	}
}

func TestWhatSnapsAndWhatDoesNot(t *testing.T) {
	for _, c := range []struct {
		text       string
		x, y, want float64
	}{
		{"mod(x, y)", 0.3, 0.1, 0}, {"mod(x, y)", -0.3, 0.1, 0}, {"mod(x, y)", 1e8 + 0.1, 0.1, 0}, {"mod(x, y)", 1<<53 - 1, 2, 1},
		{"x + y - 0.3 == 0", 0.1, 0.2, 1}, {"x < y", 1, 1 + 1e-8, 1}, {"x == y", 1 << 50, 1<<50 + 1, 0}, {"x < y", 1<<53 - 1, 1 << 53, 1},
		{"floor(x)", 1e15 + 0.5, 0, 1e15}, {"round(x)", 1<<52 + 1, 0, 1<<52 + 1}, {"floor(x / y)", 1e13 - 1, 1e6, 1e7 - 1},
		{"if(x, 2, 3)", 1e-12, 0, 2}, {"x and y", 1e-12, 1e-12, 1}, {"not x", 1e-12, 0, 0},
	} {
		everyWay(t, c.text, c.x, c.y, c.want)
	}
}

func TestEveryKeyOfATableSnaps(t *testing.T) {
	table := &Table{Name: "t", Keys: []string{"a", "b"}, Columns: []string{"c"}, Between: BetweenError, Beyond: BeyondError}
	table.Cells = func(string) ([]*Expr, error) {
		one, _ := parse("1")
		two, _ := parse("2")
		return []*Expr{one, two}, nil
	}
	table.Index([][]float64{{63, 57e6}, {0.3, 63}})
	g := &Globals{Tables: map[string]*Table{"t": table}}
	for i, keys := range []string{"70% * 90, 57% * 1e8", "0.1 + 0.2, 70% * 90"} {
		e, _ := parse(fmt.Sprintf("t.c[%s]", keys))
		if d, err := g.Distribution(e); err != nil || d.Mean() != float64(i+1) {
			t.Errorf("%s: %v, %v", e, d, err)
		}
	}
}
