// Package pool spreads numbered jobs over the cores, so that the result does not depend on how many there are.
package pool

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Size returns how many workers a request for so many gets: 0 asks for one on each core.
func Size(workers int) int { return cmp.Or(workers, runtime.GOMAXPROCS(0)) }

// Each calls job for every index below count, on up to Size(workers) goroutines. worker numbers
// the goroutine from 0, so that a job can keep scratch space of its own.
//
// Indexes are handed out in order and a job that has started is finished, so the error is that of
// the lowest index that fails, whatever the number of workers. If ctx ends, the error is ctx's.
func Each(ctx context.Context, workers, count int, job func(worker, index int) error) error {
	var next atomic.Int64
	var failure struct {
		sync.Mutex
		index int
		err   error
	}
	work := func(worker int) error {
		for ctx.Err() == nil {
			index := int(next.Add(1) - 1)
			if index >= count {
				return nil
			}
			if err := job(worker, index); err != nil {
				next.Store(int64(count))
				failure.Lock()
				if failure.err == nil || index < failure.index {
					failure.index, failure.err = index, err
				}
				failure.Unlock()
			}
		}
		return ctx.Err()
	}
	var group errgroup.Group
	for worker := 1; worker < min(Size(workers), count); worker++ {
		group.Go(func() error { return work(worker) })
	}
	stopped := cmp.Or(work(0), group.Wait())
	return cmp.Or(stopped, failure.err)
}

// Counter returns a function to call after each job, which reports how many are done, one call at a time.
// report may be nil.
func Counter(total int, report func(done, total int64)) func() {
	var lock sync.Mutex
	var done int64
	return func() {
		if report != nil {
			lock.Lock()
			defer lock.Unlock()
			done++
			report(done, int64(total))
		}
	}
}
