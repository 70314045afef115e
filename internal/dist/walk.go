package dist

// A Walk takes every branch of a random procedure by running it again and again:
//
//	for walk.Start(); walk.Next(); {
//		result := procedure(walk)
//		// result has the chance walk.P
//	}
//
// The procedure must ask the same questions whenever it gets the same answers.
type Walk struct {
	P float64 // the chance of the answers given so far in this run

	path    []branch
	depth   int
	started bool
}

type branch struct{ taken, last int }

// Start begins a new walk.
func (w *Walk) Start() { w.path, w.started = w.path[:0], false }

// Next moves to the next untaken path, and reports whether there is one.
func (w *Walk) Next() bool {
	w.P, w.depth = 1, 0
	if !w.started {
		w.started = true
		return true
	}
	for len(w.path) > 0 {
		if b := &w.path[len(w.path)-1]; b.taken < b.last {
			b.taken++
			return true
		}
		w.path = w.path[:len(w.path)-1]
	}
	return false
}

// Skip takes the next answer to the last question without a run, for a caller who knows how it ends. p is that path's chance.
func (w *Walk) Skip(p float64) {
	w.path[len(w.path)-1].taken++
	w.P = p
}

func (w *Walk) branch(count int) *branch {
	if w.depth == len(w.path) {
		w.path = append(w.path, branch{0, count - 1})
	}
	w.depth++
	return &w.path[w.depth-1]
}

// Below answers a uniform choice from 0 to n-1.
func (w *Walk) Below(n int) int {
	w.P /= float64(n)
	return w.branch(n).taken
}

// Pick answers a choice by weights that sum to total. It never takes a weight of 0.
func (w *Walk) Pick(weights []float64, total float64) int {
	count := len(weights)
	for weights[count-1] == 0 {
		count--
	}
	b := w.branch(count)
	for weights[b.taken] == 0 {
		b.taken++
	}
	w.P *= weights[b.taken] / total
	return b.taken
}
