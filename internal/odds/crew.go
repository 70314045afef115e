package odds

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/diag"
)

// A crew plays numbered fights on several goroutines, each with a Fight of its own.
type crew struct {
	fights   []*combat.Fight
	seed     uint64
	stop     atomic.Bool
	progress func(done int64)
}

func newCrew(plan *combat.Plan, o Options, record bool) *crew {
	c := &crew{seed: o.Seed, fights: make([]*combat.Fight, o.workers())}
	for i := range c.fights {
		c.fights[i] = plan.NewFight(combat.Mode{Record: record, Stop: &c.stop})
	}
	return c
}

// each calls play, with the fight seeded, for each index from first up to end. If any fail, the
// error is that of the lowest index, whatever the number of workers.
func (c *crew) each(ctx context.Context, first, end int64, play func(worker int, f *combat.Fight, index int64)) error {
	const batch = 256
	defer context.AfterFunc(ctx, func() { c.stop.Store(true) })()
	var next atomic.Int64
	var failure sync.Mutex
	var failed error
	failedAt := int64(math.MaxInt64)
	next.Store(first)
	work := func(worker int) {
		f := c.fights[worker]
		for from := next.Add(batch) - batch; from < end; from = next.Add(batch) - batch {
			for index := from; index < min(from+batch, end); index++ {
				if c.stop.Load() {
					return
				}
				f.Seed(c.seed, uint64(index))
				if play(worker, f, index); f.Outcome != combat.Failed {
					continue
				}
				next.Store(end) // batches already taken are finished, and hold every lower index
				failure.Lock()
				if index < failedAt {
					failedAt, failed = index, f.Err()
				}
				failure.Unlock()
				return
			}
			if c.progress != nil && worker == 0 {
				c.progress(min(from+batch, end))
			}
		}
	}
	var workers sync.WaitGroup
	for worker := 1; worker < len(c.fights) && first+int64(worker)*batch < end; worker++ {
		workers.Go(func() { work(worker) })
	}
	work(0)
	workers.Wait()
	if err := ctx.Err(); err != nil || failed == nil {
		return err
	}
	return diag.Note(failed, "this happened in fight %d of seed %d: watch it with --replay %[1]d", failedAt+1, c.seed)
}

// PlayThrough plays a seeded fight, and the rest of its run while it is won. It returns the total rounds.
func PlayThrough(f *combat.Fight) (rounds int) {
	for f.Start(); ; f.NextStage() {
		f.Play()
		if rounds += f.Round(); !f.HasNextStage() {
			return rounds
		}
	}
}
