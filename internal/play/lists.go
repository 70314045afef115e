package play

import (
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// An Owner is where a priority list is written: in a creature, or in a trait.
type Owner struct {
	Key, Name string
	Trait     bool

	learned string // the actions that a game has taught this one of its kind
}

// A List is a priority list for its owner. It names every action that the owner's own does, so a player has the same choices.
type List struct {
	Owner
	Entries []rules.Entry
}

// parts splits a creature's list into those of its traits, and then its own.
func parts(c *rules.Creature) (lists []List) {
	rest := c.Actions
	for {
		i := slices.IndexFunc(c.Traits, func(t *rules.Trait) bool {
			return len(t.Actions) > 0 && len(t.Actions) <= len(rest) && &t.Actions[0].Options[0] == &rest[0].Options[0]
		})
		if i < 0 {
			own := List{Owner{Key: c.Template.Key, Name: c.Template.Name}, rest}
			for _, e := range rest[min(len(rest), len(c.Template.Actions)):] {
				own.learned += e.Options[0].Action.Name + " "
			}
			return append(lists, own)
		}
		t := c.Traits[i]
		lists, rest = append(lists, List{Owner{Key: t.Key, Name: t.Name, Trait: true}, t.Actions}), rest[len(t.Actions):]
	}
}

// Relist prepares a plan again, with the entries that relist gives for each creature of the left side.
func Relist(plan *compile.Plan, relist func(c *rules.Creature) []rules.Entry) (*compile.Plan, error) {
	encounter, made := *plan.Encounter, map[*rules.Creature]*rules.Creature{}
	encounter.Left = slices.Clone(encounter.Left)
	for i := range encounter.Left {
		creatures := slices.Clone(encounter.Left[i].Creatures)
		for j, c := range creatures {
			if made[c] == nil {
				made[c] = new(*c)
				made[c].Actions = relist(c)
			}
			creatures[j] = made[c]
		}
		encounter.Left[i].Creatures = creatures
	}
	options := plan.Options
	options.Playable = false
	return compile.Prepare(plan.Rules, &encounter, options)
}

// WithLists prepares a plan again, with some lists in place of their owners' on the left side.
func WithLists(plan *compile.Plan, lists []List) (*compile.Plan, error) {
	return Relist(plan, func(c *rules.Creature) (entries []rules.Entry) {
		for _, part := range parts(c) {
			if i := slices.IndexFunc(lists, func(l List) bool { return l.Owner == part.Owner }); i >= 0 {
				part = lists[i]
			}
			entries = append(entries, part.Entries...)
		}
		return entries
	})
}

// Lines returns the list as lines of YAML, to go under actions.
func (l List) Lines() (lines []string) {
	const widestLine = 110
	for _, e := range l.Entries {
		fields := entryFields(e, false)
		if action := e.Options[0].Action; fields[0][0] == "use" {
			fields[0][1] += remark(action.Key, action.Name)
		}
		if len(fields) == 1 && fields[0][0] == "use" {
			lines = append(lines, "- "+fields[0][1])
			continue
		}
		for i, field := range fields {
			if field == [2]string{"when", "false"} {
				field[1] += " # still there for a player to choose"
			}
			if field[0] != "one_of" || len(field[1]) <= widestLine {
				lines = append(lines, [...]string{"- ", "  "}[min(i, 1)]+field[0]+": "+field[1])
				continue
			}
			lines = append(lines, "- one_of:")
			for _, o := range e.Options {
				lines = append(lines, "    - "+flowOf(fieldsOf(o, true))+remark(o.Action.Key, o.Action.Name))
			}
		}
	}
	return lines
}

// remark returns a comment with the name that a key goes by, if that is another.
func remark(key, name string) string {
	if key == name {
		return ""
	}
	return " # " + diag.Printable(strings.Join(strings.Fields(name), " "))
}

func entryFields(e rules.Entry, inFlow bool) [][2]string {
	fields := fieldsOf(e.Options[0], inFlow)
	if len(e.Options) > 1 || e.Options[0].Weight != nil || e.Options[0].When != nil {
		var options []string
		for _, o := range e.Options {
			options = append(options, flowOf(fieldsOf(o, true)))
		}
		fields = [][2]string{{"one_of", "[" + strings.Join(options, ", ") + "]"}}
	}
	if e.Within != nil && fields[0][0] == "one_of" {
		fields = append(fields, [2]string{"within", formula.Format(*e.Within)})
	}
	if e.When != nil {
		fields = slices.Insert(fields, 1, [2]string{"when", scalar(e.When.String(), inFlow)})
	}
	return fields
}

func flowOf(fields [][2]string) string {
	if len(fields) == 1 && fields[0][0] == "use" {
		return fields[0][1]
	}
	var pairs []string
	for _, field := range fields {
		pairs = append(pairs, field[0]+": "+field[1])
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func fieldsOf(o rules.Option, inFlow bool) [][2]string {
	fields := [][2]string{{"use", scalar(o.Action.Key, inFlow)}}
	add := func(key string, e *formula.Expr) {
		if e != nil {
			fields = append(fields, [2]string{key, scalar(e.String(), inFlow)})
		}
	}
	add("weight", o.Weight)
	add("when", o.When)
	add("requires", o.Requires)
	switch {
	case !o.Aim.Random:
		add("aim", o.Aim.Score)
	case o.Aim.Score == nil:
		fields = append(fields, [2]string{"aim", "random"})
	default:
		fields = append(fields, [2]string{"aim", "{weight: " + scalar(o.Aim.Score.String(), true) + map[bool]string{true: ", late: true"}[o.Aim.Late] + "}"})
	}
	add("modifier", o.Modifier)
	return fields
}

// scalar quotes a text that YAML would otherwise misread.
func scalar(text string, inFlow bool) string {
	if strings.ContainsAny(text, `:#'"`) || strings.ContainsAny(text[:1], "!&*[{|>%@`") || strings.HasPrefix(text, "- ") || inFlow && strings.ContainsAny(text, ",[]{}") {
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return text
}

// YAML returns lists as a part of a ruleset.
func YAML(lists []List) string {
	var text strings.Builder
	for _, section := range []string{"creatures", "traits"} {
		heading := section + ":\n"
		for _, l := range lists {
			if l.Section() != section {
				continue
			}
			text.WriteString(heading + "  " + scalar(l.Key, false) + ":" + remark(l.Key, l.Name) + "\n    actions:\n")
			for _, line := range l.Lines() {
				text.WriteString("      " + line + "\n")
			}
			heading = ""
		}
	}
	return text.String()
}

// Section returns the key of a ruleset under which the owner is defined.
func (o Owner) Section() string {
	if o.Trait {
		return "traits"
	}
	return "creatures"
}

// A Skill is an action that some creature of the left side has in its list, and can use in a fight.
type Skill struct {
	Creature string
	Action   *rules.Action
}

// Skills returns each skill of a plan once.
func Skills(plan *compile.Plan) (skills []Skill, err error) {
	if plan, err = playable(plan); err != nil {
		return nil, err
	}
	for _, m := range plan.Matchups {
		for _, a := range m.Actors[:len(m.Party.Bodies)] {
			for _, offer := range a.Offers {
				skill := Skill{a.Creature.Name, offer.Action}
				if offer.Option.Move.Reach != 0 && offer.Gate == (compile.Gate{Slot: a.Form}) && !slices.Contains(skills, skill) {
					skills = append(skills, skill)
				}
			}
		}
	}
	return skills, nil
}
