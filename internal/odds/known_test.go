package odds

import (
	"math"
	"testing"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
)

const (
	examples   = "../../examples/rulesets/"
	duelFile   = examples + "duel.yaml"
	partyFile  = examples + "party.yaml"
	partyFight = "knight@10 mage@10 cleric@10 vs ogre@10 spider@10 spider@10"
)

// failer is what tests, benchmarks and property tests have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		t.Helper()
		if err != nil {
			t.Fatalf("%v", err)
		}
		return value
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow, and has nothing for the race detector to find")
	}
}

func loadFile(t failer, name string) *rules.Ruleset {
	return must(rules.Load(name, rules.Options{}))(t)
}

func loadText(t failer, text string) *rules.Ruleset {
	t.Helper()
	read := func(string) ([]byte, error) { return []byte("format: 1\n" + text), nil }
	return must(rules.Load("test.yaml", rules.Options{Read: read}))(t)
}

func prepare(t failer, r *rules.Ruleset, text string) *compile.Plan {
	t.Helper()
	fight := must(rules.ParseFight(diag.NewSource("fight", text)))(t)
	encounter := must(r.Encounter(fight, rules.Casting{}))(t)
	return must(compile.Prepare(r, encounter, compile.Options{}))(t)
}

// The answers were worked out independently of Steelyard.
func TestKnownExactAnswers(t *testing.T) {
	for _, known := range []struct {
		file, fight, solver string
		win, rounds         float64
	}{
		{duelFile, "knight vs ogre", Race, 0.480854070848, 20.730233975},
		{partyFile, "knight@1 vs spider@1", States, 0.642569882173, 4.150195091},
		{partyFile, "cleric@1 vs fighter@1", States, 0.998604775285, 8.181268613},
		{examples + "declared.yaml", "duelist medic vs wolf wolf", States, 0.465121223108, 5.649478514},
		{examples + "timeline.yaml", "fencer vs troll", States, 0.257825126065, 4.321139346},
		{examples + "fallen.yaml", "fighter priest vs ogre", States, 0.789904310550, 5.494452045},
		{examples + "summon.yaml", "knight vs necromancer", States, 0.280390506227, 6.828094938},
		{examples + "stunlock.yaml", "rogue vs giant", States, 0.116656761017, 8.062741363},
	} {
		r := must(Solve(t.Context(), prepare(t, loadFile(t, known.file), known.fight), Options{Detail: true}))(t)
		if r.Solver != known.solver || math.Abs(r.Win-known.win) > 1e-11 || math.Abs(r.Rounds-known.rounds) > 1e-8 || r.Unresolved > 1e-12 {
			t.Errorf("%s: got %s, win %.12f, rounds %.9f, unresolved %g; want %+v", known.fight, r.Solver, r.Win, r.Rounds, r.Unresolved, known)
		}
	}
}

// The answer is from 20 million fights of the hand-written baseline.
func TestKnownPartyFight(t *testing.T) {
	r := must(Solve(t.Context(), prepare(t, loadFile(t, partyFile), partyFight), Options{Seed: DefaultSeed}))(t)
	if r.Method != Sampled || r.Margin > DefaultMargin || math.Abs(r.Win-0.5878) > 2*r.Margin || math.Abs(r.Rounds-14.52) > 0.005+2*r.RoundsMargin {
		t.Errorf("got %s, win %.4f ± %.4f, rounds %.3f ± %.3f", r.Method, r.Win, r.Margin, r.Rounds, r.RoundsMargin)
	}
}
