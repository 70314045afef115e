package server

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/steelyard/steelyard/internal/odds"
)

// DefaultTimeout is how long one job may wait and run.
const DefaultTimeout = time.Minute

// GCPercent suits a process that serves. Its live heap is a few megabytes, so by default
// the collector would run several times in each request and take a third of the time.
const GCPercent = 400

// Limits on requests. docs/http.md states them for users.
const (
	maxHeader   = 64 << 10
	maxBody     = 1 << 20
	maxDraft    = 8 << 20
	readTimeout = 10 * time.Second

	maxFights    = 10_000_000
	minMargin    = 0.0003
	maxWorkers   = 256
	tuneTimeouts = 10 // a tune may take this many times as long as another job

	maxRunning = 6   // jobs in one lane, which is as many as a browser asks for at once
	maxWaiting = 250 // jobs behind them
)

// A lane bounds how many jobs run and wait. Quick jobs have their own, so that a game's
// request to resolve an attack never waits for a designer's sweep.
type lane struct{ admitted, running chan struct{} }

func newLane() *lane {
	return &lane{make(chan struct{}, maxRunning+maxWaiting), make(chan struct{}, maxRunning)}
}

// run calls work once there is room, with a context that ends when the time is up.
func (l *lane) run(ctx context.Context, timeout time.Duration, work func(context.Context) error) error {
	select {
	case l.admitted <- struct{}{}:
		defer func() { <-l.admitted }()
	default:
		return failf(http.StatusTooManyRequests, "the server has too many requests waiting; try again shortly")
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var err error
	select {
	case l.running <- struct{}{}:
		defer func() { <-l.running }()
		err = work(ctx)
	case <-ctx.Done():
		err = ctx.Err()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return failf(http.StatusServiceUnavailable, "this took longer than the server's limit of %v; ask for less, raise --timeout, or use the command line", timeout)
	case err != nil:
		return failureOf(err)
	}
	return nil
}

func (s *Server) timeout() time.Duration { return cmp.Or(s.options.Timeout, DefaultTimeout) }

// checkWork refuses at once a request that embeds an app.Solving and asks for too much.
func checkWork(request any) error {
	solving, ok := request.(interface{ Options() (odds.Options, error) })
	if !ok {
		return nil
	}
	o, err := solving.Options()
	switch {
	case err != nil:
		return failureOf(err)
	case o.Fights > maxFights || o.Margin > 0 && o.Margin < minMargin || o.Workers > maxWorkers:
		return failf(http.StatusUnprocessableEntity,
			"the server's limits are %d fights, a margin of %v and %d workers; use the command line for more", maxFights, minMargin, maxWorkers)
	}
	return nil
}
