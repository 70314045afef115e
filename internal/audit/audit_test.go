package audit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// The stats of levels 5, 12 and 20 in diku's chart, copied from it.
const (
	level5  = "16 5 1d12+60 2d4+0"
	level12 = "9 2 1d13+147 2d7+1"
	level20 = "1 0 1d13+247 3d6+4"
)

func audited(t *testing.T, r *rules.Ruleset, mobs ...mob) map[string]*Creature {
	t.Helper()
	return byID(must(Run(t.Context(), r, worldOf(t, r, mobs...), Options{}))(t))
}

func kindsOf(c *Creature) string {
	var kinds []string
	for _, f := range c.Findings {
		kinds = append(kinds, string(f.Kind))
	}
	return strings.Join(kinds, " ")
}

func TestStandardMobsAreAtTheirLevel(t *testing.T) {
	r := load(t, "tba")
	var mobs []mob
	for level := range 37 { // past both ends of tbaMUD's formulas, which clamp
		l := max(1, min(34, level))
		stats := fmt.Sprintf("%d %d %d %dd%[4]d+%d %dd%d+%d", level, 20-l/3, (100-6*l)/10, l/5, 10*l, max(1, l/6), max(2, l/6), l/6)
		mobs = append(mobs, mob{id: level, stats: stats, exp: 100 * l * l})
	}
	for id, c := range audited(t, r, mobs...) {
		if c.Effective != c.Level || !c.Matches() || len(c.Findings) > 0 {
			t.Errorf("mob %s: effective level %v, findings %v", id, c.Effective, c.Findings)
		}
	}
}

func TestFindings(t *testing.T) {
	creatures := audited(t, load(t, "diku"),
		mob{id: 1, stats: "12 " + level12, exp: 13000},
		mob{id: 2, stats: "12 " + level20, exp: 40000},
		mob{id: 3, stats: "12 " + level5, exp: 900},
		mob{id: 4, stats: "12 " + level12, exp: 130000},
		mob{id: 5, stats: "12 " + level12, exp: 1300},
		mob{id: 6, stats: "60 " + level20, exp: 40000},
		mob{id: 7, stats: "12 -10 -10 1d1+30000 9d9+9", exp: 600000},
		mob{id: 8, stats: "12 20 10 1d1+0 1d1+0", exp: 10},
		mob{id: 9, stats: "12 9 2 4d6+140 1d15+1", exp: 13000}, // other dice with conforming means
		mob{id: 10, stats: "12 9 2 1d1+40000 2d7+1", exp: 13000},
	)
	for id, want := range map[string]struct {
		effective     float64
		beyond, kinds string
	}{
		"1": {12, "", ""},
		"2": {20, "", "too_strong off_standard"},
		"3": {5, "", "too_weak off_standard"},
		"4": {12, "", "reward_high off_standard"},
		"5": {12, "", "reward_low off_standard"},
		"6": {20, "", "too_weak beyond_chart"},
		"7": {39, Above, "too_strong off_standard beyond_chart"},
		"8": {0, Below, "too_weak off_standard beyond_chart"},
		"9": {12, "", ""},
	} {
		if c := creatures[id]; math.Abs(c.Effective-want.effective) > 0.02 || c.Beyond != want.beyond || kindsOf(c) != want.kinds {
			t.Errorf("mob %s: got %v %q %q, want %+v", id, c.Effective, c.Beyond, kindsOf(c), want)
		}
	}
	if first := creatures["10"].Findings[0]; first.Kind != "overflow" || first.Severity != Error {
		t.Errorf("the worst finding of a mob with 40,001 hit points is %+v", first)
	}
}

// The search must end between the two levels that a fight against every level finds.
func TestEffectiveLevelIsWhereTheFightsTurn(t *testing.T) {
	r := load(t, "diku")
	b := worldOf(t, r,
		mob{id: 1, stats: "3 5 -2 9d9+300 2d6+2"}, mob{id: 2, stats: "30 18 8 3d8+40 1d20+0"},
		mob{id: 3, stats: "12 " + level12, flags: "0 h"}, mob{id: 4, stats: "12 " + level12, keys: "Str: 25\nDex: 18"})
	for _, c := range must(Run(t.Context(), r, b, Options{}))(t).Creatures {
		turn := -1.0
		for level := 0; level <= 39 && turn < 0; level++ {
			fight := must(rules.ParseFight(diag.NewSource("", fmt.Sprintf("%s vs mob@%d", c.Record.ID, level))))(t)
			encounter := must(r.Encounter(fight, rules.Casting{Find: b.Finder()}))(t)
			plan := must(compile.Prepare(r, encounter, compile.Options{Ties: rules.TiesRandom}))(t)
			if must(odds.Solve(t.Context(), plan, odds.Options{}))(t).Win < 0.5 {
				turn = float64(level)
			}
		}
		if c.Effective <= turn-1 || c.Effective >= turn {
			t.Errorf("mob %s first loses to level %v, but its effective level is %v", c.Record.ID, turn, c.Effective)
		}
	}
}

func TestTrueStrength(t *testing.T) {
	r := load(t, "diku")
	standard := "12 " + level12
	dir := folder(t, map[string]string{
		"1.mob": mobFile(mob{id: 101, stats: standard, exp: 13000}, mob{id: 102, stats: standard, exp: 13000, flags: "0 h"},
			mob{id: 103, stats: standard, exp: 13000, keys: "Str: 25"}, mob{id: 104, stats: standard, exp: 13000, flags: "a b"}),
		"1.zon": "#1\nThe Yard~\n100 199 10 2\nM 0 101 1 100\nE 1 150 1 16\nS\n$\n",
		"1.obj": "#150\naxe~\nan axe~\nAn axe lies here.~\n~\n5 0 8193\n0 6 8 3\n10 100 10\n$\n",
	})
	creatures := byID(must(Run(t.Context(), r, read(t, r, dir), Options{}))(t))
	for id, extra := range map[string]string{"101": "weapon 6d8", "102": "sanctuary", "103": "str 25"} {
		if c := creatures[id]; !c.Matches() || !c.Has(TooStrong) || !slices.Equal(c.Extras, []string{extra}) {
			t.Errorf("mob %s with %s: effective level %v, extras %q", id, extra, c.Effective, c.Extras)
		}
	}
	if c := creatures["104"]; c.Effective != 12 || !slices.Equal(c.Unpriced, []string{"a special procedure"}) {
		t.Errorf("a mob with the special flag: effective level %v, unpriced %q", c.Effective, c.Unpriced)
	}
}

func TestAllowList(t *testing.T) {
	r := load(t, "diku")
	b := worldOf(t, r, mob{id: 1, stats: "5 " + level20}, mob{id: 2, stats: "5 " + level20}, mob{id: 3, stats: "5 " + level20}, mob{id: 3, stats: "5 " + level20})
	allow := must(ParseAllow(diag.NewSource("allow.csv", "Reason;ID\r\nShops;2-3\r\nGone;99\r\n")))(t)
	report := must(Run(t.Context(), r, b, Options{Allow: allow}))(t)
	var got []string
	for _, c := range report.Creatures {
		got = append(got, fmt.Sprint(c.Record.ID, " ", c.Allowed, " ", c.Findings[0].Kind, " ", c.Findings[0].Allowed))
	}
	// Nothing excuses a fault in the file.
	if want := []string{"3 Shops duplicate false", "1  too_strong false", "2 Shops too_strong true", "3 Shops too_strong true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if last := report.Problems[len(report.Problems)-1]; Kind(last.Kind) != UnusedAllow || last.Span.Position().Line != 3 {
		t.Errorf("the entry for nobody gave %+v", last)
	}
	if _, err := ParseAllow(diag.NewSource("allow.csv", "id,reason\n3,\n")); err == nil || !strings.Contains(err.Error(), "allow.csv:2") {
		t.Errorf("an entry without a reason gave %v", err)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	r := load(t, "diku")
	b := read(t, r, generateWorld(t, "diku", 60))
	one := must(Run(t.Context(), r, b, Options{Solving: odds.Options{Workers: 1}}))(t)
	if all := must(Run(t.Context(), r, b, Options{}))(t); !reflect.DeepEqual(one, all) {
		t.Error("one worker and several gave different reports")
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Run(stopped, r, b, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled audit gave %v", err)
	}
}

const d20 = "../../examples/rulesets/d20"

func TestOneBadRecordLeavesTheRest(t *testing.T) {
	r := load(t, d20)
	dir := folder(t, map[string]string{"m.csv": "Name,CR,XP,AC,Hit Points,To Hit,Damage\nA,1,200,12,4d8+12,4,1d6+6\nB,1,200,12,lots,4,1d6\nC,1,200,,4d8,4,1d6\nD,1,200,12,4d8,4,1d6 or 1d8\n"})
	report := must(Run(t.Context(), r, read(t, r, filepath.Join(dir, "m.csv")), Options{}))(t)
	if len(report.Creatures) != 1 || report.Creatures[0].Effective != 1 || len(report.Problems) != 3 {
		t.Fatalf("got %d creatures and problems %+v", len(report.Creatures), report.Problems)
	}
	for i, p := range report.Problems {
		if Kind(p.Kind) != Unmeasured || p.Span.Position().Line != i+3 {
			t.Errorf("got %s at %s: %s", p.Kind, p.Span.Position(), p.Message)
		}
	}
}

// Poison makes a fight depend on its state, so it is sampled.
func TestSampledFights(t *testing.T) {
	dir := folder(t, map[string]string{"steelyard.yaml": "format: 1\nextends: diku\ncreatures:\n  mob:\n    with: {snake: true}\n"})
	creatures := audited(t, load(t, dir), mob{id: 1, stats: "5 " + level5, exp: 900}, mob{id: 2, stats: "9 " + level12})
	if c := creatures["1"]; !c.Sampled || c.Effective != 5 {
		t.Errorf("a standard mob is at %v", c.Effective)
	}
	if c := creatures["2"]; math.Abs(c.Effective-12) > 0.3 {
		t.Errorf("a mob with level 12's stats is at %v", c.Effective)
	}
}

// The counts of matching mobs were worked out from the files without Steelyard.
func TestRealWorlds(t *testing.T) {
	for _, known := range []struct {
		ruleset, path       string
		creatures, matching int
	}{
		{"tba", "worlds/tbamud", 3705, 3635}, {"diku", "worlds/circle31", 569, 41},
		{"diku", "worlds/diku", 150, -1}, {"rom", "worlds/rom24", 986, -1}, {d20, "bestiaries/srd-monsters.csv", 334, -1},
	} {
		r := load(t, known.ruleset)
		b := read(t, r, shared(t, known.path))
		report, matching, off := must(Run(t.Context(), r, b, Options{}))(t), 0, 0
		for _, c := range report.Creatures {
			if c.Matches() {
				matching++
			}
			if c.Has(OffStandard) || !c.Charted {
				off++
			}
		}
		if len(report.Creatures) != known.creatures || matching+off != known.creatures || known.matching >= 0 && matching != known.matching {
			t.Errorf("%s: %d creatures, %d matching and %d off the standard", known.path, len(report.Creatures), matching, off)
		}
		if fits := Fits(b.Records); b.Format.IsWorld() && fits[0].Ruleset != known.ruleset {
			t.Errorf("%s fits %+v", known.path, fits)
		}
	}
}

func TestAWordIsNeverTakenForANumber(t *testing.T) {
	r := load(t, d20)
	const header, fine = "Name,CR,XP,AC,Hit Points,Damage,Second To Hit,Second Damage\n", "Fine,1,200,12,30,1d6,,\n"
	for _, row := range []string{"Odd,1,200,12,30,1d6,4,none\n", "Odd,1,200,12,30,1d6,n/a,1d4\n", "Odd,40,200,tough,30,1d6,,\n"} {
		b := read(t, r, filepath.Join(folder(t, map[string]string{"m.csv": header + fine + row}), "m.csv"))
		if report := must(Run(t.Context(), r, b, Options{}))(t); len(report.Problems) != 1 || report.Problems[0].ID != "Odd" {
			t.Errorf("%q gave the problems %+v", row, report.Problems)
		}
	}
}
