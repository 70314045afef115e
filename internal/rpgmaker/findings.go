package rpgmaker

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/project"
)

// report notes something for the audit, at one of an entry's numbers.
func (t *translator) report(kind string, e *entry, n number, format string, args ...any) {
	t.found = append(t.found, finding(kind, e, n, format, args...))
}

func finding(kind string, e *entry, n number, format string, args ...any) project.Finding {
	return project.Finding{Kind: kind, ID: cmp.Or(e.key, "system"), Name: diag.Printable(strings.TrimSpace(e.Name)), Message: fmt.Sprintf(format, args...), Span: e.place(n)}
}

// mustExist returns the entry with an id. If there is none it reports where that id is, and returns nil.
func mustExist[T any](t *translator, l list[T], kind string, id int, in *entry, n number, where string) *T {
	found := l.get(id)
	if found == nil {
		t.report(project.MissingEntry, in, n, "%s names %s %d, which does not exist", where, kind, id)
	}
	return found
}

// findings returns those of the translation, and those that only an audit has the time for.
func (t *translator) findings() []project.Finding {
	// Jobs may run side by side, so this works on a copy.
	audit := &translator{database: t.database, extensions: t.extensions, given: t.given, found: slices.Clone(t.found)}
	audit.checkFormulas()
	audit.checkLearnings()
	for e := range t.enemies.all {
		audit.checkActions(e)
	}
	audit.checkGear(t.weapons)
	audit.checkGear(t.armors)
	seen := map[project.Finding]bool{}
	return slices.DeleteFunc(audit.found, func(f project.Finding) bool {
		repeated := seen[f]
		seen[f] = true
		return repeated
	})
}

// givesZero reports that a formula which the engine can work out never gives more than 0.
func (t *translator) givesZero(s *skill, use scriptUse) bool {
	use.user, use.target = "self", "target"
	if !s.hasFormula() || t.suppliedFormula(s) != nil {
		return false
	}
	script := t.translateScript(s.formula(), use)
	return script.fault == "" && len(script.skipped)+len(script.changes) == 0 && script.neverPositive()
}

func (t *translator) checkFormulas() {
	for _, l := range []list[skill]{t.skills, t.items} {
		for s := range l.all {
			forFoes := t.scope(s) >= oneFoe && t.scope(s) <= fourRandomFoes
			switch {
			case t.givesZero(s, scriptUse{}):
				t.report(project.FormulaZero, &s.entry, s.Damage.Type, "its formula always gives 0: %s", cmp.Or(excerpt(s.formula()), "it is empty"))
			case forFoes && t.isActors(s) && t.givesZero(s, scriptUse{targetIsEnemy: true}):
				t.report(project.FormulaZero, &s.entry, s.Damage.Type, "its formula always gives 0 against an enemy, which has no level: %s", excerpt(s.formula()))
			}
		}
	}
}

// isActors reports whether actors can come to use a skill.
func (t *translator) isActors(s *skill) bool {
	for c := range t.classes.all {
		for _, learning := range c.Learnings {
			if learning.SkillID.int() == s.id {
				return true
			}
		}
	}
	return s.isItem() || s.id == attack || t.given[addSkill][s.id]
}

func (t *translator) checkLearnings() {
	for c := range t.classes.all {
		for _, learning := range c.Learnings {
			if s := t.skills.get(learning.SkillID.int()); s != nil && s.blank() {
				t.report(project.BlankEntry, &c.entry, learning.SkillID, "it learns %s, which is a blank entry", s.key)
			}
		}
	}
}

func (t *translator) checkActions(e *enemy) {
	var best *enemyAction // the highest rating that is always there to be picked
	for i, action := range e.Actions {
		if s := t.skills.get(action.SkillID.int()); s != nil && t.alwaysUsable(e, s, action) && (best == nil || action.Rating.value > best.Rating.value) {
			best = &e.Actions[i]
		}
	}
	for _, action := range e.Actions {
		s := t.skills.get(action.SkillID.int())
		if s == nil {
			continue
		}
		why := t.whyUnusable(e, s, action)
		if why == "" && best != nil && action.Rating.value <= best.Rating.value-ratingWindow {
			why = fmt.Sprintf("its rating of %s is %d or more below the %s of %s, which is always usable", action.Rating, ratingWindow, best.Rating, t.skills.get(best.SkillID.int()))
		}
		switch {
		case why != "":
			t.report(project.NeverUsed, &e.entry, action.SkillID, "it can never use %s: %s", s, why)
		case s.blank():
			t.report(project.BlankEntry, &e.entry, action.SkillID, "it uses %s, which is a blank entry", s.key)
		case t.givesZero(s, scriptUse{userIsEnemy: true}) && !t.givesZero(s, scriptUse{}):
			t.report(project.FormulaZero, &e.entry, action.SkillID, "the formula of %s always gives 0 for an enemy, which has no level: %s", s, excerpt(s.formula()))
		}
	}
}

// mayHave reports whether an enemy has a trait of its own, or could get it from a state.
func (t *translator) mayHave(e *enemy, code, id int) bool {
	for s := range t.states.all {
		if hasTrait(s.Traits, code, id) {
			return true
		}
	}
	return hasTrait(e.Traits, code, id)
}

func (t *translator) alwaysUsable(e *enemy, s *skill, action enemyAction) bool {
	kind := action.ConditionType.int()
	always := kind < onTurn || kind > onSwitch || (kind == onHP || kind == onMP) && action.ConditionParam1.value <= 0 && action.ConditionParam2.value >= 1
	return always && s.inBattle() && s.MpCost.value <= 0 && s.TpCost.value <= 0 && !t.mayHave(e, sealSkill, s.id) && !t.mayHave(e, sealSkillType, s.StypeID.int())
}

func (t *translator) whyUnusable(e *enemy, s *skill, action enemyAction) string {
	p, q := action.ConditionParam1.value, action.ConditionParam2.value
	switch kind := action.ConditionType.int(); {
	case !s.inBattle():
		return "that skill's occasion is not battle"
	case hasTrait(e.Traits, sealSkill, s.id) || hasTrait(e.Traits, sealSkillType, s.StypeID.int()):
		return "its own traits seal that skill"
	case t.leastCost(e, s) > math.Round(e.Params[mmp].value*ownRate(e, paramRate, mmp)):
		return fmt.Sprintf("it costs %s MP, and the enemy has %s", s.MpCost, e.Params[mmp])
	case s.TpCost.value > 100:
		return fmt.Sprintf("it costs %s TP, and nobody holds more than 100", s.TpCost)
	case (kind == onHP || kind == onMP) && p > q:
		return "its condition's range is empty"
	case kind == onHP && q <= 0 && !t.mayHave(e, stateResist, death):
		return "its condition needs 0 HP"
	case kind == onTurn && t.mz && p == 0 && q == 0:
		return "its condition is turn 0, and MZ's enemies first choose on turn 1"
	case kind == onState && (t.states.get(int(p)) == nil || int(p) == death || hasTrait(e.Traits, stateResist, int(p))):
		return "its condition is a state that the enemy cannot have while it acts"
	}
	return ""
}

// The ids of the most MP, and of the rate of MP costs.
const mmp, mcr = 1, 4

// ownRate is the product of an enemy's own traits of one kind.
func ownRate(e *enemy, code, id int) float64 {
	rate := 1.0
	for _, trait := range e.Traits {
		if trait.Code.int() == code && trait.DataID.int() == id {
			rate *= trait.Value.value
		}
	}
	return rate
}

// leastCost is a skill's MP cost to an enemy, or 0 if some skill of its own can lower that.
func (t *translator) leastCost(e *enemy, s *skill) float64 {
	for _, action := range e.Actions {
		own := t.skills.get(action.SkillID.int())
		if own != nil && slices.ContainsFunc(own.Effects, func(effect effect) bool {
			state := t.states.get(effect.DataID.int())
			return effect.Code.int() == addState && state != nil && hasTrait(state.Traits, spParam, mcr)
		}) {
			return 0
		}
	}
	return float64(int(s.MpCost.value * ownRate(e, spParam, mcr)))
}

// checkGear finds gear that some cheaper piece of the same type matches or beats in everything.
func (t *translator) checkGear(stock list[gear]) {
	byType := map[[3]int][]*gear{}
	merits := map[*gear]map[[2]int]float64{}
	for g := range stock.all {
		if key := [3]int{g.EtypeID.int(), g.WtypeID.int(), g.AtypeID.int()}; g.Price.value > 0 && !g.blank() {
			byType[key], merits[g] = append(byType[key], g), meritsOf(g)
		}
	}
	for g := range stock.all {
		if merits[g] == nil || noteTag.MatchString(g.Note) { // a plugin may make up for it
			continue
		}
		var cheapest *gear
		for _, rival := range byType[[3]int{g.EtypeID.int(), g.WtypeID.int(), g.AtypeID.int()}] {
			if rival.Price.value < cmp.Or(cheapest, g).Price.value && outclasses(merits[rival], merits[g]) {
				cheapest = rival
			}
		}
		if cheapest != nil {
			t.report(project.GearOutclassed, &g.entry, g.Price, "it costs %s, and is in no way better than %s, which costs %s", g.Price, cheapest, cheapest.Price)
		}
	}
}

// meritsOf returns, by code and id, how far gear's traits and params are from having none. Params have the code 0.
func meritsOf(g *gear) map[[2]int]float64 {
	merits := map[[2]int]float64{}
	for i, param := range g.Params {
		merits[[2]int{0, i}] = param.value
	}
	for _, trait := range g.Traits {
		switch key := [2]int{trait.Code.int(), trait.DataID.int()}; key[0] {
		case elementRate, debuffRate, stateRate, paramRate, spParam:
			merits[key] = float64((1+merits[key])*trait.Value.value) - 1
		case exParam, attackState, attackSpeed, attackTimes, extraAction:
			merits[key] += trait.Value.value
		default:
			merits[key] = 1
		}
	}
	return merits
}

// direction is 1 if more of a merit is better, -1 if less is, and 0 if that depends.
func direction(key [2]int) float64 {
	switch key[0] {
	case 0, paramRate, exParam, attackState, attackSpeed, attackTimes, extraAction, stateResist, addSkill, addSkillType:
		return 1
	case elementRate, debuffRate, stateRate, sealSkill, sealSkillType, sealEquip:
		return -1
	case spParam:
		return at([]float64{0, 1, 1, 1, -1, 1, -1, -1, -1, 1}, key[1])
	}
	return 0
}

func outclasses(a, b map[[2]int]float64) bool {
	for _, keys := range []map[[2]int]float64{a, b} {
		for key := range keys {
			if lead := a[key] - b[key]; lead != 0 && lead*direction(key) <= 0 {
				return false
			}
		}
	}
	return true
}
