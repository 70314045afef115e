package app

import (
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// A Reward is what a fight or a run pays the first of the left side, on average.
type Reward struct {
	Name       string  `json:"name"`
	PerVictory float64 `json:"per_victory" doc:"For a run, the sum of what each of its fights pays when it is won. It is only a guide if some fight is never won."`
	PerAttempt float64 `json:"per_attempt" doc:"Fights that are not won pay nothing."`
	PerRound   float64 `json:"per_round" doc:"per_attempt over the mean length."`
	Sampled    bool    `json:"sampled,omitempty" doc:"Its means are sampled even if the odds are exact, since it has too many outcomes to list."`

	NextLevel        float64 `json:"next_level,omitempty" doc:"How much is needed to gain a level, if the ruleset says."`
	VictoriesToLevel float64 `json:"victories_to_level,omitempty" doc:"next_level over per_victory."`
	AttemptsToLevel  float64 `json:"attempts_to_level,omitempty" doc:"next_level over per_attempt."`
}

// NewRewards returns what a solved plan pays. With an error it still returns all that it could work out.
func NewRewards(plan *compile.Plan, solved *odds.Result) ([]Reward, error) {
	rewards := make([]Reward, len(plan.Rules.Rewards))
	for _, m := range plan.Matchups {
		won := solved.MatchupWins[m.Index]
		share := m.Party.P * m.P // of the victories in a stage that has none
		if stage := solved.Stages[m.Stage]; stage.Win > 1e-200 {
			share = won / stage.Win
		}
		pay, err := payOf(plan, m, solved.Spoils[m.Index])
		if err != nil {
			return []Reward{}, diag.Note(err, "so the rewards are left out")
		}
		for i, average := range pay {
			r := &rewards[i]
			r.PerVictory, r.PerAttempt, r.Sampled = r.PerVictory+share*average.Value, r.PerAttempt+won*average.Value, r.Sampled || average.Sampled || solved.RoughSpoils
		}
	}
	var errs diag.List
	for i, definition := range plan.Rules.Rewards {
		r := &rewards[i]
		r.Name, r.PerRound = definition.Name, per(r.PerAttempt, solved.Rounds)
		if definition.NextLevel != nil && r.PerVictory > 0 {
			var err error
			r.NextLevel, err = nextLevel(plan, definition)
			errs.Add(diag.Note(err, "so the %s for the next level is left out", r.Name))
			r.VictoriesToLevel, r.AttemptsToLevel = per(r.NextLevel, r.PerVictory), per(r.NextLevel, r.PerAttempt)
		}
	}
	return rewards, errs.Err()
}

// payOf returns what a victory in one matchup pays. If there has been none, it goes by the whole line-up, which for a roster is nothing to go by.
func payOf(plan *compile.Plan, m *compile.Matchup, spoils []compile.Spoil) ([]formula.Average, error) {
	switch {
	case spoils != nil:
		return plan.Pay(m, spoils)
	case m.Draws != nil && m.Bounties != nil:
		return nil, nil
	}
	return plan.Rewards(m)
}

func nextLevel(plan *compile.Plan, reward *rules.Reward) (float64, error) {
	mean := 0.0
	for _, party := range plan.Parties {
		d, err := formula.OrSampled(compile.Evaluate(plan.Rules, reward.NextLevel, party.Stages[0][0].Members[0].Sheet.Creature, nil))
		if err != nil {
			return 0, err
		}
		mean += party.P * d.Mean()
	}
	return mean, nil
}
