package odds

import (
	"cmp"
	"context"
	"math"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
)

// firstWave is the fewest fights on which sampling decides to stop.
const firstWave = 4096

// waveGrowth is how many times more have been played after each wave.
const waveGrowth = 4

// A sampler is one worker's sums.
type sampler struct {
	*tally
	fights, roundsSquared float64
	_                     [64]byte // keeps workers off each other's cache lines
}

// sample plays waves of fights. Their sizes depend only on the results so far, so the
// result is the same for any number of workers.
func sample(ctx context.Context, plan *compile.Plan, o Options) (*Result, error) {
	c := newCrew(plan, o, o.Detail)
	samplers := make([]sampler, len(c.fights))
	for i := range samplers {
		samplers[i].tally = newTally(plan, o.Detail)
	}
	margin := cmp.Or(o.Margin, DefaultMargin)
	done, expected := int64(0), cmp.Or(o.Fights, needed(0.5, margin))
	if o.Progress != nil {
		c.progress = func(done int64) { o.Progress(done, max(done, expected)) }
	}
	for {
		end := min(expected, max(firstWave, waveGrowth*done))
		if o.Fights > 0 && o.Enough == nil {
			end = o.Fights
		}
		err := c.each(ctx, done, end, func(worker int, f *combat.Fight, index int64) { samplers[worker].play(f, index) })
		for i := 0; o.Detail && i < len(samplers); i++ {
			samplers[i].counts = c.fights[i].Counts()
		}
		r := sampledResult(plan, samplers, o.Detail)
		if err != nil {
			if ctx.Err() == nil || r == nil {
				return nil, err
			}
			r.Partial = true
			return r, err
		}
		if done = end; done == o.Fights || o.Fights == 0 && r.Margin <= margin || o.Enough != nil && o.Enough(r) {
			return r, nil
		}
		if o.Fights == 0 {
			expected = max(needed(r.Win, margin), done+done/32+1)
		}
	}
}

// needed estimates how many fights bring the interval on a share down to margin.
func needed(share, margin float64) int64 {
	return int64(math.Ceil(z95 * z95 * (float64(share*(1-share)) + margin/2) / margin / margin))
}

// play plays one fight or run. One that is stopped or fails within its first stage is not counted at all.
func (s *sampler) play(f *combat.Fight, index int64) {
	rounds := 0
	for f.Start(); ; f.NextStage() {
		f.Play()
		if f.Outcome == combat.Failed {
			return
		}
		s.enter(f.Matchup(), 1, leftIsFirst(f))
		s.end(f.Matchup(), f.Outcome, f.Round(), 1)
		if f.Fled() {
			s.flee(f.Matchup(), f.Outcome, 1)
		}
		if f.Matchup().Bounties != nil && f.Outcome == combat.Win && index < mostLooted {
			s.loot(f, f.Beaten(), 1)
		}
		if s.detail {
			s.aftermath(f, 1)
		}
		if rounds += f.Round(); !f.HasNextStage() {
			s.fights, s.roundsSquared = s.fights+1, s.roundsSquared+float64(rounds*rounds)
			return
		}
	}
}

// sampledResult returns nil if no fight has been finished.
func sampledResult(plan *compile.Plan, samplers []sampler, detail bool) *Result {
	all := sampler{tally: newTally(plan, detail)}
	for i := range samplers {
		all.add(samplers[i].tally)
		all.fights, all.roundsSquared = all.fights+samplers[i].fights, all.roundsSquared+samplers[i].roundsSquared
	}
	if all.fights == 0 {
		return nil
	}
	r := all.result(Sampled, all.fights)
	low, high := Wilson(r.Win, all.fights, z95)
	r.Method, r.Fights, r.Margin = Sampled, int64(all.fights), (high-low)/2
	r.RoundsMargin = z95 * math.Sqrt(max(0, all.roundsSquared/all.fights-float64(r.Rounds*r.Rounds))/all.fights)
	return r
}
