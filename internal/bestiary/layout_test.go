package bestiary

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

// fork loads a ruleset that changes some lines of a built-in's layout. They start on its line 5.
func fork(base, layout string) (*rules.Ruleset, error) {
	text := "format: 1\nextends: " + base + "\nbestiary:\n  layout:\n    " + strings.ReplaceAll(layout, "\n", "\n    ") + "\n"
	return rules.Load("fork.yaml", rules.Options{Read: func(path string) ([]byte, error) {
		if path != "fork.yaml" {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}})
}

const (
	circleMob = "#5\nrat~\na rat~\nA rat.\n~\n~\n8 0 0 S\n3 18 7 2d6+30 1d4+1\n12 350\n8 8 0\n$\n"
	romMob    = "#MOBILES\n#5\nrat~\na rat~\nA rat.\n~\n~\nhuman~\nA B 0 0\n3 0 2d6+30 1d1+99 1d4+1 bite\n7 7 7 9\n0 0 0 0\nstand stand male 12\n0 0 small 0\n#0\n#$\n"
)

// Each of the forks changes some text of a stock mob, and says so in its layout.
var forks = []struct{ base, old, new, layout, fields string }{
	{"diku", "~\n8 0", "~\nIt dies.\nAlas.~\n8 0", "mob: {strings: keywords~ name~ _~ _~ death~}", "level=3 death="},
	{"diku", "12 350", "2d5+12 350", "mob: {rewards: 'gold:dice exp'}", "gold=2d5+12 gold_bonus=12 exp=350"},
	{"diku", "12 350", "2d5-1 350", "mob: {rewards: 'gold:roll exp'}", "gold=2d5-1"},
	{"diku", "12 350", "12 350\n4 9", "mob: {rewards: gold exp / race class}", "class=9 position=8"},
	{"diku", "12 350\n", "", "mob: {rewards: null}", "gold= sex=0"},
	{"diku", "8 8 0\n", "8 8 0\n17 'very big' 1 2\n", "mob: {more: 'str size:word ...'}", "str=17"},
	{"diku", "2d6+30", "2 6 30", "mob: {combat: 'level thac0 ac hp_count hp_sides hp_bonus damage:dice'}", "hp=2d6+30"},
	{"diku", "0 S", "0 7 X", "mob: {flags: ['action:flags affect:flags alignment kind=S', 'action:flags affect:flags alignment clan kind=X']}", "clan=7"},
	{"diku", "8 8 0\n", "8 8 0\nR 3 50\nR 3 5\nR -1 2\n", "mob_entries: {R: 'element resist_{element}'}", "resist_3=55 resist_minus_1=2"},
	{"diku", "3 18", "300 18", "limits: {level: 0..500}", "level=300"},
	{"tba", "#5", "#500000", "limits: {vnum: null}", "vnum=500000"},
	{"rom", "A B 0 0", "A C B H 0 0", "mob: {flags: 'act:flags act2:flags affect:flags shd:flags alignment group'}", "affect=2 shd=128"},
	{"rom", "A B 0 0", "A B\n-2 2\n100", "mob: {flags: 'act:flags affect:flags / ethos alignment / group'}", "alignment=2 group=100"},
	{"rom", "small 0\n", "small 0\nD It cries:\n#6\n~\nC Reeds~\nF aff B\n", "mob_entries: {D: death~, C: 'clan:word~'}", "clan=reeds affect=0"},
}

func forked(base, old, new string) (name, text string) {
	if base == "rom" {
		return "5.are", strings.Replace(romMob, old, new, 1)
	}
	return "5.mob", strings.Replace(circleMob, old, new, 1)
}

func TestForksAreReadAndRewrittenByTheirLayouts(t *testing.T) {
	for _, c := range forks {
		r, err := fork(c.base, c.layout)
		must(t, err)
		name, text := forked(c.base, c.old, c.new)
		b := read(t, saved(t, name, text), Options{Rules: r})
		if len(b.Records) != 1 || len(b.Problems) > 0 {
			t.Fatalf("%s: %s", c.layout, outline(b))
		}
		expect(t, b.Records[0], strings.Fields(c.fields)...)
		files, err := b.Rewrite([]Change{{b.Records[0], "hp", "2d6+41"}})
		must(t, err)
		if want := strings.NewReplacer("6+30", "6+41", "6 30", "6 41").Replace(text); string(files[0].New) != want {
			t.Errorf("%s:\n%s", c.layout, files[0].Diff())
		}
	}
}

func TestBadLayoutIsAnErrorAtItsLine(t *testing.T) {
	for layout, want := range map[string]string{
		"mob: {rewards: 'gold:dise exp'}":    `5:21: no type or table "dise"`,
		"mob: {rewards: gold gold}":          "5:25: gold is on this line twice",
		"mob: {rewards: gold level}":         "5:25: level is also a field",
		"mob: {rewards: Gold}":               `5:20: "Gold" cannot name a field`,
		"mob: {rewards: gold ... exp}":       "5:29: nothing is left of the line",
		"mob: {rewards: /}":                  "5:20: a line needs at least one value",
		"mob: {rewards: 'n:count'}":          "5:21: this belongs in an entry",
		"mob: {rewards: 'gold:dice~'}":       "5:21: a string is only passed over",
		"mob_entries: {R: 'a_{b} b'}":        "5:23: only a number or flags can be named after",
		"resets: {M: if mobile}":             `5:20: a reset has no "mobile"`,
		"limits: {levl: 5}":                  `5:14: the layout's mob has no field "levl"`,
		"family: merc":                       "5:13: ",
		"mob: {rewards: " + many(1001) + "}": "5:20: with this, the record has more than the limit",
	} {
		if _, err := fork("diku", layout); err == nil || !strings.Contains(err.Error(), "fork.yaml:"+want) {
			t.Errorf("%.40s: want %s, got %.200v", layout, want, err)
		}
	}
}

func many(values int) string { return strings.Repeat("_ ", values) }

func TestAWorldThatDoesNotFitGetsOneMessage(t *testing.T) {
	mobs := func(count int, mob string) (text string) {
		for vnum := range count {
			text += strings.Replace(strings.TrimSuffix(mob, "$\n"), "#5", fmt.Sprintf("#%d%d", count, vnum), 1)
		}
		return text
	}
	odd := strings.Replace(circleMob, "12 350", "2d5+12 350", 1)
	_, err := Read(saved(t, "5.mob", mobs(20, circleMob)+mobs(5, odd)+"$\n"), Options{})
	if err == nil || len(diag.Flatten(err)) != 1 || !strings.Contains(err.Error(), "5 of its 25 mobs differ, and the first is mob 50") || !strings.Contains(err.Error(), layoutsPage) {
		t.Error(err)
	}
	// A few are only slips.
	if b := read(t, saved(t, "5.mob", mobs(20, circleMob)+mobs(2, odd)+"$\n"), Options{}); len(b.Records) != 20 || len(b.Problems) != 2 {
		t.Error(outline(b))
	}
	const smaug = "#AREA Rats~\n#AUTHOR Somebody~\n#MOBILES\n#1\nrat~\na rat~\n~\n~\n1 0 0 S\n1 0 0 0d0+0 0d0+0\n0 0\n0 0 1\n#0\n#$\n"
	if _, err := Read(folderOf(t, map[string]string{"a.are": smaug, "b.are": smaug}), Options{}); len(diag.Flatten(err)) != 1 {
		t.Error(err)
	}
}

// FuzzLayout reads any text by any layout that loads.
func FuzzLayout(f *testing.F) {
	for _, c := range forks {
		_, text := forked(c.base, c.old, c.new)
		f.Add(c.base == "rom", c.layout, text)
	}
	f.Add(true, "object: {costs: level ...}\nresets: {E: object slot, X: if mob}\nobject_entries: {A: 'a apply_{a}:flags'}", fixture(f, "fen.are"))
	f.Add(false, "family: rom\nmob: {strings: null, combat: ['level=1|2 hp:roll', '_ / level damage:roll']}", romMob)
	f.Fuzz(func(t *testing.T, isROM bool, layout, world string) {
		r, err := fork(map[bool]string{false: "diku", true: "rom"}[isROM], layout)
		if err != nil {
			for _, each := range diag.Flatten(err) {
				if each.Span.Position().Line == 0 {
					t.Errorf("this has no place: %v", each)
				}
			}
			return
		}
		read := func(text string) *Bestiary {
			w := newWorld(&Bestiary{}, unicode.UTF8, r)
			if strings.Contains(text, "#MOBILES") {
				_ = w.readAreas([]*File{inMemory("a.are", text)})
			} else {
				_ = w.readMobFiles([]*File{inMemory("7.mob", text)}, t.TempDir(), "")
			}
			return w.Bestiary
		}
		checkReadsBack(t, world, read, "hp", "3d5+2")
	})
}
