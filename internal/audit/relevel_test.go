package audit

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/rules"
)

func TestRelevel(t *testing.T) {
	diku, tba := load(t, "diku"), load(t, "tba")
	for _, c := range []struct {
		name         string
		r            *rules.Ruleset
		before       mob
		o            RelevelOptions
		stats, money string
	}{
		// Gold is 0.25 × 254 hp × 14.5 damage × 1.95 for THAC0 × 1.5 for AC.
		{"to a level", diku, mob{stats: "12 " + level12, exp: 1}, RelevelOptions{Level: new(20.0)}, "20 " + level20, "2693 40000"},
		{"by levels", diku, mob{stats: "12 3 3 3d3+3 3d3+3"}, RelevelOptions{By: 8}, "20 " + level20, "2693 40000"},
		{"back to the standard", diku, mob{stats: "20 3 3 3d3+3 3d3+3"}, RelevelOptions{}, "20 " + level20, "2693 40000"},
		// Twice the hit points and experience, and AC 3 better: 0.25 × 508 × 14.5 × 1.95 × 1.65.
		{"keeping offsets", diku, mob{stats: "12 9 -1 1d1+307 2d7+1", exp: 26000}, RelevelOptions{By: 8, KeepOffsets: true}, "20 1 -3 1d13+501 3d6+4", "5925 80000"},
		// A tenth of level 1's 16.5 hit points leaves no room for its 1d12.
		{"keeping a weakling alive", diku, mob{stats: "20 1 0 1d1+24 3d6+4", exp: 40000}, RelevelOptions{Level: new(1.0), KeepOffsets: true}, "1 20 9 1d2+0 1d5+0", "1 100"},
		{"tbaMUD's own spelling", tba, mob{stats: "20 3 3 3d3+3 3d3+3"}, RelevelOptions{Level: new(5.0)}, "5 19 7 1d1+50 1d2+0", "50 2500"},
		{"and its dice of no sides", tba, mob{stats: "20 3 3 3d3+3 3d3+3"}, RelevelOptions{Level: new(3.0)}, "3 19 8 0d0+30 1d2+0", "30 900"},
	} {
		plan := must(Relevel(t.Context(), c.r, worldOf(t, c.r, c.before), c.o))(t)
		if got := string(plan.Files[0].New); !strings.Contains(got, "\n"+c.stats+"\n"+c.money+"\n") {
			t.Errorf("%s: want %s and %s in\n%s", c.name, c.stats, c.money, got)
		}
	}
}

func TestRelevelSkipsOrRefuses(t *testing.T) {
	r := load(t, "diku")
	b := worldOf(t, r, mob{id: 1, stats: "12 " + level12}, mob{id: 2, stats: "38 " + level12}, mob{id: 3, stats: "5 16 5 1d1+30000 2d4+0"})
	shops := Options{Allow: []rules.Exception{{Who: "3", Reason: "a shop"}}}
	plan := must(Relevel(t.Context(), r, b, RelevelOptions{Options: shops, By: 3}))(t)
	if len(plan.Creatures) != 1 || len(plan.Skipped) != 2 || !strings.Contains(plan.Skipped[0].Reason, "no level 41") {
		t.Errorf("got %+v and skipped %+v", plan.Creatures, plan.Skipped)
	}
	for id, want := range map[string]string{"2": "no level 41, only 0..39", "3": "holds"} {
		shops.IDs = []string{id}
		if _, err := Relevel(t.Context(), r, b, RelevelOptions{Options: shops, By: 3, KeepOffsets: true}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("mob %s: got %v, want %q", id, err, want)
		}
	}
	if plan := must(Relevel(t.Context(), r, b, RelevelOptions{Kinds: []Kind{TooWeak}}))(t); len(plan.Creatures) != 1 || plan.Creatures[0].Record.ID != "2" {
		t.Errorf("the weak ones are %+v", plan.Creatures)
	}
}

func TestKeepingOffsetsKeepsTypedDamage(t *testing.T) {
	r := load(t, d20)
	plan := must(Relevel(t.Context(), r, read(t, r, d20+"/monsters.csv"), RelevelOptions{
		Options: Options{Selection: Selection{IDs: []string{"slagback"}}}, By: 2, KeepOffsets: true,
	}))(t)
	if got := string(plan.Files[0].New); !regexp.MustCompile(`Slagback,7,2900,.*d6\+\d+ slashing plus 1d6 fire,`).MatchString(got) {
		t.Errorf("got\n%s", got)
	}
}

var numbers = regexp.MustCompile(`[-+.\d]+`)

func TestRelevellingRealWorldsChangesOnlyNumbers(t *testing.T) {
	for path, ruleset := range map[string]string{"diku": "diku", "circle31": "diku", "tbamud": "tba", "rom24": "rom"} {
		r, dir := load(t, ruleset), filepath.Join(t.TempDir(), path)
		if err := os.CopyFS(dir, os.DirFS(shared(t, "worlds/"+path))); err != nil {
			t.Fatal(err)
		}
		before := read(t, r, dir)
		plan := must(Relevel(t.Context(), r, before, RelevelOptions{Level: new(17.0)}))(t)
		for _, file := range plan.Files {
			if numbers.ReplaceAllString(string(file.Old), "#") != numbers.ReplaceAllString(string(file.New), "#") {
				t.Errorf("%s: more than numbers changed", file.Path)
			}
			if err := os.WriteFile(file.Path, file.New, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		after := read(t, r, dir)
		if len(plan.Creatures) != len(before.Records) || len(after.Records) != len(before.Records) || len(after.Problems) > len(before.Problems) {
			t.Fatalf("%s: %d of %d mobs were relevelled, and %d read back", path, len(plan.Creatures), len(before.Records), len(after.Records))
		}
		for i, c := range plan.Creatures {
			readsBack(t, after.Records[i], c.Edits)
		}
		if again := must(Relevel(t.Context(), r, after, RelevelOptions{}))(t); len(again.Files) > 0 {
			t.Errorf("%s: a second reset changes\n%s", path, again.Files[0].Diff())
		}
		for _, c := range must(Run(t.Context(), r, after, Options{}))(t).Creatures {
			if !c.Matches() || ruleset != "rom" && c.Extras == nil && c.Effective != 17 {
				t.Errorf("%s: mob %s is at %v, with %+v", path, c.Record.ID, c.Effective, c.Fields)
			}
		}
	}
}

func readsBack(t *testing.T, record *bestiary.Record, edits []Edit) {
	t.Helper()
	for _, edit := range edits {
		if got := must(fieldValue(record.Field(edit.Field)))(t); got.text != edit.New {
			t.Errorf("mob %s: wrote %s %s, and read %s", record.ID, edit.Field, edit.New, got.text)
		}
	}
}

func TestForkThatKeepsHitrollInTheTHAC0Field(t *testing.T) {
	fork := func(stats string) *rules.Ruleset {
		return load(t, folder(t, map[string]string{"steelyard.yaml": "format: 1\nextends: diku\nbestiary:\n  stats:\n    " + stats}))
	}
	r := fork("thac0: 20 - record.thac0\n")
	b := worldOf(t, r, mob{stats: "12 11 2 1d13+147 2d7+1", exp: 13000})
	if c := must(Run(t.Context(), r, b, Options{}))(t).Creatures[0]; !c.Matches() || c.Effective != 12 {
		t.Errorf("hitroll 11 is THAC0 9, but got %v and %+v", c.Effective, c.Fields)
	}
	if got := string(must(Relevel(t.Context(), r, b, RelevelOptions{Level: new(20.0)}))(t).Files[0].New); !strings.Contains(got, "\n20 19 0 ") {
		t.Errorf("THAC0 1 is hitroll 19, but got\n%s", got)
	}
	if _, err := Relevel(t.Context(), fork("hp: 10 * record.hp\n"), b, RelevelOptions{}); err == nil || !strings.Contains(err.Error(), "under fields") {
		t.Errorf("hit points in tens, which no dice can undo, gave %v", err)
	}
}
