package combat

import (
	"encoding/binary"
	"sync"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// A shelf keeps finished tables by the shape of their programs. Five spiders bite alike, and a sweep, a
// tuning or a slider prepares much the same fight again and again, so most tables are already here.
// It changes no result, since a table follows from its shape. It is safe for concurrent use.
type shelf struct {
	mutex  sync.Mutex
	tables map[string]*table
	size   int // roughly, in bytes
}

// shelfKey finds the shelf of a ruleset in its Memo.
type shelfKey struct{}

const shelfSize = 16 << 20

// fetchTable returns the table of a program for its inputs as they stand, which is untabled if it cannot be had within work.
func (f *Fight) fetchTable(p *formula.Program, work int) *table {
	s, vars := f.plan.shelf, f.env.Vars
	key, ok := p.AppendShape(binary.AppendUvarint(f.key[:0], uint64(work)), vars)
	f.key = key
	s.mutex.Lock()
	t := s.tables[string(key)]
	s.mutex.Unlock()
	if t != nil && ok {
		return t
	}
	t = untabled
	if joint, err := p.Enumerate(vars, work); err == nil {
		t = newTable(joint)
		t.alias = dist.NewAlias(t.P)
		t.findScratches()
	}
	if ok {
		s.keep(string(key), t)
	}
	return t
}

func (s *shelf) keep(key string, t *table) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	size := 200 + len(key) + 8*(cap(t.Values)+cap(t.P)+2*len(t.P))
	if s.size += size; s.tables == nil || s.size > shelfSize {
		s.tables, s.size = map[string]*table{}, size
	}
	s.tables[key] = t
}
