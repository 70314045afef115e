package balance

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/odds"
)

// How many fights a sampled comparison plays on each side.
const (
	DefaultPairs = 10_000
	MaxPairs     = 10_000_000
)

const normal95 = 1.959963984540054

// pairsFor returns the fights that o asks of a comparison.
func pairsFor(o odds.Options) (int, error) {
	pairs := float64(o.Fights)
	if pairs == 0 && o.Margin > 0 {
		pairs = math.Ceil(normal95 * normal95 / 4 / o.Margin / o.Margin)
	}
	if pairs > MaxPairs {
		return 0, fmt.Errorf("a comparison plays at most %d fights: ask for fewer, or a wider margin", MaxPairs)
	}
	return cmp.Or(int(pairs), DefaultPairs), o.Check()
}

// unseenShare is how common something can be, at 95%, that came up in none of some fights.
func unseenShare(fights int) float64 { return min(1, 3/float64(fights)) }

// An Outlook is how a fight goes, or how that differs from another, with half-widths of 95% intervals.
type Outlook struct {
	Score
	HPLeft, HPLeftMargin float64 // the left side's total at the end, where any but a win leaves none
	FoeHPLeft            float64 // likewise the right side's, where any but a loss leaves none
}

func outlookOf(r *odds.Result) Outlook {
	o := Outlook{Score: Score{r.Win, r.Margin, r.Rounds, r.RoundsMargin}}
	for _, stage := range r.Stages {
		o.HPLeft, o.FoeHPLeft = r.Win*stage.HPLeft[compile.Left].Mean(), o.FoeHPLeft+float64(stage.Loss*stage.HPLeft[compile.Right].Mean())
	}
	return o
}

// minus is the difference of two outlooks that share no luck.
func (a Outlook) minus(b Outlook) Outlook {
	return Outlook{
		Score{a.Win - b.Win, math.Hypot(a.WinMargin, b.WinMargin), a.Rounds - b.Rounds, math.Hypot(a.RoundsMargin, b.RoundsMargin)},
		a.HPLeft - b.HPLeft, math.Hypot(a.HPLeftMargin, b.HPLeftMargin), a.FoeHPLeft - b.FoeHPLeft,
	}
}

// An ending is how one played fight came out. hp is each side's total.
type ending struct {
	won, lost, rounds float32
	hp                [2]float32
}

func endingOf(f *combat.Fight, rounds int) ending {
	e := ending{rounds: float32(rounds)}
	switch f.Outcome {
	case combat.Win:
		e.won = 1
	case combat.Loss:
		e.lost = 1
	}
	for i, m := range f.Matchup().Members {
		e.hp[m.Side] += float32(max(0, f.HP(i)))
	}
	return e
}

// playUntil plays the numbered fights of a seed after endings until there are enough. Two plans that are played so share their luck, fight by fight.
func playUntil(ctx context.Context, plan *compile.Plan, seed uint64, endings []ending, enough func(played int, wins float64) bool) ([]ending, error) {
	var stop atomic.Bool
	defer context.AfterFunc(ctx, func() { stop.Store(true) })()
	f := combat.NewFight(plan, combat.Mode{Stop: &stop})
	for wins := 0.0; len(endings) == 0 || !enough(len(endings), wins); {
		f.Seed(seed, uint64(len(endings)))
		rounds := odds.PlayThrough(f)
		if f.Outcome == combat.Failed || stop.Load() {
			return nil, cmp.Or(ctx.Err(), f.Err())
		}
		e := endingOf(f, rounds)
		endings, wins = append(endings, e), wins+float64(e.won)
	}
	return endings, nil
}

func playEndings(ctx context.Context, plan *compile.Plan, seed uint64, count int) ([]ending, error) {
	return playUntil(ctx, plan, seed, nil, func(played int, _ float64) bool { return played >= count })
}

// playEnough is playEndings, but stops once a lopsided chance to win is known as closely as count fights
// would know an even one. Past half way it plays them all, so that they can be paired.
func playEnough(ctx context.Context, plan *compile.Plan, seed uint64, count int) ([]ending, error) {
	return playUntil(ctx, plan, seed, nil, func(played int, wins float64) bool {
		win := wins / float64(played)
		return played >= count || played <= count/2 && float64(played) >= float64(count)*max(0.1, 4*win*(1-win))
	})
}

// meanOf returns the mean of a measure and its margin, or with before, of the change in it from each fight to its twin.
func meanOf(endings, before []ending, measure func(ending) float32) (mean, margin float64) {
	var sum, squares float64
	for i, e := range endings {
		value := float64(measure(e))
		if before != nil {
			value -= float64(measure(before[i]))
		}
		sum, squares = sum+value, squares+float64(value*value)
	}
	count := float64(len(endings))
	mean = sum / count
	return mean, normal95 * math.Sqrt(max(0, squares/count-float64(mean*mean))/count)
}

// readEndings sums up played fights, or with before, how they differ from their twins.
func readEndings(endings, before []ending) (r Outlook) {
	r.Win, r.WinMargin = meanOf(endings, before, func(e ending) float32 { return e.won })
	r.Rounds, r.RoundsMargin = meanOf(endings, before, func(e ending) float32 { return e.rounds })
	r.HPLeft, r.HPLeftMargin = meanOf(endings, before, func(e ending) float32 { return e.won * e.hp[compile.Left] })
	r.FoeHPLeft, _ = meanOf(endings, before, func(e ending) float32 { return e.lost * e.hp[compile.Right] })
	// Even if no fight differs, one might have: this is the Wilson interval's allowance for that.
	r.WinMargin = math.Hypot(r.WinMargin, normal95*normal95/2/float64(len(endings)))
	return r
}

// A fingerprint is a hash of every blow of many seeded fights. Two plans with the same one play alike,
// which says more than equal odds do: damage that is already overkill changes it, and damage past a cap does not.
type fingerprint uint64

// takeFingerprint plays fights until they have held a given number of events, and finishes the last.
func takeFingerprint(ctx context.Context, plan *compile.Plan, seed uint64, events int) (fingerprint, error) {
	var hash fingerprint
	f := combat.NewFight(plan, combat.Mode{Record: true})
	for index := uint64(0); events > 0; index++ {
		f.Seed(seed, index)
		for f.Start(); ; {
			hash.addEvents(f.Events)
			events, f.Events = events-max(1, len(f.Events)), f.Events[:0]
			if err := ctx.Err(); err != nil || f.Outcome == combat.Failed {
				return 0, cmp.Or(err, f.Err())
			}
			if f.Outcome == combat.Ongoing {
				f.Step()
			} else if hash.add(uint64(f.Round())<<8 | uint64(f.Outcome)); f.HasNextStage() {
				f.NextStage()
			} else {
				break
			}
		}
	}
	return hash, nil
}

func (f *fingerprint) add(value uint64) {
	*f = (*f ^ fingerprint(value)) * 0x9e3779b97f4a7c15
	*f ^= *f >> 29
}

func (f *fingerprint) addEvents(events []combat.Event) {
	for i := range events {
		switch e := &events[i]; e.Kind {
		case combat.Entered, combat.Hit, combat.Healed, combat.Applied, combat.Reduced, combat.Revived, combat.Departed, combat.Became:
			f.add(uint64(e.Kind)<<32 | uint64(e.Actor.Index))
			f.add(math.Float64bits(e.Amount))
			f.add(math.Float64bits(e.Left))
		}
	}
}

// exactly returns the exact result of a plan, or nil if o asks for sampling or would fall back on it.
func exactly(ctx context.Context, plan *compile.Plan, o odds.Options) (*odds.Result, error) {
	if o.Method == odds.Sampled {
		return nil, nil
	}
	o.Quick, o.Fights, o.Progress = true, 1, nil
	r, err := odds.Solve(ctx, plan, o)
	if err != nil || r.Method != odds.Exact {
		return nil, err
	}
	return r, nil
}
