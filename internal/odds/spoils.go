package odds

import (
	"context"
	"errors"
	"maps"
	"math/bits"
	"slices"

	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
)

// mostLooted is how many sampled fights have their spoils counted, since each may differ from all before it.
const mostLooted = 1 << 18

// solveStaked finds the odds and the spoils apart, so that what is kept for a reward's sake never costs the odds their exactness.
func solveStaked(ctx context.Context, plan *compile.Plan, o Options) (*Result, error) {
	const enoughWins = 10_000
	lean, err := plan.Unstaked()
	if err != nil {
		return nil, err
	}
	r, err := solve(ctx, lean, plan, o)
	if err != nil || r.Method == Sampled || r.Stages[0].Win == 0 {
		return r, err
	}
	o.Detail, o.Progress, o.Enough, o.Fights = false, nil, nil, int64(min(mostLooted, enoughWins/r.Stages[0].Win))
	looted, err := solve(ctx, plan, plan, o)
	if errors.Is(err, ErrTooLarge) {
		looted, err = sample(ctx, plan, o)
	}
	if err != nil {
		return nil, err
	}
	r.Spoils, r.RoughSpoils = looted.Spoils, looted.Method == Sampled
	return r, nil
}

// A haul sums who was beaten in the victories of one matchup, where that decides what they pay.
type haul struct {
	wins   float64
	spoils map[string]*compile.Spoil // each P is a weight, as wins is
}

// loot counts the enemies that a victory has beaten.
func (t *tally) loot(f *combat.Fight, beaten uint64, weight float64) {
	m := f.Matchup()
	h := &t.hauls[m.Index]
	h.wins += weight
	for ; beaten != 0; beaten &= beaten - 1 {
		actor := bits.TrailingZeros64(beaten)
		t.stakes = t.stakes[:0]
		for _, slot := range m.Bounties[actor].Stakes {
			t.stakes = append(t.stakes, f.Slot(slot))
		}
		t.key = formula.AppendKey(append(t.key[:0], byte(actor)), t.stakes)
		h.add(t.key, compile.Spoil{Actor: actor, Values: t.stakes, P: weight})
	}
}

func (h *haul) add(key []byte, spoil compile.Spoil) {
	if known := h.spoils[string(key)]; known != nil {
		known.P += spoil.P
		return
	}
	if h.spoils == nil {
		h.spoils = map[string]*compile.Spoil{}
	}
	h.spoils[string(key)] = &compile.Spoil{Actor: spoil.Actor, Values: slices.Clone(spoil.Values), P: spoil.P}
}

func (h *haul) merge(other *haul) {
	h.wins += other.wins
	for key, spoil := range other.spoils {
		h.add([]byte(key), *spoil)
	}
}

// list returns nil if no victory was counted.
func (h *haul) list() []compile.Spoil {
	if h.wins == 0 {
		return nil
	}
	spoils := make([]compile.Spoil, 0, len(h.spoils))
	for _, key := range slices.Sorted(maps.Keys(h.spoils)) {
		spoil := *h.spoils[key]
		spoil.P /= h.wins
		spoils = append(spoils, spoil)
	}
	return spoils
}
