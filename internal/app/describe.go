package app

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/tune"
)

// A Description lists what a ruleset defines, for a page or a tool to offer as choices.
type Description struct {
	About
	Levels    LevelSpan       `json:"levels" doc:"The levels that its creatures cover, taken together."`
	Params    []AboutParam    `json:"params"`
	Modes     []AboutMode     `json:"modes"`
	Creatures []AboutCreature `json:"creatures"`
	Traits    []About         `json:"traits"`
	Groups    []AboutGroup    `json:"groups"`
	Runs      []AboutGroup    `json:"runs"`
	Rests     []About         `json:"rests"`
	Statuses  []AboutStatus   `json:"statuses"`
	Ladders   []AboutLadder   `json:"ladders"`
	Columns   []string        `json:"columns" doc:"The tables' columns other than keys, as table.column."`
	Functions []AboutFunction `json:"functions"`
	Goals     []AboutGoal     `json:"goals"`
	Fights    []AboutFight    `json:"fights" doc:"Fights worth a look: those of its goals, contested ones first, or else one between its first creatures."`
	Project   *AboutProject   `json:"project,omitempty" doc:"If it is a game's project, or extends one."`
}

// About is what every named part of a ruleset has.
type About struct {
	Name  string `json:"name"`
	Label string `json:"label,omitempty" doc:"What results call it, if that is not its name."`
	Doc   string `json:"doc,omitempty"`
}

// AboutProject describes a game's project.
type AboutProject struct {
	Party         string `json:"party" doc:"The group that the player fights with."`
	BeforeWriting string `json:"before_writing" doc:"What to know before its files are rewritten."`
}

// AboutGroup describes a group or a run.
type AboutGroup struct {
	About
	Cast
}

// AboutParam describes a param.
type AboutParam struct {
	About
	Value   float64  `json:"value"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Step    float64  `json:"step,omitempty"`
	Percent bool     `json:"percent,omitempty" doc:"The ruleset writes it as a percentage."`
}

// AboutMode describes a mode.
type AboutMode struct {
	About
	Set map[string]float64 `json:"set"`
}

// AboutCreature describes a creature.
type AboutCreature struct {
	About
	Levels    LevelSpan `json:"levels" doc:"As it states them, or else those that the tables keyed by level share, or else 1 to 20."`
	HasLevel  bool      `json:"has_level,omitempty" doc:"It says what its level is."`
	Abilities []string  `json:"abilities" doc:"Those of its actions that a ladder can swap."`
}

// AboutStatus describes a status.
type AboutStatus struct {
	About
	Stays bool `json:"stays,omitempty" doc:"The fallen keep it."`
}

// AboutLadder describes a ladder.
type AboutLadder struct {
	About
	Abilities []string `json:"abilities"`
}

// AboutFunction describes a function.
type AboutFunction struct {
	Name    string   `json:"name"`
	Args    []string `json:"args"`
	Formula string   `json:"formula"`
}

// AboutGoal describes a goal.
type AboutGoal struct {
	About
	Fight string   `json:"fight,omitempty"`
	Value string   `json:"value,omitempty"`
	Modes []string `json:"modes"`
}

// AboutFight is a fight and the levels that it is meant for.
type AboutFight struct {
	Fight    string    `json:"fight"`
	Rest     string    `json:"rest,omitempty"`
	Ties     string    `json:"ties,omitempty"`
	Play     string    `json:"play,omitempty"`
	Levels   LevelSpan `json:"levels"`
	HasLevel bool      `json:"has_level,omitempty" doc:"It is meant to be fought at its creatures' own levels."`
	Goal     string    `json:"goal,omitempty" doc:"The first goal that has this fight."`
}

// Describe lists what the session's ruleset defines.
func (s *Session) Describe() *Description {
	r, casts := s.Rules, newCaster(s.Rules)
	d := &Description{
		About:  About{Name: r.Name, Doc: r.Doc},
		Params: describeEach(r.Params.All(), aboutParam),
		Modes:  describeEach(r.Modes.All(), aboutMode),
		Traits: describeEach(r.Traits.All(), func(t *rules.Trait) About { return about(t.Definition) }),
		Groups: describeEach(r.Groups.All(), func(g *rules.Group) AboutGroup { return AboutGroup{about(g.Definition), casts.ofGroup(g)} }),
		Runs:   describeEach(r.Runs.All(), func(r *rules.Run) AboutGroup { return AboutGroup{about(r.Definition), casts.ofRun(r)} }),
		Rests:  describeEach(r.Rests.All(), func(r *rules.Rest) About { return about(r.Definition) }),
		Goals:  describeEach(r.Goals.All(), aboutGoal),
		Levels: casts.all,
	}
	d.Creatures = describeEach(r.Creatures.All(), func(t *rules.Template) AboutCreature {
		return AboutCreature{about(t.Definition), spanOf(r.LevelsOf(t).Values()), t.HasLevel, ladderAbilities(t)}
	})
	d.Statuses = describeEach(r.Statuses.All(), func(s *rules.Status) AboutStatus { return AboutStatus{about(s.Definition), s.Stays} })
	d.Ladders = describeEach(r.Ladders.All(), func(l *rules.Ladder) AboutLadder {
		swapped := slices.DeleteFunc(slices.Clone(r.Actions.All()), func(a *rules.Action) bool { return !hasRung(l, a) })
		return AboutLadder{about(l.Definition), describeEach(swapped, func(a *rules.Action) string { return a.Name })}
	})
	functions := slices.SortedFunc(maps.Values(r.Globals.Functions), func(a, b *formula.Function) int {
		return a.Span.InFile().Start - b.Span.InFile().Start
	})
	d.Functions = describeEach(functions, func(f *formula.Function) AboutFunction {
		return AboutFunction{f.Name, append([]string{}, f.Args...), f.Body.String()}
	})
	d.Columns = append([]string{}, tune.Choices(r)[len(d.Params):]...)
	if d.Fights = suggestedFights(r, casts); r.Project != nil {
		d.Project = &AboutProject{r.Project.Party, r.Project.BeforeWriting}
	}
	return d
}

func describeEach[T, D any](items []T, describe func(T) D) []D {
	described := make([]D, len(items))
	for i, item := range items {
		described[i] = describe(item)
	}
	return described
}

func about(d rules.Definition) About {
	if d.Key == "" || d.Key == d.Name {
		return About{Name: d.Name, Doc: d.Doc}
	}
	return About{d.Key, d.Name, d.Doc}
}

func aboutParam(p *rules.Param) AboutParam {
	return AboutParam{about(p.Definition), p.Value, finite(p.Min), finite(p.Max), p.Step, strings.Contains(p.ValueSpan.Text(), "%")}
}

func aboutMode(m *rules.Mode) AboutMode {
	set := map[string]float64{}
	for _, setting := range m.Settings {
		set[setting.Name] = setting.Value
	}
	return AboutMode{about(m.Definition), set}
}

func aboutGoal(g *rules.Goal) AboutGoal {
	described := AboutGoal{About: about(g.Definition), Modes: append([]string{}, g.Modes...)}
	if g.Fight != nil {
		described.Fight = strings.TrimSpace(g.Fight.Span.Text())
	} else {
		described.Value = g.Value.String()
	}
	return described
}

func hasRung(l *rules.Ladder, a *rules.Action) bool {
	_, ok := l.Rungs[a]
	return ok
}

func ladderAbilities(t *rules.Template) []string {
	names := []string{}
	for _, entry := range t.Entries() {
		for _, option := range entry.Options {
			swapped := slices.ContainsFunc(t.Ladders, func(l *rules.Ladder) bool { return hasRung(l, option.Action) })
			if swapped && !slices.Contains(names, option.Action.Name) {
				names = append(names, option.Action.Name)
			}
		}
	}
	return names
}

// dullness orders goals for a first look: best is a single, contested fight over several levels, in no special setup.
func dullness(r *rules.Ruleset, g *rules.Goal) int {
	dull := 0
	if !appliesIn(r, g) {
		dull += 4
	}
	if g.Levels == nil || g.Levels.Low == g.Levels.High {
		dull++
	}
	if g.Fight != nil && len(g.Fight.Stages[0]) > 0 {
		if _, isRun := r.Runs.Get(g.Fight.Stages[0][0].Name); isRun || len(g.Fight.Stages) > 1 {
			dull++
		}
	}
	for _, band := range g.Expect {
		level := cmp.Or(g.Levels, &rules.Range{High: 1}).High
		if low, high, err := band.At(r, rules.Casting{}.AtLevel(level)); err == nil && band.Measure == "win" && low < 0.9 && high < 1 {
			return dull
		}
	}
	return dull + 2
}

func suggestedFights(r *rules.Ruleset, casts *caster) []AboutFight {
	fights := []AboutFight{}
	byInterest := func(a, b *rules.Goal) int { return cmp.Compare(dullness(r, a), dullness(r, b)) }
	for _, g := range slices.SortedStableFunc(slices.Values(r.Goals.All()), byInterest) {
		text := aboutGoal(g).Fight
		if text == "" || slices.ContainsFunc(fights, func(f AboutFight) bool { return f.Fight == text }) {
			continue
		}
		cast := casts.ofFight(g.Fight)
		if g.Levels != nil {
			cast = Cast{Levels: LevelSpan{Low: g.Levels.Low, High: g.Levels.High}}
			if casts.all.Only != nil { // or else its step only saves time
				cast.Levels = spanOf(g.Levels.Values())
			}
		}
		fights = append(fights, AboutFight{text, g.Fight.Rest.Name, g.Ties, g.Play, cast.Levels, cast.HasLevel, g.Name})
	}
	if len(fights) > 0 || len(r.Creatures.All()) == 0 {
		return fights
	}
	left, right := firstSides(r)
	cast := casts.of([]rules.Spec{{Name: left}, {Name: right}})
	if r.Project != nil {
		const early = 5 // a project's first encounter is for its first few levels
		levels := cast.Levels.values()
		cast = Cast{Levels: spanOf(levels[:min(early, len(levels))])}
	}
	return append(fights, AboutFight{Fight: rules.JoinWords([]string{left, "vs", right}), Levels: cast.Levels, HasLevel: cast.HasLevel})
}

// firstSides guesses at a fight. Of single creatures, the one with most to choose from is likeliest the player.
func firstSides(r *rules.Ruleset) (left, right string) {
	if p := r.Project; p != nil && len(p.Encounters) > 0 {
		return p.Party, p.Encounters[0]
	}
	if groups := r.Groups.All(); len(groups) > 1 {
		return about(groups[0].Definition).Name, about(groups[1].Definition).Name
	}
	all := r.Creatures.All()
	player, foe := slices.MaxFunc(all, func(a, b *rules.Template) int { return len(a.Entries()) - len(b.Entries()) }), all[0]
	if foe == player {
		foe = all[len(all)-1]
	}
	return about(player.Definition).Name, about(foe.Definition).Name
}
