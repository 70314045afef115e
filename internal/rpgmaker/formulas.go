package rpgmaker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/yamltree"
)

type scriptKey struct {
	source string
	use    scriptUse
}

func (t *translator) script(source string, use scriptUse) *script {
	key := scriptKey{source, use}
	if t.scripts[key] == nil {
		t.scripts[key] = t.translateScript(source, use)
	}
	return t.scripts[key]
}

func (t *translator) formulaOf(s *skill) *script {
	return t.script(s.formula(), scriptUse{user: "self", target: "target"})
}

// suppliedFormula returns what an extension gives in place of a skill's formula, or nil.
func (t *translator) suppliedFormula(s *skill) *yamltree.Node {
	for _, path := range [][]string{{"let", "formula"}, {"damage"}, {"heal"}} {
		if n := t.supplied("actions", &s.entry, path...); n != nil {
			return n
		}
	}
	return nil
}

func (t *translator) writeFormula(b block, s *skill, target, user *outcome) {
	script, lets := t.formulaOf(s), b.in("let")
	text := afterPaying(b, s, script.number())
	lets.put("formula", t.once("formula "+text, func() *yamltree.Node { return lets.scalar(text) }))
	for _, let := range script.lets {
		lets.set(let[0], afterPaying(b, s, let[1]))
	}
	for _, change := range script.changes {
		if change.who == "self" {
			t.addSideEffect(user, change)
		} else {
			t.addSideEffect(target, change)
		}
	}
	for _, name := range script.assigned() {
		t.store(user, name, script.locals[name].orZero(), and("lands", not(script.thrown)))
	}
	if t.suppliedFormula(s) != nil {
		return
	}
	if script.fault != "" {
		t.report(project.FormulaFails, &s.entry, s.Damage.Type, "its formula fails without plugins, and so gives 0: %s", script.fault)
		b.leaveOut(fmt.Sprintf("its formula, which gives 0 as it would without plugins, since %s: %s", script.fault, excerpt(s.formula())), yes)
	} else if len(script.skipped) > 0 {
		what := strings.Join(script.skipped, "; ")
		t.report(project.NotTranslated, &s.entry, s.Damage.Type, "its formula could not be translated in full: %s", what)
		b.leaveOut(choose(decide(script.thrown == no), "part of its formula, which could not be translated: ", "its formula, which could not be translated and gives 0: ")+what, yes)
	}
	for _, name := range mentioned(script.result.nan) {
		if variable, ok := strings.CutSuffix(name, wasSet); ok && !t.stored(name) {
			b.leaveOut(fmt.Sprintf("the value of %s: until the game sets it, this formula gives 0", variable), variable+" == 0 and not variables_set")
			t.params[variable] = true
		}
	}
}

// feedsBack reports whether one hit of a skill can change what its formula gives on another target.
func (t *translator) feedsBack(s *skill) bool {
	script := t.formulaOf(s)
	text := strings.Join(script.formulas(), " ")
	reads := func(name string) bool { return strings.Contains(text, name) }
	kind := s.Damage.Type.int()
	return slices.ContainsFunc(script.assigned(), reads) ||
		slices.ContainsFunc(script.changes, func(e sideEffect) bool { return e.who == "self" }) ||
		reads("member.") && s.harms() || reads("self.tp") && s.TpGain.value > 0 ||
		reads("self.life") && (kind == hpDrain || t.scope(s) != allFoes) || reads("self.mp") && (kind == mpDrain || t.scope(s) != allFoes)
}

// afterPaying has a formula see its user's MP and TP with the skill's cost taken off, as the engine's do.
func afterPaying(b block, s *skill, text string) string {
	for _, cost := range costsOf(s) {
		held, left := "self."+cost[0], cost[0]+"_left"
		if !strings.Contains(text, held) {
			continue
		}
		if text = strings.ReplaceAll(text, held, left); b.in("once").Get(left) == nil {
			b.in("once").set(left, call("max", "0", binary(held, "-", cost[1])))
		}
	}
	return text
}

func (t *translator) addSideEffect(o *outcome, e sideEffect) {
	when, first := and("lands", e.when), e.args[0]
	resource := strings.ToLower(e.method[len(e.method)-2:])
	switch e.method {
	case "addState":
		t.addState(o, int(first.low), when)
	case "removeState":
		t.removeState(o, int(first.low), when)
	case "addBuff", "addDebuff":
		o.buff(int(first.low), e.method == "addBuff", min(e.args[1].high, 1000), when)
	default:
		if strings.HasPrefix(e.method, "set") {
			first = arithmetic(first, "-", between(o.who+"."+resource, 0, endless))
		}
		if amount := choose(when, first.orZero(), "0"); resource == "hp" {
			o.changeHP(amount, first.low, first.high)
		} else {
			o.change.append(resource, amount)
		}
	}
}
