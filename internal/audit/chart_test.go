package audit

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
)

func TestChartIgnoresOutliers(t *testing.T) {
	text, rng := "Name,Rank,HP,Armour,Note\n", rand.New(rand.NewPCG(3, 4))
	for level := 1; level <= 20; level++ {
		for i := range 7 {
			hp := 10*level + 20 + rng.IntN(5) - 2
			switch {
			case level == 13:
				continue
			case level == 8 && i > 1 || level == 20 && i > 0 || rng.IntN(12) == 0:
				hp = 30000
			}
			text += fmt.Sprintf("m%d-%d,%d,%d,%d,plain\n", level, i, level, hp, 10-level)
		}
	}
	text += "god,250,9999,-99,divine\n"
	r := load(t, "starter")
	chart := must(FitChart(r, read(t, r, filepath.Join(folder(t, map[string]string{"m.csv": text}), "m.csv")), ChartOptions{LevelField: "Rank"}))(t)
	if !slices.Equal(chart.Fields, []string{"hp", "armour"}) || len(chart.Rows) != 20 {
		t.Fatalf("got columns %q and %d rows", chart.Fields, len(chart.Rows))
	}
	for _, row := range chart.Rows {
		if math.Abs(row.Cells[0].Mean-(10*row.Level+20)) > 2 || row.Cells[1].Mean != 10-row.Level {
			t.Errorf("level %v: got %+v", row.Level, row.Cells)
		}
	}
}

func TestChartOfTbaMUDIsItsFormulas(t *testing.T) {
	r := load(t, "diku") // whose own chart plays no part
	for _, row := range must(FitChart(r, read(t, r, shared(t, "worlds/tbamud")), ChartOptions{}))(t).Rows[1:] {
		l := int(row.Level)
		damage := fmt.Sprintf("%dd%d+%d", max(1, l/6), max(2, l/6), l/6)
		if l < 6 {
			damage = "1d2"
		}
		var got []any
		for _, cell := range row.Cells {
			got = append(got, cell.Text)
		}
		if want := fmt.Sprintln(fmt.Sprintf("%dd%[1]d+%d", l/5, 10*l), 20-l/3, (100-6*l)/10, damage, 100*l*l, 10*l); fmt.Sprintln(got...) != want {
			t.Errorf("level %d: got %v, want %s", l, got, want)
		}
	}
}
