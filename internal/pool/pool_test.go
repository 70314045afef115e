package pool

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestTheLowestFailureIsReported(t *testing.T) {
	for workers := 1; workers <= 8; workers++ {
		ran := make([]bool, 500)
		err := Each(t.Context(), workers, len(ran), func(_, index int) error {
			ran[index] = true
			if index >= 100 && index%3 == 0 {
				return fmt.Errorf("job %d", index)
			}
			return nil
		})
		if err == nil || err.Error() != "job 102" {
			t.Errorf("%d workers: got %v, want job 102", workers, err)
		}
		for index := range 102 {
			if !ran[index] {
				t.Errorf("%d workers: job %d was skipped", workers, index)
			}
		}
	}
}

func TestCancellingStopsTheJobs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ran := 0
	err := Each(ctx, 1, 100, func(_, _ int) error {
		ran++
		cancel()
		return nil
	})
	if !errors.Is(err, context.Canceled) || ran != 1 {
		t.Errorf("got %v after %d jobs, want cancellation after 1", err, ran)
	}
}
