package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A Group is a named side: some members, or a weighted choice of sides.
type Group struct {
	Definition
	Level     *formula.Expr // when it is named without one
	Members   []Member
	OneOf     []Alternative
	Resources []Resource // shared by its members
	Hooks     []Entry    // run by its first member
}

// A Member is a creature or a group within a group. Each copy rolls its own level.
type Member struct {
	Spec    Spec
	Count   *formula.Expr
	Reserve bool
}

// An Alternative is one side that a random encounter can be.
type Alternative struct {
	Side   []Spec
	Weight *formula.Expr
}

// A Run is fights in a row on one set of hit points.
type Run struct {
	Definition
	Level  *formula.Expr
	Stages [][]Spec // the right side of each fight, or a rest
	Rest   *Rest    // taken wherever two fights have none between them
}

// A Rest is what happens to each of the party between fights.
type Rest struct {
	Definition
	Hook
	Revive *formula.Expr // whether the fallen share in it
	Full   bool          // everything but consumables is as it was at spawn
}

// FullRest is the name of the rest that every ruleset has.
const FullRest = "full"

func (l *loader) readRests(section *yamltree.Node) {
	for _, entry := range l.entries(section, "rests") {
		rest, c := &Rest{Definition: l.definition(entry, "rest", restKeys)}, context{roots: []string{"self"}}
		rest.Hook, _ = l.hook(entry.Value.Without("revive"), c)
		rest.Revive = l.condition(entry.Value.Get("revive"), c)
		l.Rests.add(rest.Name, rest)
	}
	if _, own := l.Rests.Get(FullRest); !own {
		l.Rests.add(FullRest, &Rest{Definition: Definition{Name: FullRest, Doc: "Restores everything but consumables."}, Full: true})
	}
}

// definition checks the keys of something that has no like or each.
func (l *loader) definition(entry yamltree.Entry, what string, keys keys) Definition {
	l.checkKeys(entry.Value, "this "+what, keys)
	n := entry.Value
	return Definition{Name: cmp.Or(l.text(n.Get("name")), entry.Key), Key: entry.Key, Doc: l.text(n.Get("doc")), Span: entry.Span, LeftOut: l.gaps(n.Get(leftOutKey))}
}

// checkSideName reports a group or run whose name a creature or a group already has.
func (l *loader) checkSideName(d Definition) {
	for _, name := range slices.Compact([]string{d.Key, d.Name}) {
		_, isCreature := l.Creatures.index(name)
		_, isGroup := l.Groups.Get(name)
		if isCreature || isGroup {
			l.errorf(d.Span, "a creature or group is already called %q: rename one", name)
		}
	}
}

func (l *loader) readGroups(section *yamltree.Node) {
	l.groupResources = formula.Names{}
	for _, entry := range l.entries(section, "groups") {
		if !entry.Value.Is(yamltree.Map) {
			entry.Value = entry.Value.Wrap("members")
		}
		n := entry.Value
		g := &Group{Definition: l.definition(entry, "group", groupKeys), Level: l.formula(n.Get("level"), context{})}
		l.checkSideName(g.Definition)
		l.Groups.add(g.Key, g, g.Name)
		l.Groups.alsoCall(g.Name)
		l.readShared(g, n)
		if (len(l.items(n.Get("members"))) == 0) == (n.Get("one_of") == nil) {
			l.errorf(g.Span, "group %s needs either members or one_of", g.Name)
		}
		for _, item := range l.items(n.Get("members")) {
			g.Members = append(g.Members, l.members(item)...)
		}
		if oneOf := n.Get("one_of"); oneOf.Is(yamltree.Map) {
			for _, option := range l.entries(oneOf, "one_of") {
				side := option.KeyNode()
				g.OneOf = append(g.OneOf, Alternative{l.side(side, false), l.formula(option.Value, onlyLevel)})
			}
		} else {
			for _, item := range l.items(oneOf) {
				g.OneOf = append(g.OneOf, Alternative{Side: l.side(item, false)})
			}
		}
	}
	states := map[*Group]int{}
	for _, g := range l.Groups.All() {
		l.checkNesting(g, states)
	}
}

func (l *loader) readShared(g *Group, n *yamltree.Node) {
	answering := inFight.withRoots("target", "trigger")
	answering.inGroup = true
	g.Hooks = l.hooks(n.Get("hooks"), answering)
	g.Resources = l.resourcesOf(n, ownContext(formula.Names{Level: true}), inFight)
	for _, resource := range g.Resources {
		l.groupResources[resource.Name] = true
	}
}

func (l *loader) members(n *yamltree.Node) []Member {
	if !n.Is(yamltree.Map) {
		n = n.Wrap("creature")
	}
	if l.checkKeys(n, "a member", memberKeys); n.Get("creature") == nil {
		l.errorf(n.Span, "a member needs creature: with a creature or a group")
	}
	level, count := l.formula(n.Get("level"), onlyLevel), l.formula(n.Get("count"), onlyLevel)
	var members []Member
	for _, spec := range l.side(n.Get("creature"), false) {
		if level != nil {
			spec.Level = level
		}
		members = append(members, Member{spec, count, l.flag(n.Get("reserve"))})
	}
	return members
}

// side reads creatures and groups from one scalar, and has them checked.
func (l *loader) side(n *yamltree.Node, isStage bool) []Spec {
	if l.text(n) == "" {
		return nil
	}
	// A whole name, spaces and all, needs no quotes when it stands alone.
	spec, err := ParseSpec(n.Source().All())
	specs := []Spec{spec}
	if _, isCreature := l.Creatures.index(spec.Name); err != nil || !isCreature || !strings.Contains(spec.Name, " ") {
		specs, err = ParseSide(n.Source().All())
	}
	l.errs.Add(err)
	l.checkSpecs(specs, isStage)
	return specs
}

func (l *loader) admitSpec(spec Spec) {
	l.admit(spec.Level, onlyLevel)
	for _, override := range spec.Overrides {
		l.admit(override.Formula, ownContext(l.stats))
	}
}

func (l *loader) checkSpecs(specs []Spec, isStage bool) {
	for _, spec := range specs {
		if l.inProject(spec.Span) {
			continue
		}
		l.admitSpec(spec)
		l.later = append(l.later, func() {
			_, isGroup := l.Groups.Get(spec.Name)
			_, isRest := l.Rests.Get(spec.Name)
			_, isRun := l.Runs.Get(spec.Name)
			isRecord := l.Bestiary != nil && isRecordID(spec.Name)
			if !isGroup && !isRecord && (!isStage || !isRest && !isRun) {
				_, err := l.Creature(spec, Casting{})
				l.errs.Add(err)
				return
			}
			for _, trait := range spec.Traits {
				findName(l, &l.Traits, "trait", trait.Name, trait.Span)
			}
		})
	}
}

func (l *loader) checkNesting(g *Group, states map[*Group]int) {
	if states[g] != unresolved {
		return
	}
	states[g] = resolving
	var specs []Spec
	for _, member := range g.Members {
		specs = append(specs, member.Spec)
	}
	for _, alternative := range g.OneOf {
		specs = append(specs, alternative.Side...)
	}
	for _, spec := range specs {
		if inner, ok := l.Groups.Get(spec.Name); ok && states[inner] == resolving {
			l.errorf(spec.Span, "group %s contains itself here: remove this member", inner.Name)
		} else if ok {
			l.checkNesting(inner, states)
		}
	}
	states[g] = resolved
}

func (l *loader) readRuns(section *yamltree.Node) {
	for _, entry := range l.entries(section, "runs") {
		if !entry.Value.Is(yamltree.Map) {
			entry.Value = entry.Value.Wrap("fights")
		}
		n := entry.Value
		run := &Run{
			Definition: l.definition(entry, "run", runKeys),
			Level:      l.formula(n.Get("level"), context{}), Rest: find(l, &l.Rests, "rest", n.Get("rest")),
		}
		l.checkSideName(run.Definition)
		l.Runs.add(run.Name, run)
		for _, item := range l.items(n.Get("fights")) {
			run.Stages = append(run.Stages, l.side(item, true))
		}
		if len(run.Stages) == 0 {
			l.errorf(run.Span, "run %s needs fights: a list of sides, and of rests between them", run.Name)
		}
	}
	for _, run := range l.Runs.All() {
		for _, spec := range slices.Concat(run.Stages...) {
			if inner, _ := l.Runs.Get(spec.Name); inner == run {
				l.errs.Add(diag.Note(spec.Span.Errorf("run %s contains itself here", run.Name), "remove this fight"))
			}
		}
	}
}
