// Package baseline plays the two reference fights the way a game programmer would write them by
// hand, on one core. Only benchmarks use it: Steelyard's speed is stated as a ratio to it, measured
// in the same run, so that a figure means the same on any machine.
package baseline

import (
	"math/rand/v2"
	"testing"
	"time"
)

// A Job is one piece of hand-written work.
type Job struct {
	Name string
	Run  func(rng *rand.Rand) (win, rounds float64)
}

// The jobs.
var (
	Exact  = Job{"exact", func(*rand.Rand) (float64, float64) { return solveDuel() }}
	Duel   = Job{"duel", sampleDuel}
	Party  = Job{"party", sampleParty}
	Strike = Job{"strike", sampleStrike}
)

// Compare follows a benchmark's loop. It times the job, and reports one iteration's cost as a
// multiple of doing the job count times: x-exact, x-party and so on. Below 1 is faster than by hand.
func (j Job) Compare(b *testing.B, count int) {
	b.StopTimer()
	ours := b.Elapsed().Seconds() / float64(b.N)
	rng, runs, start := rand.New(rand.NewPCG(1, 2)), 0, time.Now()
	for batch := 1; time.Since(start) < time.Second/2; batch = min(2*batch, runs/8+1) {
		for range batch {
			j.Run(rng)
		}
		runs += batch
	}
	theirs := time.Since(start).Seconds() / float64(runs)
	b.ReportMetric(ours/(theirs*float64(count)), "x-"+j.Name)
}

// Beside is a benchmark's loop for work of a few milliseconds, and reports what [Job.Compare] does. It takes turns
// with the job and compares the best time of each, which holds still on a busy machine. It returns the work's.
func (j Job) Beside(b *testing.B, count int, work func()) time.Duration {
	rng, ours, theirs := rand.New(rand.NewPCG(1, 2)), time.Hour, time.Hour
	for b.Loop() {
		start := time.Now()
		work()
		ours = min(ours, time.Since(start))
		b.StopTimer()
		repeats := max(1, int(ours/theirs)) // for about as long, since a short spell is likelier to be undisturbed
		start = time.Now()
		for range count * repeats {
			j.Run(rng)
		}
		theirs = min(theirs, time.Since(start)/time.Duration(repeats))
		b.StartTimer()
	}
	b.ReportMetric(ours.Seconds()/theirs.Seconds(), "x-"+j.Name)
	return ours
}

func roll(rng *rand.Rand, count, sides int) int {
	total := count
	for range count {
		total += rng.IntN(sides)
	}
	return total
}
