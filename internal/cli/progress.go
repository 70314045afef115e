package cli

import (
	"io"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// patience is how long a command works before it shows a bar.
const patience = 700 * time.Millisecond

// A progressBar appears once work has gone on for a while, and leaves nothing behind.
type progressBar struct {
	out   io.Writer
	mutex sync.Mutex
	start time.Time

	container *mpb.Progress
	bar       *mpb.Bar
}

// progress returns what a request reports its progress to: nil unless standard error is a terminal.
func (p *program) progress() func(done, expected int64) {
	if !isTerminal(p.stderr) {
		return nil
	}
	if p.bar == nil {
		p.bar = &progressBar{out: p.stderr, start: time.Now()}
	}
	return p.bar.update
}

// endProgress clears the bar, so that something else can be written. Printing a result calls it.
func (p *program) endProgress() {
	if p.bar != nil {
		p.bar.clear()
	}
}

func (b *progressBar) update(done, expected int64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.bar == nil {
		if time.Since(b.start) < patience {
			return
		}
		b.container = mpb.New(mpb.WithOutput(b.out), mpb.WithWidth(40))
		// A total of 0 keeps the bar open, since what is expected may yet grow.
		b.bar = b.container.AddBar(0, mpb.AppendDecorators(
			decor.Percentage(decor.WCSyncSpace), decor.Name("  Ctrl-C stops"),
		))
	}
	b.bar.SetTotal(expected, false)
	b.bar.SetCurrent(done)
}

func (b *progressBar) clear() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.bar != nil {
		b.bar.Abort(true)
		b.container.Wait()
		b.bar, b.start = nil, time.Now()
	}
}
