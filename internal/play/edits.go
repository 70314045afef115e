package play

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/rules"
)

// An edit makes a draft of another. It fits any draft, so one that showed promise can be tried again after another is kept.
type edit func(draft) draft

// Limits that keep a list readable.
const (
	mostAdded   = 5 // lines
	mostClauses = 2 // in a line
)

// change makes an edit of a function that may write on one owner's lines.
func (r *repertoire) change(owner int, change func(lines []line) []line) edit {
	return func(d draft) draft { return d.with(owner, r.owners[owner].reached(change(slices.Clone(d[owner])))) }
}

func (r *repertoire) insert(owner, at int, l line) edit {
	return r.change(owner, func(lines []line) []line {
		if len(lines) >= len(r.owners[owner].Entries)+mostAdded {
			return lines
		}
		return slices.Insert(lines, min(at, len(lines)), l)
	})
}

// drop takes an action out of a list.
func (r *repertoire) drop(owner int, action *rules.Action) edit {
	return r.change(owner, func(lines []line) []line {
		for i := range lines {
			lines[i].Options = slices.DeleteFunc(slices.Clone(lines[i].Options), func(o rules.Option) bool { return o.Action == action })
			if left := lines[i].Options; len(left) == 1 {
				left[0].Weight = nil
			}
		}
		return slices.DeleteFunc(lines, func(l line) bool { return len(l.Options) == 0 })
	})
}

// focus aims every attack alike.
func (r *repertoire) focus(aim string) edit {
	return func(d draft) draft {
		for i := range d {
			d = r.change(i, func(lines []line) []line {
				for j := range lines {
					lines[j] = r.owners[i].aimed(lines[j], aim, compile.Right)
				}
				return lines
			})(d)
		}
		return d
	}
}

// aimed returns a line whose actions on one side have an aim, or with "", their own.
func (o *owner) aimed(l line, aim string, side int) line {
	l.Options = slices.Clone(l.Options)
	for i := range l.Options {
		option := &l.Options[i]
		if s := o.skill(option.Action); s == nil || len(s.aims) == 0 || sideOf(option.Action) != side {
			continue
		}
		own := option.Action.Aim
		if option.Aim = (rules.Aim{}); aim != "" && (own.Random || own.Score == nil || own.Score.String() != aim) {
			option.Aim.Score = parse(aim)
		}
	}
	return l
}

func pick[T any](random *dist.Rand, from []T) T { return from[random.Below(len(from))] }

// anyEdit draws an edit that suits a draft.
func (r *repertoire) anyEdit(random *dist.Rand, d draft) edit {
	if aims := r.sides[compile.Right].aims(); len(aims) > 0 && random.Below(25) == 0 {
		return r.focus(pick(random, aims))
	}
	i := random.Below(len(r.owners))
	if other := random.Below(len(r.owners)); len(r.owners[other].skills) > len(r.owners[i].skills) {
		i = other
	}
	o, count := &r.owners[i], len(d[i])
	at, kind := random.Below(count+1), random.Below(10)
	if at == count || kind < 4 || !o.canUse(d[i][at]) {
		return r.insert(i, min(at, random.Below(count+1)), o.anyLine(random))
	}
	to, changed := random.Below(count), o.anyChange(random, d[i][at])
	return r.change(i, func(lines []line) []line {
		if len(lines) != count {
			return lines
		}
		switch l := lines[at]; kind {
		case 4:
			if to == at || to%2 == 0 {
				return slices.Delete(lines, at, at+1)
			}
			return slices.Insert(slices.Delete(lines, at, at+1), to, l)
		default:
			lines[at] = changed
			return lines
		}
	})
}

func (o *owner) anyLine(random *dist.Rand) line {
	s := &o.skills[random.Below(len(o.skills))]
	l := s.line()
	if len(s.apt) > 0 && random.Below(2) == 0 {
		l.clauses = append(l.clauses, anyStep(random, pick(random, s.apt)))
	}
	if len(l.clauses) == 0 && random.Below(5) > 0 || random.Below(3) == 0 {
		l.clauses = append(l.clauses, o.anyClause(random, s))
	}
	if len(s.aims) > 0 && random.Below(2) == 0 {
		l = o.aimed(l, pick(random, s.aims), sideOf(s.Action))
	}
	return l
}

func anyStep(random *dist.Rand, f family) clause { return clause{f, random.Below(len(f))} }

func (o *owner) anyClause(random *dist.Rand, s *skill) clause {
	switch kind := random.Below(5); {
	case kind == 0 && len(s.apt) > 0:
		return anyStep(random, pick(random, s.apt))
	case kind < 3 && len(s.ofTarget) > 0:
		return anyStep(random, pick(random, s.ofTarget))
	}
	return anyStep(random, pick(random, o.ofFight))
}

// anyChange returns a line with another aim, action, threshold or clause.
func (o *owner) anyChange(random *dist.Rand, l line) line {
	usable := slices.DeleteFunc(slices.Clone(l.Options), func(option rules.Option) bool { return o.skill(option.Action) == nil })
	s := o.skill(usable[0].Action)
	l.clauses = slices.Clone(l.clauses)
	switch kind := random.Below(10); {
	case kind < 3 && len(s.aims) > 0:
		return o.aimed(l, pick(random, append([]string{""}, s.aims...)), sideOf(s.Action))
	case len(l.Options) > 1:
		l.Options = []rules.Option{bare(pick(random, usable))}
	case kind < 6 && len(l.clauses) > 0:
		c := &l.clauses[random.Below(len(l.clauses))]
		c.step = min(len(c.family)-1, max(0, c.step+pick(random, []int{-2, -1, -1, 1, 1, 2})))
	case kind == 6 && len(l.clauses) > 0:
		at := random.Below(len(l.clauses))
		l.clauses = slices.Delete(l.clauses, at, at+1)
	case kind == 6:
		l.When = nil
	case kind == 7:
		if other := pick(random, o.skills); sideOf(other.Action) == sideOf(s.Action) && len(other.ofTarget) == len(s.ofTarget) {
			other.Aim = l.Options[0].Aim
			l.Options = []rules.Option{other.Option}
		}
	default:
		l.When, l.clauses = nil, append(l.clauses[:min(len(l.clauses), mostClauses-1)], o.anyClause(random, s))
	}
	return l
}

// simpler returns the edits that each take out one thing that the search put in, or make it plainer.
func (r *repertoire) simpler(d draft, owner, at int) (edits []edit) {
	l := d[owner][at]
	put := func(with ...line) {
		edits = append(edits, r.change(owner, func(lines []line) []line { return slices.Replace(lines, at, at+1, with...) }))
	}
	if l.added || len(l.clauses) > 0 || r.isClutter(d, owner, at) {
		put()
	}
	for i := range l.clauses {
		put(line{l.Entry, slices.Delete(slices.Clone(l.clauses), i, i+1), l.added})
	}
	first, o := l.Options[0], &r.owners[owner]
	if first.Aim.Score == nil || first.Aim.Score.Span.Source.Name != tried {
		return edits
	}
	const plainest = 4
	aims := o.skill(first.Action).aims
	for _, aim := range append([]string{""}, aims[:max(0, min(plainest, slices.Index(aims, first.Aim.Score.String())))]...) {
		put(o.aimed(l, aim, sideOf(first.Action)))
	}
	return edits
}

// isClutter reports whether a line of the ruleset's own should go if it does nothing here. Most are kept for other
// fights, but not one that would swamp a new list, nor one whose action a new line has taken over.
func (r *repertoire) isClutter(d draft, owner, at int) bool {
	const long = 160
	l := d[owner][at]
	takesOver := func(earlier line) bool { return earlier.added && earlier.Options[0].Action == l.Options[0].Action }
	isLong := len(strings.Join(List{Entries: []rules.Entry{l.Entry}}.Lines(), "")) > long
	return r.owners[owner].canUse(l) && (isLong && r.isChanged(d, owner) || l.When != nil && slices.ContainsFunc(d[owner][:at], takesOver))
}
