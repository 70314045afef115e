package combat

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"
)

// A StateSet numbers distinct states. It packs them into one array of bytes, since nearly
// every value is a small whole number, and so holds nothing for the collector to scan.
type StateSet struct {
	packed  []byte
	ends    []uint32
	buckets []uint64 // the hash's high half, and then the state's number plus 1
	seed    maphash.Seed
}

// NewStateSet returns an empty set.
func NewStateSet() *StateSet {
	return &StateSet{buckets: make([]uint64, 1<<10), seed: maphash.MakeSeed()}
}

// Len returns how many states there are.
func (s *StateSet) Len() int { return len(s.ends) }

// Size returns how many bytes they take.
func (s *StateSet) Size() int { return len(s.packed) }

func (s *StateSet) bytes(id int32) []byte {
	if id == 0 {
		return s.packed[:s.ends[0]]
	}
	return s.packed[s.ends[id-1]:s.ends[id]]
}

// Add returns a state's number, and whether it is new.
func (s *StateSet) Add(state []float64) (id int32, added bool) {
	if most := 9 * len(state); cap(s.packed)-len(s.packed) < most {
		s.packed = slices.Grow(s.packed, max(most, len(s.packed)))
	}
	key := pack(s.packed[len(s.packed):], state)
	id, hash, at := s.seek(key)
	if id >= 0 {
		return id, false
	}
	s.packed = s.packed[:len(s.packed)+len(key)]
	s.ends = append(s.ends, uint32(len(s.packed)))
	s.buckets[at] = hash<<32 | uint64(len(s.ends))
	if 2*len(s.ends) > len(s.buckets) {
		s.grow()
	}
	return int32(len(s.ends) - 1), true
}

// Find returns a state's number, or -1. It changes nothing, so goroutines can share a set that is complete.
func (s *StateSet) Find(state []float64) int32 {
	var room [256]byte
	id, _, _ := s.seek(pack(room[:0], state))
	return id
}

func pack(packed []byte, state []float64) []byte {
	for _, value := range state {
		switch whole := uint32(int64(value)); {
		case float64(whole) != value:
			packed = binary.LittleEndian.AppendUint64(append(packed, 1), math.Float64bits(value))
		case whole < 64:
			packed = append(packed, byte(whole<<1))
		default:
			packed = binary.AppendUvarint(packed, uint64(whole)<<1)
		}
	}
	return packed
}

// seek returns the number of a packed state, or -1 and the bucket where it belongs.
func (s *StateSet) seek(key []byte) (id int32, hash, at uint64) {
	hash, mask := maphash.Bytes(s.seed, key)>>32, uint64(len(s.buckets)-1)
	for at = hash & mask; s.buckets[at] != 0; at = (at + 1) & mask {
		if id := int32(uint32(s.buckets[at]) - 1); s.buckets[at]>>32 == hash && bytes.Equal(s.bytes(id), key) {
			return id, hash, at
		}
	}
	return -1, hash, at
}

func (s *StateSet) grow() {
	old := s.buckets
	s.buckets = make([]uint64, 4*len(old))
	mask := uint64(len(s.buckets) - 1)
	for _, bucket := range old {
		if bucket != 0 {
			at := bucket >> 32 & mask
			for s.buckets[at] != 0 {
				at = (at + 1) & mask
			}
			s.buckets[at] = bucket
		}
	}
}

// Get appends a state's values to buffer.
func (s *StateSet) Get(id int32, buffer []float64) []float64 {
	for rest := s.bytes(id); len(rest) > 0; {
		if code, size := binary.Uvarint(rest); code != 1 {
			buffer, rest = append(buffer, float64(code>>1)), rest[size:]
		} else {
			buffer, rest = append(buffer, math.Float64frombits(binary.LittleEndian.Uint64(rest[1:]))), rest[9:]
		}
	}
	return buffer
}
