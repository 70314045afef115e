package app

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/steelyard/steelyard/internal/baseline"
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
