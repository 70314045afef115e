package export

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/export/conform"
	"github.com/steelyard/steelyard/internal/export/lower"
	"github.com/steelyard/steelyard/internal/rulegen"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

const party = "../../examples/rulesets/party.yaml"

func load(t testing.TB, name string) *rules.Ruleset {
	t.Helper()
	r, err := rules.Load(name, rules.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func loadText(t testing.TB, text string) *rules.Ruleset {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game.yaml")
	put(t, path, text)
	return load(t, path)
}

func put(t testing.TB, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// record holds lowered rules to the engine's play of a ruleset, with no compiler.
func record(t testing.TB, r *rules.Ruleset, p *lower.Program) *conform.Proof {
	t.Helper()
	whole, err := r.ReloadWhole()
	if err != nil {
		t.Fatal(err)
	}
	proof, err := conform.Record(t.Context(), r, whole, p)
	if err != nil {
		t.Fatal(err)
	}
	return proof
}

func TestLoweredRulesAgreeWithTheEngine(t *testing.T) {
	for _, name := range []string{"testdata/corners.yaml", party} {
		r := load(t, name)
		if proof := record(t, r, lower.Ruleset(r)); proof.Differences != nil || proof.Untested != nil {
			t.Errorf("%s: untested: %v\n%s", name, proof.Untested, strings.Join(proof.Differences, "\n"))
		}
	}
}

func TestGeneratedRulesetsAgreeWithTheEngine(t *testing.T) {
	for seed := range testenv.Count(2, 12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := loadText(t, generated(seed))
			if proof := record(t, r, lower.Ruleset(r)); proof.Differences != nil {
				t.Errorf("%s\n%s", strings.Join(proof.Differences, "\n"), generated(seed))
			}
		})
	}
}

// The engine's own generator brings what is not exported too, which must not disturb what is.
func TestGeneratedMechanicsAgreeWithTheEngine(t *testing.T) {
	for seed := range testenv.Count(1, 4) {
		text := "format: 1\n" + rulegen.New(seed).Mechanics()
		r := loadText(t, text)
		if proof := record(t, r, lower.Ruleset(r)); proof.Differences != nil {
			t.Errorf("%s\n%s", strings.Join(proof.Differences, "\n"), text)
		}
	}
}

// The search for draws that fit must not be able to explain away a real difference.
func TestAChangedRuleIsNoticed(t *testing.T) {
	const game = `format: 1
creatures:
  a: {stats: {hp: 50 + 1d6}}
actions:
  hit:
    let: {roll: 1d4}
    damage: if(chance(80%), roll + roll, 0)
    apply: {sore: chance(50%)}
statuses:
  sore: {turns: 2}
`
	r := loadText(t, game)
	for _, change := range [][2]string{
		{"80%", "81%"}, {"roll + roll", "roll + 1d4"}, {"1d6", "1d7"}, {"turns: 2", "turns: 3"}, {"chance(50%)", "true"}, {"roll + roll", "roll + roll + 1d2 - 1"},
	} {
		other := loadText(t, strings.Replace(game, change[0], change[1], 1))
		if record(t, r, lower.Ruleset(other)).Differences == nil {
			t.Errorf("%s passes for %s", change[1], change[0])
		}
	}
}

// A key that the export has never heard of is listed, wherever it is.
func TestEveryKeyIsCarriedOrListed(t *testing.T) {
	r := loadText(t, "format: 1\nactions:\n  hit: {damage: 1, self: {heal: 1}}\n")
	hit := r.Tree.Get("actions").Get("hit")
	for _, n := range []string{"top", "action", "self"} {
		node := r.Tree
		if n != "top" {
			if node = hit; n == "self" {
				node = hit.Get("self")
			}
		}
		node.Entries = append(node.Entries, hit.Get("damage").Wrap("new_"+n).Entries...)
	}
	var listed []string
	for _, omission := range lower.Ruleset(r).Omitted {
		listed = append(listed, omission.Where...)
	}
	for _, want := range []string{"new_top", "actions.new_action", "actions.self.new_self"} {
		if !slices.Contains(listed, want) {
			t.Errorf("%q is not among %q", want, listed)
		}
	}
}

// Editors and git may give the files other line endings, which an export then keeps.
func TestLineEndingsDoNotMakeAnExportStale(t *testing.T) {
	const game = "format: 1\nparams: {might: 2}\n"
	folder := t.TempDir()
	file := exportTo(t, loadText(t, game), "csharp", folder).Files[0]
	put(t, file.Path, "\uFEFF"+strings.ReplaceAll(string(file.fresh), "\n", "\r\n"))
	if state := exportTo(t, loadText(t, game), "csharp", folder).Files[0].State; state != Current {
		t.Errorf("it is %s", state)
	}
	exportTo(t, loadText(t, strings.Replace(game, "2", "3", 1)), "csharp", folder)
	if text, err := os.ReadFile(file.Path); !strings.Contains(string(text), "might = 3.0;\r\n") {
		t.Errorf("%v\n%s", err, text)
	}
}

// A project's definitions are read only as they are needed, but an export needs them all.
func TestAProjectIsReadWhole(t *testing.T) {
	lantern, err := filepath.Abs("../../examples/lantern")
	if err != nil {
		t.Fatal(err)
	}
	whole, err := load(t, lantern).ReloadWhole()
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range whole.Actions.All() {
		for _, let := range a.Let {
			if !slices.Contains(whole.Formulas, let.Formula) {
				t.Fatalf("%s of %s is not among the formulas", let.Name, a.Name)
			}
		}
	}
	broken := loadText(t, fmt.Sprintf("format: 1\nextends: %q\nactions: {skill3: null}\n", lantern))
	if _, err := Make(t.Context(), broken, Options{To: "c"}); err == nil || !strings.Contains(err.Error(), "skill3") {
		t.Errorf("got %v", err)
	}
}
