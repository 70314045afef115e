package odds

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/pool"
)

// A crew plays numbered fights on several goroutines, each with a Fight of its own.
type crew struct {
	fights   []*combat.Fight
	seed     uint64
	stop     atomic.Bool
	progress func(done int64)
}

func newCrew(plan *compile.Plan, o Options, count bool) *crew {
	c := &crew{seed: o.Seed, fights: make([]*combat.Fight, o.workers())}
	for i := range c.fights {
		c.fights[i] = combat.NewFight(plan, combat.Mode{Count: count, Stop: &c.stop})
	}
	return c
}

// each calls play, with the fight seeded, for each index from first up to end. If any fail, the
// error is that of the lowest index, whatever the number of workers.
func (c *crew) each(ctx context.Context, first, end int64, play func(worker int, f *combat.Fight, index int64)) error {
	const batch = 256
	defer context.AfterFunc(ctx, func() { c.stop.Store(true) })()
	return pool.Each(ctx, len(c.fights), int((end-first+batch-1)/batch), func(worker, nth int) error {
		f, from := c.fights[worker], first+int64(nth)*batch
		for index := from; index < min(from+batch, end) && !c.stop.Load(); index++ {
			f.Seed(c.seed, uint64(index))
			play(worker, f, index)
			if f.Outcome == combat.Failed {
				return cmp.Or(ctx.Err(), diag.Note(f.Err(), "this happened in fight %d of seed %d: watch it with --replay %[1]d", index+1, c.seed))
			}
		}
		if c.progress != nil && worker == 0 {
			c.progress(min(from+batch, end))
		}
		return ctx.Err()
	})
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
