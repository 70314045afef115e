package dist

import "math/bits"

// A Rand is a SplitMix64 stream: one word of state, so that every fight can have its own.
type Rand uint64

// Stream returns stream number index of a seed.
func Stream(seed, index uint64) Rand {
	base := Rand(seed)
	start := Rand(base.Uint64() ^ index)
	return Rand(start.Uint64())
}

// Uint64 returns the next 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += 0x9e3779b97f4a7c15
	z := uint64(*r)
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Below returns a whole number from 0 to n-1.
func (r *Rand) Below(n int) int {
	whole, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(whole)
}

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Rand) Float64() float64 { return float64(float64(int64(r.Uint64()>>11)) * 0x1p-53) }

// An Alias draws an index by weight with one random number (Walker's method, built as Vose does).
type Alias []Column

// A Column is an equal share of an [Alias], which two indexes divide.
type Column struct {
	Threshold uint32 // below it the column is itself
	Other     uint32
}

// NewAlias returns the table for chances that sum to 1.
func NewAlias(chances []float64) Alias {
	table := make(Alias, len(chances))
	height := make([]float64, len(chances))
	short, tall := make([]int, 0, len(chances)), make([]int, 0, len(chances))
	for i, p := range chances {
		table[i].Other = uint32(i)
		if height[i] = float64(p * float64(len(chances))); height[i] < 1 {
			short = append(short, i)
		} else {
			tall = append(tall, i)
		}
	}
	for len(short) > 0 && len(tall) > 0 {
		s, t := short[len(short)-1], tall[len(tall)-1]
		short = short[:len(short)-1]
		table[s] = Column{uint32(max(0, height[s]) * (1 << 32)), uint32(t)}
		if height[t] -= 1 - height[s]; height[t] < 1 {
			tall, short = tall[:len(tall)-1], append(short, t)
		}
	}
	return table
}

// Draw returns the index that 64 random bits stand for.
func (a Alias) Draw(random uint64) int {
	index, fraction := bits.Mul64(random, uint64(len(a)))
	column := a[index]
	// Selecting by mask avoids a branch that the processor could never predict.
	own := uint64(int64(fraction>>32-uint64(column.Threshold)) >> 63)
	return int(index&own | uint64(column.Other)&^own)
}
