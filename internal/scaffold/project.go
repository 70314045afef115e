package scaffold

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

// fromProject extends a game's project, with goals that hold its first maps or encounters to how they go today.
func fromProject(path string, o Options) (*Draft, error) {
	if !rules.IsProject(path, nil) {
		return nil, nil
	}
	if o.Base != "" || o.Sheet != "" || o.Model != "" || len(o.Columns) > 0 {
		return nil, errors.New("a project brings its own rules: leave out the built-in, --column, --model and --sheet")
	}
	r, err := rules.LoadProject(path)
	if err != nil {
		return nil, err
	}
	extends, err := pathFrom(o.Folder, rules.ProjectHome(path), r.Project.Folder)
	if err != nil {
		return nil, err
	}
	d := &Draft{Kind: "project", Name: r.Name, Creatures: len(r.Creatures.Names())}
	var t text
	t.comment("What is not here is as in the %s project. `steelyard show NAME` prints what an entry was translated into.", r.Project.Maker)
	t.line("format: 1\nname: %q\nextends: %q\n\n%s", d.Name, extends, r.Project.Advice)
	if err := d.writeGoals(&t, r); err != nil {
		return nil, err
	}
	d.Files = []File{{rulesets.Main, []byte(t.String())}}
	return d, nil
}

// pathFrom returns how a ruleset in a folder names a project: by its own folder, or failing that by its data.
func pathFrom(folder, home, data string) (string, error) {
	if !rules.IsProject(home, nil) {
		home = data
	}
	from, err := filepath.Abs(folder)
	to, toErr := filepath.Abs(home)
	if relative, err := filepath.Rel(from, to); err == nil {
		if to = relative; !strings.HasPrefix(to, ".") {
			to = "./" + to // so that it is never a built-in's name
		}
	}
	return filepath.ToSlash(to), errors.Join(err, toErr)
}

func (d *Draft) writeGoals(t *text, r *rules.Ruleset) error {
	const mostGoals, mostTried, share = 5, 12, 0.9
	var foes []string
	for _, area := range r.Project.Areas {
		foes = append(foes, area.Group)
	}
	foes = append(foes[:min(len(foes), mostGoals-1)], r.Project.Encounters...)
	party, err := audit.NewChallenger(r, []rules.Spec{{Name: r.Project.Party}}, rules.Casting{},
		audit.Challenge{Share: share, Solving: odds.Options{Method: odds.Auto, Seed: odds.DefaultSeed, Margin: 0.01}})
	if err != nil {
		return err
	}
	for _, foe := range foes[:min(len(foes), mostTried)] {
		lineups, err := r.Lineups([]rules.Spec{{Name: foe}}, rules.Casting{})
		if err != nil {
			return err
		}
		level, found, _ := party.FirstWin(context.Background(), lineups) // a fight that fails is the audit's to report
		if !found {
			continue
		}
		if len(d.Guesses) == 0 {
			t.line("goals:")
		}
		fight := r.Project.Party + "@" + formula.Format(level) + " vs " + foe
		d.guess(foe, fight, "the party first wins 90%% against %s at this level", diag.Printable(r.Called(foe)))
		t.line("  %s:\n    fight: %s%s\n    expect: {win: 85%%..}", foe, fight, d.mark(foe))
		if len(d.Guesses) == mostGoals {
			break
		}
	}
	if len(d.Guesses) == 0 && len(foes) > 0 {
		t.line("goals:\n  %s:\n    fight: %s vs %[1]s\n    expect: {win: 85%%..}", foes[0], r.Project.Party)
	}
	return nil
}
