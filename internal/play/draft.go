package play

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A line is an entry of a list that is being worked on: the ruleset's own or a new one, whose when is its clauses if it has any.
type line struct {
	rules.Entry
	clauses []clause
	added   bool
}

func (l line) entry() rules.Entry {
	if len(l.clauses) == 0 {
		return l.Entry
	}
	var texts []string
	for _, c := range l.clauses {
		texts = append(texts, c.String())
	}
	l.When = parse(strings.Join(texts, " and "))
	return l.Entry
}

// A draft is the lines of each of a repertoire's owners. An edit copies what it changes.
type draft [][]line

func (d draft) with(owner int, lines []line) draft {
	d = slices.Clone(d)
	d[owner] = lines
	return d
}

// A repertoire is the left side's lists, and all that can be put in them.
type repertoire struct {
	owners []owner
	sides  [2]view
	signs  []family
}

type owner struct {
	List
	skills  []skill
	ofFight []family
}

// A skill is an action that its owner can use in this fight, free of the list's tactics.
type skill struct {
	rules.Option
	sure     bool // it is always usable
	aims     []string
	apt      []family
	ofTarget []family
}

func (s *skill) line(clauses ...clause) line {
	return line{rules.Entry{Options: []rules.Option{s.Option}}, clauses, true}
}

func bare(o rules.Option) rules.Option {
	o.When, o.Weight, o.Aim = nil, nil, rules.Aim{}
	return o
}

func newRepertoire(playable *compile.Plan) *repertoire {
	r := &repertoire{sides: [2]view{viewOf(playable, compile.Left), viewOf(playable, compile.Right)}, signs: signsOf(playable)}
	for _, m := range playable.Matchups {
		for _, a := range m.Actors[:len(m.Party.Bodies)] {
			for _, part := range parts(a.Creature) {
				i := slices.IndexFunc(r.owners, func(o owner) bool { return o.Owner == part.Owner })
				if i < 0 {
					conditions := append(ofFight(a.Sheet, r.sides[0], r.sides[1], len(playable.Stages) > 1), r.signs...)
					i, r.owners = len(r.owners), append(r.owners, owner{List: part, ofFight: conditions})
				}
				r.addSkills(&r.owners[i], a)
			}
		}
	}
	r.owners = slices.DeleteFunc(r.owners, func(o owner) bool { return len(o.skills) == 0 })
	return r
}

func (r *repertoire) addSkills(o *owner, a *compile.Actor) {
	for _, entry := range o.Entries {
		for _, option := range entry.Options {
			action := option.Action
			i := slices.IndexFunc(a.Offers, func(offer compile.Offer) bool { return offer.Action == action && offer.Option.Move.Reach != 0 })
			if i < 0 || o.skill(action) != nil {
				continue
			}
			compiled := &a.Offers[i].Option
			s := skill{Option: bare(option), apt: apt(action), sure: compiled.Always && option.Requires == nil && action.When == nil && action.Requires == nil}
			if side := r.sides[sideOf(action)]; !action.HitsMany() && action.Target.All() != rules.Self {
				s.aims, s.ofTarget = side.aims(), side.ofTarget()
			}
			o.skills = append(o.skills, s)
		}
	}
}

func (o *owner) skill(action *rules.Action) *skill {
	for i := range o.skills {
		if o.skills[i].Action == action {
			return &o.skills[i]
		}
	}
	return nil
}

// given returns the ruleset's own lists.
func (r *repertoire) given() draft {
	d := make(draft, len(r.owners))
	for i, o := range r.owners {
		for _, entry := range o.Entries {
			d[i] = append(d[i], line{Entry: entry})
		}
	}
	return d
}

// reached returns the lines up to the first that is always used.
func (o *owner) reached(lines []line) []line {
	for i, l := range lines {
		sure := func(option rules.Option) bool {
			s := o.skill(option.Action)
			return s != nil && s.sure && option.When == nil && option.Requires == nil && option.Weight == nil
		}
		if l.When == nil && len(l.clauses) == 0 && slices.ContainsFunc(l.Options, sure) {
			return lines[:i+1]
		}
	}
	return lines
}

func (r *repertoire) lists(d draft) []List {
	lists := make([]List, len(d))
	for i, lines := range d {
		lists[i].Owner = r.owners[i].Owner
		for _, l := range lines {
			lists[i].Entries = append(lists[i].Entries, l.entry())
		}
	}
	return lists
}

func (r *repertoire) isChanged(d draft, owner int) bool {
	return !slices.Equal(r.lists(d)[owner].Lines(), r.owners[owner].Lines())
}

// canUse reports whether any action of a line is to be had in this fight.
func (o *owner) canUse(l line) bool {
	return slices.ContainsFunc(l.Options, func(option rules.Option) bool { return o.skill(option.Action) != nil })
}

// changed returns the lists that differ from the ruleset's. Each ends by naming the actions that it has no
// use for, since leaving them out would take them from the player.
func (r *repertoire) changed(d draft) (lists []List) {
	for i, list := range r.lists(d) {
		if !r.isChanged(d, i) {
			continue
		}
		spare := rules.Entry{When: parse("false")}
		for _, entry := range r.owners[i].Entries {
			for _, option := range entry.Options {
				names := func(e rules.Entry) bool {
					return slices.ContainsFunc(e.Options, func(o rules.Option) bool {
						return o.Action == option.Action && sameFormula(o.Requires, option.Requires)
					})
				}
				if !names(spare) && !slices.ContainsFunc(list.Entries, names) {
					spare.Options = append(spare.Options, bare(option))
				}
			}
		}
		if len(spare.Options) > 0 {
			list.Entries = append(list.Entries, spare)
		}
		lists = append(lists, list)
	}
	return lists
}

func sameFormula(a, b *formula.Expr) bool {
	return a == b || a != nil && b != nil && a.String() == b.String()
}

// key tells drafts apart.
func (r *repertoire) key(d draft) string { return YAML(r.lists(d)) }
