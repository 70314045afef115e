package app

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/baseline"
	"github.com/steelyard/steelyard/internal/odds"
)

func TestStoppedSweepIsMarkedPartial(t *testing.T) {
	session, err := Open(Options{Rules: "diku"})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := func(done, _ int64) {
		if done == 5 {
			cancel()
		}
	}
	result, err := session.Sweep(ctx, SweepRequest{Solving: Solving{Workers: 1, Progress: stop}, Fight: "warrior vs mob", Levels: "1..30"})
	if !errors.Is(err, context.Canceled) || result == nil || !result.Partial || len(result.Rows) != 5 {
		t.Errorf("got %+v and %v", result, err)
	}
}

// It runs on one worker, so that the ratio is of work and not of cores.
func BenchmarkSweepMatrix(b *testing.B) {
	session, err := Open(Options{Rules: "diku"})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		session.Rules.Memo.Clear() // nothing is kept from the run before
		result, err := session.Sweep(b.Context(), SweepRequest{Solving: Solving{Workers: 1}, Fight: "mob vs mob", Levels: "0..39", Matrix: true})
		if err != nil || len(result.Rows) != 1600 || math.Abs(result.Rows[1599].Win-0.5) > 1e-11 {
			b.Fatal(err)
		}
	}
	baseline.Exact.Compare(b, 1)
}

// BenchmarkAuto reports the time that auto takes over that of the better method.
func BenchmarkAuto(b *testing.B) {
	const examples = "../../examples/rulesets/"
	for _, c := range []struct {
		name, rules string
		request     SweepRequest
	}{
		{"exact_matrix", "diku", SweepRequest{Fight: "mob vs mob", Levels: "0..19", Matrix: true}},
		{"mixed_matrix", examples + "party.yaml", SweepRequest{Levels: "1", Matrix: true}},
		{"sampled_matrix", examples + "party.yaml", SweepRequest{Fight: "knight vs ogre", Levels: "10..20:5", Matrix: true}},
		{"summons", examples + "summon.yaml", SweepRequest{Fight: "knight vs necromancer", Vary: []string{"knight_hp=5..30"}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			session, err := Open(Options{Rules: c.rules})
			if err != nil {
				b.Fatal(err)
			}
			least := map[string]time.Duration{odds.Auto: time.Hour, odds.Exact: time.Hour, odds.Sampled: time.Hour}
			for b.Loop() {
				for method := range least {
					session.Rules.Memo.Clear()
					c.request.Solving = Solving{Method: method, Workers: 1}
					start := time.Now()
					if _, err := session.Sweep(b.Context(), c.request); err == nil {
						least[method] = min(least[method], time.Since(start))
					} else if method != odds.Exact { // which may refuse
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(least[odds.Auto].Seconds()/min(least[odds.Exact], least[odds.Sampled]).Seconds(), "x-better")
		})
	}
}
