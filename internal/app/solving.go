package app

import (
	"errors"
	"fmt"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// Solving says how fights are solved. The zero value lets Steelyard choose.
type Solving struct {
	Method  string  `json:"method,omitempty" enum:"auto,exact,sampled" doc:"auto, the default, is exact where that is cheap, and sampled if fights is given."`
	Seed    *uint64 `json:"seed,omitempty" doc:"Seed for sampling. The default is 1, so a rerun gives the same answer."`
	Fights  int64   `json:"fights,omitempty" doc:"Sample exactly this many fights."`
	Margin  float64 `json:"margin,omitempty" doc:"Sample until the chance to win is known to within this, 19 times in 20. The default is 0.0025."`
	Ties    string  `json:"ties,omitempty" enum:"left,random" doc:"Who strikes first between equal initiatives."`
	Play    string  `json:"play,omitempty" enum:"list,random,best" doc:"How the left side chooses: by its lists (the default), at random, or as well as it can."`
	Workers int     `json:"workers,omitempty" doc:"Cores to sample on; all by default. It never changes the result."`

	// Progress, if set, hears how much of the work is done. It may be called from any goroutine.
	Progress func(done, expected int64) `json:"-"`
}

// Options returns the solvers' options, or an error if the request contradicts itself.
func (s Solving) Options() (odds.Options, error) {
	o := odds.Options{Method: s.Method, Play: s.Play, Seed: SeedOf(s.Seed), Fights: s.Fights, Margin: s.Margin, Workers: s.Workers, Progress: s.Progress}
	switch {
	case s.Ties != "" && s.Ties != rules.TiesLeft && s.Ties != rules.TiesRandom:
		return o, fmt.Errorf("ties cannot be %q%s", s.Ties, diag.Choices(s.Ties, []string{rules.TiesLeft, rules.TiesRandom}))
	case s.Fights != 0 && s.Margin != 0:
		return o, errors.New("fights and margin both say when sampling stops: give only one of them")
	case s.Fights != 0 && s.Method == odds.Exact:
		return o, errors.New("the exact method samples no fights: leave out either the method or the number of fights")
	case s.Fights != 0 && (s.Method == "" || s.Method == odds.Auto):
		o.Method = odds.Sampled
	}
	return o, nil
}

// SeedOf returns a request's seed, or the default if it gives none.
func SeedOf(seed *uint64) uint64 {
	if seed == nil {
		return odds.DefaultSeed
	}
	return *seed
}

// Sides name a fight or a run.
type Sides struct {
	Fight string   `json:"fight" doc:"The two sides, as in: knight@10 mage@10 vs ogre@10. Later fights of a run follow then."`
	Level *float64 `json:"level,omitempty" doc:"The level of creatures that are written without one."`
	Rest  string   `json:"rest,omitempty" doc:"The rest to take between the fights of a run."`
}

// ParseFight reads the text of a fight, with the name of the rest to take between its stages, or "".
func ParseFight(text, rest string) (*rules.Fight, error) {
	fight, err := rules.ParseFight(diag.NewSource("fight", text))
	if err == nil && rest != "" {
		fight.Rest = rules.Named{Name: rest, Span: diag.NewSource("rest", rest).All()}
	}
	return fight, err
}

// Plan prepares a fight for the solvers. r is from [Session.Ruleset], and ties is "" for the ruleset's own.
func (s *Session) Plan(r *rules.Ruleset, sides Sides, ties string) (*compile.Plan, error) {
	fight, err := ParseFight(sides.Fight, sides.Rest)
	if err != nil {
		return nil, err
	}
	encounter, err := r.Encounter(fight, s.Casting(sides.Level))
	if err != nil {
		return nil, err
	}
	return compile.Prepare(r, encounter, compile.Options{Ties: ties, Aftermath: true})
}
