package balance

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/reach"
	"github.com/steelyard/steelyard/internal/rules"
)

// versions are the old and the new rules in one setup, and what the change can reach there.
type versions struct {
	rules   [2]*rules.Ruleset
	modes   []string
	reached reach.Set
}

var versionNames = [2]string{"old", "new"}

func newVersions(before, after *rules.Ruleset, modes []string) *versions {
	return &versions{[2]*rules.Ruleset{before, after}, modes, reach.Changed(before, after)}
}

// with returns the versions under more modes and settings, or an error if one of them refuses those.
func (v *versions) with(modes []string, settings []rules.Setting) (*versions, error) {
	if len(modes)+len(settings) == 0 {
		return v, nil
	}
	both := v.rules
	for i := range both {
		var err error
		if both[i], err = both[i].With(modes, settings); err != nil {
			return nil, diag.Note(err, "under the %s rules", versionNames[i])
		}
	}
	return newVersions(both[0], both[1], slices.Concat(v.modes, modes)), nil
}

// reaches reports whether the change can matter to a fight or a goal.
func (v *versions) reaches(value any) bool {
	return slices.ContainsFunc(v.rules[:], func(r *rules.Ruleset) bool { return v.reached.Meets(reach.Of(r).Mentions(value)) })
}

// emptyModes returns the modes that leave the params of both rulesets as they are.
func (v *versions) emptyModes() []string {
	return slices.DeleteFunc(slices.Clone(v.rules[1].Modes.Names()), func(mode string) bool {
		return slices.ContainsFunc(v.rules[:], func(r *rules.Ruleset) bool {
			in, err := r.With([]string{mode}, nil)
			return err != nil || !maps.Equal(in.Globals.Params, r.Globals.Params)
		})
	})
}

// A Bout is a fight that a diff plays under both rulesets.
type Bout struct {
	Fight *rules.Fight
	Level *float64
	Modes []string // on top of each ruleset's own

	in       *versions
	about    reach.Part // what it was chosen for; zero if the user named it
	settings []rules.Setting
	ties     string
}

// Name returns the fight as it was written.
func (b Bout) Name() string { return strings.Join(strings.Fields(b.Fight.Span.Text()), " ") }

func (b Bout) isNamed() bool { return b.about == reach.Part{} }

func (b Bout) atLevels(levels []float64) []Bout {
	if len(levels) == 0 {
		return []Bout{b}
	}
	bouts := make([]Bout, len(levels))
	for i := range levels {
		bouts[i] = b
		bouts[i].Level = &levels[i]
	}
	return bouts
}

// prepare compiles the fight under the old rules and the new.
func (b Bout) prepare(casting rules.Casting) (plans [2]*compile.Plan, err error) {
	if b.Level != nil {
		casting = casting.AtLevel(*b.Level)
	}
	for i, r := range b.in.rules {
		if plans[i], err = (Trial{Rules: r, Fight: b.Fight, Casting: casting, Ties: b.ties}).Prepare(); err != nil {
			return plans, diag.Note(err, "while comparing %s under the %s rules", b.Name(), versionNames[i])
		}
	}
	return plans, nil
}

// An agenda is the fights that a diff will play, and what they leave out.
type agenda struct {
	DiffOptions
	setups  []*versions // outside any mode, and then in each
	bouts   []Bout
	reached []reach.Part // of what can be fought
	omitted []Omission
}

// newAgenda takes the fights that the user names. Without any, it takes those of the goals that the change
// can reach, and one for each creature, trait, group, run and rest that it can.
func newAgenda(ctx context.Context, base *versions, d DiffOptions, changes []RuleChange, o odds.Options) (*agenda, error) {
	a := &agenda{DiffOptions: d, setups: []*versions{base}}
	empty := base.emptyModes()
	for _, mode := range union(base.rules[0].Modes.Names(), base.rules[1].Modes.Names()) {
		if !d.EveryMode || slices.Contains(empty, mode) || isProjects(base.rules[1], mode) {
			continue
		}
		if in, err := base.with([]string{mode}, nil); err == nil {
			a.setups = append(a.setups, in)
		} else {
			a.omit(reach.Part{Kind: "mode", Name: mode}, OnlyInOne, nil)
		}
	}
	var plain, inModes []Bout
	for _, fight := range d.Fights {
		plain = append(plain, Bout{Fight: fight}.atLevels(d.Levels)...)
	}
	if len(d.Fights) == 0 {
		for _, b := range goalBouts(base, d.Levels) {
			if slices.ContainsFunc(b.Modes, func(mode string) bool { return !slices.Contains(empty, mode) }) {
				inModes = append(inModes, b)
			} else {
				b.Modes, plain = nil, append(plain, b)
			}
		}
		find := a.findBouts
		if base.rules[0].Project != nil && base.rules[1].Project != nil {
			find = a.findEncounters
		}
		found, err := find(ctx, changes, o)
		if err != nil {
			return nil, err
		}
		plain = append(plain, found...)
	}
	for _, in := range a.setups {
		a.add(in, plain)
	}
	a.add(base, inModes)
	return a, a.trim()
}

// isProjects reports whether a mode comes with a game's project, and so is no way in which the game is played.
func isProjects(r *rules.Ruleset, mode string) bool {
	m, ok := r.Modes.Get(mode)
	return ok && r.Project != nil && r.FileOf(m.Span).InProject
}

func goalBouts(v *versions, levels []float64) []Bout {
	var bouts []Bout
	before, after := v.rules[0], v.rules[1]
	for _, name := range union(before.Goals.Names(), after.Goals.Names()) {
		g, ok := after.Goals.Get(name)
		if !ok {
			g, _ = before.Goals.Get(name)
		}
		if g.Fight == nil {
			continue
		}
		var own []float64
		if g.Levels != nil {
			if own = levels; levels == nil {
				own = g.Levels.Values()
			}
		}
		b := Bout{Fight: g.Fight, Modes: g.Modes, about: reach.Part{Kind: reach.Goal, Name: name}, settings: g.Settings, ties: g.Ties}
		bouts = append(bouts, b.atLevels(own)...)
	}
	return bouts
}

// add takes those of some bouts that the change can reach in a setup.
func (a *agenda) add(setup *versions, bouts []Bout) {
	var in *versions
	var err error
	for i, b := range bouts {
		if i == 0 || b.Fight != bouts[i-1].Fight {
			in, err = setup.with(b.Modes, b.settings)
		}
		switch {
		case err != nil:
			a.omit(b.about, Failed, err)
		case b.isNamed() || in.reaches(b.Fight):
			b.in, b.Modes = in, in.modes
			a.bouts = append(a.bouts, b)
		}
	}
}

// trim drops repeats, and what is past the limit.
func (a *agenda) trim() error {
	seen := map[string]bool{}
	a.bouts = slices.DeleteFunc(a.bouts, func(b Bout) bool {
		key := fmt.Sprint(b.Name(), b.Fight.Rest.Name, b.Modes, b.ties)
		if b.Level != nil {
			key += fmt.Sprint(*b.Level)
		}
		for _, s := range b.settings {
			key += fmt.Sprint(s.Name, s.Value)
		}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	if len(a.bouts) <= MaxSweepFights {
		return nil
	}
	if len(a.Fights) > 0 {
		return fmt.Errorf("this is more than the limit of %d fights to compare: choose fewer with --compare and --levels", MaxSweepFights)
	}
	for _, b := range a.bouts[MaxSweepFights:] {
		a.omit(b.about, OverLimit, nil)
	}
	a.bouts = a.bouts[:MaxSweepFights]
	return nil
}

func (a *agenda) omit(p reach.Part, reason string, err error) {
	a.omitted = append(a.omitted, Omission{p, reason, err})
}
