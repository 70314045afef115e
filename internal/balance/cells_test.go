package balance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
)

func TestEachReportsTheLowestFailure(t *testing.T) {
	for _, workers := range []int{1, 2, 16} {
		err := Each(t.Context(), 100, odds.Options{Workers: workers}, func(index int, _ odds.Options) error {
			if index >= 37 {
				return fmt.Errorf("cell %d", index)
			}
			return nil
		})
		if err == nil || err.Error() != "cell 37" {
			t.Errorf("%d workers: got %v", workers, err)
		}
	}
}

func TestEachSharesWorkersAndCountsCells(t *testing.T) {
	for _, c := range []struct{ cells, workers, each int }{{20, 4, 1}, {2, 8, 4}, {1, 3, 3}} {
		var heard []int64
		given := make([]int, c.cells)
		o := odds.Options{Workers: c.workers, Progress: func(done, _ int64) { heard = append(heard, done) }}
		err := Each(t.Context(), c.cells, o, func(index int, o odds.Options) error {
			given[index] = o.Workers
			return nil
		})
		if err != nil || slices.Min(given) != c.each || slices.Max(given) != c.each || len(heard) != c.cells || !slices.IsSorted(heard) {
			t.Errorf("%+v: got workers %v, progress %v, error %v", c, given, heard, err)
		}
	}
}

func TestEachStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	err := Each(ctx, 100, odds.Options{Workers: 1}, func(int, odds.Options) error {
		if calls++; calls == 5 {
			cancel()
		}
		return nil
	})
	if !errors.Is(err, context.Canceled) || calls != 5 {
		t.Errorf("got %d calls and %v", calls, err)
	}
}
