package odds

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
)

// A stateSet numbers distinct states. It packs them into one array of bytes, since nearly
// every value is a small whole number, and so holds nothing for the collector to scan.
type stateSet struct {
	packed  []byte
	ends    []uint32
	buckets []uint64 // the hash's high half, and then the state's number plus 1
	seed    maphash.Seed
}

func newStateSet() *stateSet {
	return &stateSet{buckets: make([]uint64, 1<<10), seed: maphash.MakeSeed()}
}

func (s *stateSet) len() int { return len(s.ends) }

func (s *stateSet) bytes(id int32) []byte {
	if id == 0 {
		return s.packed[:s.ends[0]]
	}
	return s.packed[s.ends[id-1]:s.ends[id]]
}

// add returns a state's number, and whether it is new.
func (s *stateSet) add(state []float64) (id int32, added bool) {
	start := len(s.packed)
	for _, value := range state {
		if whole := uint32(int64(value)); float64(whole) == value {
			s.packed = binary.AppendUvarint(s.packed, uint64(whole)<<1)
		} else {
			s.packed = binary.LittleEndian.AppendUint64(append(s.packed, 1), math.Float64bits(value))
		}
	}
	key := s.packed[start:]
	hash, mask := maphash.Bytes(s.seed, key)>>32, uint64(len(s.buckets)-1)
	at := hash & mask
	for ; s.buckets[at] != 0; at = (at + 1) & mask {
		if id := int32(uint32(s.buckets[at]) - 1); s.buckets[at]>>32 == hash && bytes.Equal(s.bytes(id), key) {
			s.packed = s.packed[:start]
			return id, false
		}
	}
	s.ends = append(s.ends, uint32(len(s.packed)))
	s.buckets[at] = hash<<32 | uint64(len(s.ends))
	if 2*len(s.ends) > len(s.buckets) {
		s.grow()
	}
	return int32(len(s.ends) - 1), true
}

func (s *stateSet) grow() {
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

// get appends a state's values to buffer.
func (s *stateSet) get(id int32, buffer []float64) []float64 {
	for rest := s.bytes(id); len(rest) > 0; {
		if code, size := binary.Uvarint(rest); code != 1 {
			buffer, rest = append(buffer, float64(code>>1)), rest[size:]
		} else {
			buffer, rest = append(buffer, math.Float64frombits(binary.LittleEndian.Uint64(rest[1:]))), rest[9:]
		}
	}
	return buffer
}
