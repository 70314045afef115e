package rules

import (
	"slices"
	"sync"
)

// A project has thousands of creatures and actions, and a fight needs a few. So those that nobody has
// written over are read only when their catalog first hands them out. The loader lives on for that.

type deferred struct {
	lock    sync.Mutex
	queue   []func() // what has been asked for, and is not yet read
	reading bool
	err     error
}

// defers reports whether a section's translated definitions can wait. They cannot if a user has written
// something that they may inherit, whose mistakes should show at once.
func (l *loader) defers(s *section) bool {
	for _, d := range s.drafts.All() {
		if d.abstract && l.isUsers(d.Span) && !l.inProject(d.Span) {
			return false
		}
	}
	return l.Project != nil && !l.options.whole
}

// readLater has a catalog read each item that waits when that is first asked for.
func readLater[T comparable](l *loader, catalog *Catalog[T], drafts []*draft, read func(index int)) {
	if !slices.ContainsFunc(drafts, func(d *draft) bool { return d.resolve != nil }) {
		return
	}
	catalog.ready = func(index int) {
		if resolve := drafts[index].resolve; resolve != nil {
			drafts[index].resolve = nil
			l.deferred.queue = append(l.deferred.queue, func() { resolve(); read(index) })
		}
		l.catchUp()
	}
}

// catchUp reads what has been asked for, unless another definition is still being read.
func (l *loader) catchUp() {
	d := l.deferred
	for !d.reading && len(d.queue) > 0 {
		read := d.queue[0]
		d.queue, d.reading = d.queue[1:], true
		read()
		d.reading = false
	}
}

// release returns the finished ruleset. The loader keeps a copy, so what it goes on noting disturbs no reader.
func (l *loader) release() *Ruleset {
	r := l.Ruleset
	if r.Project == nil {
		return r
	}
	r.leavesOut, r.conditional = true, true
	own := *r
	l.Ruleset, own.Formulas, own.TriggerTags, own.TriggerLets = &own, nil, nil, nil
	guarded := func(ready func(int)) func(int) {
		return func(index int) {
			l.deferred.lock.Lock()
			defer l.deferred.lock.Unlock()
			if ready != nil {
				ready(index)
			}
			l.runChecks()
			l.deferred.err = l.errs.Err()
		}
	}
	r.Creatures.ready, r.Actions.ready, r.deferred = guarded(own.Creatures.ready), guarded(own.Actions.ready), l.deferred
	return r
}

// failure returns what was wrong with the definitions that have been read late, such as a skill that an extension deletes.
func (d *deferred) failure() error {
	if d == nil {
		return nil
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	return d.err
}
