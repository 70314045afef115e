package compile

import (
	"encoding/binary"
	"sync"

	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
)

// A tableCache keeps finished tables by the shape of their programs. Five spiders bite alike, and a sweep, a
// tuning or a slider prepares much the same fight again and again, so most tables are already here.
// It changes no result, since a table follows from its shape. It is safe for concurrent use.
type tableCache struct {
	mutex  sync.Mutex
	tables map[string]*Table
	size   int // roughly, in bytes
}

// tableCacheKey finds the cache of a ruleset in its Memo.
type tableCacheKey struct{}

const tableCacheSize = 16 << 20

// fetch returns the table of a program for its inputs as they stand, which is untabled if it cannot be had within work.
func (s *tableCache) fetch(p *formula.Program, vars []float64, work int) *Table {
	key, ok := p.AppendShape(binary.AppendUvarint(make([]byte, 0, 512), uint64(work)), vars)
	s.mutex.Lock()
	t := s.tables[string(key)]
	s.mutex.Unlock()
	if t != nil && ok {
		return t
	}
	t = untabled
	if joint, err := p.Enumerate(vars, work); err == nil {
		t = NewTable(joint)
		t.Alias = dist.NewAlias(t.P)
		t.Scratches = newScratches(t)
	}
	if ok {
		s.keep(string(key), t)
	}
	return t
}

func (s *tableCache) keep(key string, t *Table) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	size := 200 + len(key) + 8*(cap(t.Values)+cap(t.P)+2*len(t.P))
	if s.size += size; s.tables == nil || s.size > tableCacheSize {
		s.tables, s.size = map[string]*Table{}, size
	}
	s.tables[key] = t
}
