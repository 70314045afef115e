package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A context says what a formula may mention besides params, tables, functions and kinds.
type context struct {
	bare  []formula.Names
	roots []string
	why   string // why the other roots are not available, if that would surprise

	inStatus, inGroup bool

	action *yamltree.Node // if the formula is an action's, to explain a name that is rolled too late for it
}

func (c context) withBare(names formula.Names) context {
	c.bare = append(slices.Clip(c.bare), names)
	return c
}

func (c context) withRoots(roots ...string) context {
	c.roots = slices.Concat(c.roots, roots)
	return c
}

// The parts of the fight's state that formulas can read, by root.
var stateNames = map[string][]string{
	"fight":   {"round", "allies", "enemies"},
	"turn":    {"actions"},
	"action":  {"targets"},
	"trigger": {"damage", "overkill", "reaction", "has", "source", "subject"},
}

var (
	creatureRoots = []string{"self", "target", "source"}
	inFight       = context{roots: []string{"self", "fight", "turn"}}
	sides         = sideWords()
	onlyLevel     = context{bare: []formula.Names{{Level: true}}}
)

// isReserved reports whether a table of this name would hide something that formulas need.
func isReserved(name string) bool {
	return stateNames[name] != nil || slices.Contains(creatureRoots, name) || name == "row" || name == "record"
}

func (l *loader) vocabulary(c context) formula.Vocabulary {
	v := formula.Vocabulary{Bare: c.bare, Roots: l.checksFor(c.roots), Hint: func(ref *formula.Expr) string { return l.hint(c, ref) }}
	if slices.Contains(c.roots, "turn") || slices.Contains(c.roots, "source") {
		v.Sides = sides
	}
	return v
}

// checksFor returns the check for each root. Thousands of formulas share a few lists of roots.
func (l *loader) checksFor(roots []string) rootChecks {
	key := strings.Join(roots, " ")
	if checks, made := l.checks[key]; made {
		return checks
	}
	checks := rootChecks{}
	for _, root := range roots {
		switch {
		case root == "record" || root == itemRoot:
			checks[root] = func(*formula.Expr) error { return nil } // the bestiary is not known yet
		case root == "trigger":
			checks[root] = l.checkTrigger
		case stateNames[root] != nil:
			checks[root] = checkState
		default:
			checks[root] = l.checkStat
		}
	}
	l.checks[key] = checks
	return checks
}

type rootChecks = map[string]func(*formula.Expr) error

func (l *loader) hint(c context, ref *formula.Expr) string {
	root, dotted := ref.Path[0], len(ref.Path) > 1
	switch {
	case !dotted && c.action.Get("once").Get(root) != nil:
		return "once is rolled only after the action and its target are chosen"
	case !dotted && c.action.Get("let").Get(root) != nil:
		return "let is rolled last, for each target, so only the action's effects see it; cost, cooldown and repeat see once"
	case !dotted && l.stats[root] && slices.Contains(c.roots, "target"):
		return "write self." + root + " or target." + root
	case !dotted && l.stats[root] && slices.Contains(c.roots, "self") && len(c.bare) == 0:
		return "write self." + root
	case !dotted && slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(root)):
		return "in a formula, write true or false"
	case !dotted:
		return ""
	case root == "row":
		return "only a definition with each, or one that such a definition is like, has a row"
	case root == formula.Member:
		return "only the inside of count, sum, lowest and highest has a member"
	case root == "record":
		return "only the bestiary section has a record"
	case isReserved(root) && c.why != "":
		return c.why
	case isReserved(root) && len(c.roots) > 0:
		return "this formula sees " + strings.Join(c.roots, ", ")
	}
	return ""
}

func checkState(ref *formula.Expr) error {
	parts := stateNames[ref.Path[0]]
	if len(ref.Path) != 2 || len(ref.Args) > 0 || !slices.Contains(parts, ref.Path[1]) {
		return ref.PartSpan(1).Errorf("%s has no %q%s", ref.Path[0], strings.Join(ref.Path[1:], "."), diag.Choices(ref.Path[1], parts))
	}
	return nil
}

func (l *loader) checkTrigger(ref *formula.Expr) error {
	switch part := ref.Path[1]; {
	case len(ref.Path) == 2 && len(ref.Args) == 0 && (part == "damage" || part == "overkill" || part == "reaction"):
		return nil
	case len(ref.Path) == 2 && len(ref.Args) == 0 && l.rolled[part]:
		l.TriggerLets = including(l.TriggerLets, part)
		return nil
	case part == "has" && len(ref.Path) == 3:
		if tag := ref.Path[2]; !l.tags[tag] {
			return ref.PartSpan(2).Errorf("no action has the tag %q%s", tag, diag.Suggest(tag, slices.Collect(maps.Keys(l.tags))))
		}
		l.TriggerTags = including(l.TriggerTags, ref.Path[2])
		return nil
	case (part == "source" || part == "subject") && len(ref.Path) > 2:
		return l.checkStatFrom(ref, 2)
	case part == "has" || part == "source" || part == "subject":
		return ref.Span.Errorf("write trigger.has.tag, trigger.source.stat or trigger.subject.stat")
	}
	return ref.PartSpan(1).Errorf("trigger has no %q%s", strings.Join(ref.Path[1:], "."), diag.Choices(ref.Path[1], stateNames["trigger"]))
}

func including(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// checkStat checks self.x against the stats of all creatures. Whether a particular one has it shows when it fights.
func (l *loader) checkStat(ref *formula.Expr) error { return l.checkStatFrom(ref, 1) }

func (l *loader) checkStatFrom(ref *formula.Expr, first int) error {
	root, path := strings.Join(ref.Path[:first], "."), ref.Path[first:]
	switch name := path[0]; {
	case (name == "has" || name == Stacks || name == Turns) && len(path) == 2 && len(ref.Args) == 0:
		_, err := l.Statuses.Find("status", path[1], ref.PartSpan(first+1))
		return err
	case len(path) > 1 || name == "has" && !l.stats[name]:
		return ref.Span.Errorf("write %[1]s.stat, %[1]s.stat[key], %[1]s.has.status or %[1]s.stacks.status", root)
	case !l.stats[name] && name != Place && name != Standing:
		return ref.PartSpan(first).Errorf("no stat %q on %s%s", name, root, diag.Suggest(name, slices.Collect(maps.Keys(l.stats))))
	}
	return nil
}

func (c context) withoutRoot(root string) context {
	c.roots = slices.DeleteFunc(slices.Clone(c.roots), func(r string) bool { return r == root })
	return c
}
