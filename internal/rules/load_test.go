package rules

import (
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// loadFiles loads main.yaml from files given as name, text, name, text.
func loadFiles(files ...string) (*Ruleset, error) {
	tree := fstest.MapFS{}
	for pair := range slices.Chunk(files, 2) {
		tree[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return Load("main.yaml", Options{Read: func(path string) ([]byte, error) { return fs.ReadFile(tree, filepath.ToSlash(path)) }})
}

func mustLoad(t *testing.T, text string, files ...string) *Ruleset {
	t.Helper()
	r, err := loadFiles(append(files, "main.yaml", "format: 1\n"+text)...)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var expectation = regexp.MustCompile(`^(?:line (\d+) )?(\d+) (.*)`)

func TestEveryMistakeIsReportedInItsPlace(t *testing.T) {
	data, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range strings.Split(string(data), "\n---\n")[1:] {
		lines, expected := []string{"format: 1"}, map[string]string{}
		for i, line := range strings.Split(chunk, "\n") {
			parts := strings.Split(line, "### ")
			lines = append(lines, strings.TrimRight(parts[0], " "))
			for _, part := range parts[1:] {
				if m := expectation.FindStringSubmatch(strings.TrimSpace(part)); m != nil {
					if m[1] == "" {
						m[1] = strconv.Itoa(i + 2)
					}
					expected[fmt.Sprintf("main.yaml:%s:%s %s", m[1], m[2], m[3])] = m[3]
				}
			}
		}
		for _, lineEnd := range []string{"\n", "\r\n"} {
			_, err := loadFiles("main.yaml", strings.Join(lines, lineEnd))
			missing := maps.Clone(expected)
			for _, e := range diag.Flatten(err) {
				before := len(missing)
				maps.DeleteFunc(missing, func(key, part string) bool {
					return strings.HasPrefix(key, e.Span.Position().String()+" ") && strings.Contains(e.Message, part)
				})
				if len(missing) == before {
					t.Errorf("unexpected: %v", e)
				}
			}
			for key := range missing {
				t.Errorf("missing %s, in the chunk that starts %.40q", key, chunk)
			}
		}
	}
}

func TestFilesThatAreNoRuleset(t *testing.T) {
	for text, want := range map[string]string{
		"":                                "empty",
		"# nothing\n":                     "empty",
		"format: 1\nparams:\n\u00a0 a: 1": "main.yaml:3:1: this is a no-break space",
		"format: 1\nparams:\n  a:\u00a01": "main.yaml:3:5: this is a no-break space",
		"- a\n":                           "expected a ruleset",
		"name: x\n":                       "needs the line format: 1",
		"format: 2\nnew_thing: 1\n":       "needs a later Steelyard",
		"format: 1\n---\nformat: 1\n":     "second document",
		"format: 1\nextends: main.yaml":   "circle",
		"format: 1\nextends: dikku":       `did you mean "diku"`,
		"format: 1\nname: caf\xe9":        "--encoding",
		"format: 1\nname: a\x01":          "main.yaml:2:",
		"format: 1\nparams: &p {a: *p}":   "inside what it stands for",
		"format: 1\nparams: " + strings.Repeat("[", 100) + strings.Repeat("]", 100): "nests deeper",
	} {
		if _, err := loadFiles("main.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func evaluate(r *Ruleset, text string) (float64, error) {
	e, err := formula.Parse(diag.NewSource("formula", text))
	if err != nil {
		return 0, err
	}
	d, err := r.Globals.Distribution(e)
	return d.Mean(), err
}

func expectValues(t *testing.T, r *Ruleset, values map[string]float64) {
	t.Helper()
	for text, want := range values {
		if got, err := evaluate(r, text); err != nil || math.Abs(got-want) > 1e-12 {
			t.Errorf("%s = %v (%v), want %v", text, got, err, want)
		}
	}
}

func TestTableLookups(t *testing.T) {
	const rows = "Level;HP;Weapon\r\n20;1.200,5;3D6 + 2\r\n\r\n10;200,5;1d6\r\n"
	r := mustLoad(t, `
kinds: {class: [warrior, mage]}
tables:
  strict: {file: data/t.csv, key: level}
  steps: {file: data/t.csv, key: Level, between: step, beyond: clamp}
  line: {file: data/t.csv, key: level, between: linear, beyond: extend}
  byclass:
    key: [class, level]
    between: linear
    empty: 0
    csv: |
      class,level,hp,friend
      Warrior,1,10,mage
      Warrior,3,30,mage
      mage,1,,warrior
`, "data/t.csv", "\ufeffMy chart;;\r\n"+rows)
	expectValues(t, r, map[string]float64{
		"strict.hp[20]": 1200.5, "strict.weapon[20]": 12.5, "strict.HP[10 * 1d2]": 700.5, "strict.hp[100 * 0.1]": 200.5,
		"steps.hp[19]": 200.5, "steps.hp[99]": 1200.5, "steps.hp[0]": 200.5,
		"line.hp[15]": 700.5, "line.hp[25]": 1700.5, "line.hp[9]": 100.5, "line.weapon[19]": 3.5, "line.weapon[30]": 12.5,
		"byclass.hp[warrior, 2]": 20, "byclass.hp[mage, 1]": 0, "byclass.friend[warrior, 2] == mage": 1,
	})
	for text, want := range map[string]string{
		"strict.hp[15]":       "between 10 and 20",
		"strict.hp[21]":       "covers level 10 to 20",
		"byclass.hp[mage, 2]": "covers level 1 to 1",
		"byclass.hp[1, 1]":    "no row for class 1",
	} {
		if _, err := evaluate(r, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestExtendsMergesAndDeletes(t *testing.T) {
	r := mustLoad(t, `
extends: base/game.yaml
params: {a: 4, b: null}
functions:
  f(y): y * 3
creatures:
  gone: null
  kept:
    rolls: {armour: 1d2}
`, "base/game.yaml", `format: 1
name: base
params:
  a: {value: 1, max: 5}
  b: 2
modes:
  low: {a: 2}
  high: {a: 5}
tables:
  t: {file: t.csv}
functions:
  f(x): x * 2
creatures:
  gone: {stats: {hp: 1}}
  kept: {stats: {hp: 1, armour: 1}}
`, "base/t.csv", "k,v\n1,010\n")
	expectValues(t, r, map[string]float64{"f(a)": 12, "t.v[1]": 10})
	kept, err := r.Creature(Spec{Name: "Kept"}, Casting{})
	if err != nil || !kept.Stat("armour").Roll || r.Name != "main" || len(r.Creatures.All()) != 1 || len(r.Params.All()) != 1 {
		t.Errorf("got %v, named %s, with creatures %v and params %v", err, r.Name, r.Creatures.Names(), r.Params.Names())
	}
	if _, err := r.With(nil, []Setting{{Name: "a", Value: 6}}); err == nil {
		t.Error("the inherited max was lost")
	}
	for want, settings := range map[float64][]Setting{2: nil, 3: {{Name: "a", Value: 3}}} {
		if changed, err := r.With([]string{"high", "low"}, settings); err != nil || changed.Globals.Params["a"] != want || r.Globals.Params["a"] != 4 {
			t.Errorf("a is not %v, or the original has changed (%v)", want, err)
		}
	}
}

func TestExtendsMatchesNamesHoweverTheyAreSpelt(t *testing.T) {
	base := "format: 1\nparams: {hit_cap: 1}\ncreatures: {big_rat: {stats: {hp: 1}}}\n"
	r := mustLoad(t, "extends: base.yaml\nparams: {Hit_Cap: 2}\ncreatures: {Big Rat: {doc: changed}}\n", "base.yaml", base)
	expectValues(t, r, map[string]float64{"hit_cap": 2})
	if all := r.Creatures.All(); len(all) != 1 || all[0].Doc != "changed" {
		t.Errorf("got the creatures %v, want only big_rat, changed", r.Creatures.Names())
	}
}

func TestParseFight(t *testing.T) {
	fight, err := ParseFight(diag.NewSource("fight", JoinWords([]string{"a@(level + 2)+x+y:hp=2d6 + 1:r[fire]=1", "b,", "VS", "Air Force@3", "then", "c"})))
	if err != nil {
		t.Fatal(err)
	}
	first := fight.Left[0]
	got := fmt.Sprint(first.Name, "|", first.Level, "|", first.suffix(), "|", fight.Left[1].Name, "|", fight.Stages[0][0].Name, "|", len(fight.Stages))
	if want := "a|level + 2|+x+y:hp=2d6 + 1:r[fire]=1|b|Air Force|2"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for text, want := range map[string]string{
		"a b": "needs vs", "vs b": "expected a creature", "a vs": "expected a creature", "a vs b vs c": "has one vs", "a then b": "has one vs",
		"a@ vs b": "one level", "a@level+2 vs b": "a@(level+2)", "a:hp vs b": ":stat=value",
	} {
		if _, err := ParseFight(diag.NewSource("fight", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
