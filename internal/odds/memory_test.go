package odds

import (
	"fmt"
	"math"
	"testing"
)

func TestMemoryChangesNoAnswer(t *testing.T) {
	r, shared := loadFile(t, "diku"), &Memory{}
	for level := 8; level <= 39; level += 3 {
		for _, changes := range []string{":ac=3", ":ac=-2:hp=hp*1.1", "+sanctuary:hp=hp/2"} {
			fight := fmt.Sprintf("mob@%d%s vs mob@%[1]d", level, changes)
			plan := prepare(t, r, fight)
			plain := must(Solve(t.Context(), plan, Options{}))(t)
			fresh := must(Solve(t.Context(), plan, Options{Memory: &Memory{}}))(t)
			reused := must(Solve(t.Context(), plan, Options{Memory: shared}))(t)
			if reused.Win != fresh.Win || math.Abs(reused.Win-plain.Win) > 1e-10 || math.Abs(reused.Rounds-plain.Rounds) > 1e-7 {
				t.Errorf("%s: win is %.13f alone, %.13f with an empty memory and %.13f with a used one", fight, plain.Win, fresh.Win, reused.Win)
			}
		}
	}
	if len(shared.sums) == 0 {
		t.Error("the memory was never used")
	}
}
