package rpgmaker

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// How actors choose: sensibly by default, and by the engine's own scores under auto-battle.

// needsHealing is when a player turns to healing.
const needsHealing = "member.hp < 0.4 * member.mhp"

// A known is a skill that an actor of some class may come to have.
type known struct {
	*skill
	when string // that it has it; the skill itself tests the level at which the class learns it
}

// repertoire returns a class's skills, the Attack command first and then from the cheapest.
func (t *translator) repertoire(c *class) (skills []known) {
	when := map[int]string{}
	for _, id := range t.givenIDs(addSkill) {
		when[id] = keyed("self.granted", "skill", id)
	}
	for _, learning := range c.Learnings {
		when[learning.SkillID.int()] = yes
	}
	for id, has := range when {
		if s := t.skills.get(id); s != nil && s.inBattle() {
			skills = append(skills, known{s, has})
		}
	}
	slices.SortFunc(skills, func(a, b known) int {
		return cmp.Or(cmp.Compare(a.MpCost.value, b.MpCost.value), cmp.Compare(a.TpCost.value, b.TpCost.value), a.id-b.id)
	})
	return skills
}

func (t *translator) attacks() (skills []known) {
	for _, id := range t.attackSkills() {
		if s := t.skills.get(id); s != nil {
			skills = append(skills, known{s, t.isAttack(s)})
		}
	}
	return skills
}

// carried returns the items that actors may come to use: those that heal or revive, and any that an extension gives to some group.
func (t *translator) carried() (items []known) {
	names := map[string]bool{}
	for _, extension := range t.extensions {
		for _, group := range entriesOf(extension.Get("groups")) {
			for _, resource := range entriesOf(group.Value.Get("resources")) {
				names[resource.Key] = true
			}
		}
	}
	for item := range t.items.all {
		if item.inBattle() && (names[item.key] || t.revivalScore(item) != "0" || t.healingScore(item) != "0") {
			items = append(items, known{item, yes})
		}
	}
	return items
}

func entriesOf(n *yamltree.Node) []yamltree.Entry {
	if n == nil {
		return nil
	}
	return n.Entries
}

// tacticsOf returns the list of a class's actors: revive, heal whoever is low, and else deal the most damage.
func (t *translator) tacticsOf(c *class) *yamltree.Node {
	return t.once(c.key+" tactics", func() *yamltree.Node {
		b := newBlock(&c.entry)
		var commands []known
		for _, k := range t.repertoire(c) {
			k.when = and(k.when, t.ifGiven(addSkillType, "self.granted", "skill_type", k.StypeID.int(), no))
			commands = append(commands, k)
		}
		best := func(when string, skills []known, score func(*skill) string) {
			entry := b.another()
			for _, k := range skills {
				if weight := score(k.skill); weight != "0" && k.when != no {
					shared := t.once("score "+weight, func() *yamltree.Node { return b.scalar(weight) })
					entry.push("one_of", b.another().set("use", k.key).unless(yes, "requires", k.when).put("weight", shared).Node)
				}
			}
			if entry.Get("one_of") != nil {
				b.push("actions", entry.set("within", "0").unless(yes, "when", when).Node)
			}
		}
		for _, skills := range [][]known{commands, t.carried()} {
			best("count(fallen_allies) > 0", skills, t.revivalScore)
			best(call("count", "allies", needsHealing)+" > 0", skills, t.healingScore)
		}
		best(yes, slices.Concat(t.attacks(), commands), t.damageScore)
		// The rest is there for a player to choose, and is never picked by the list.
		for _, k := range t.attacks() {
			b.push("actions", b.another().set("use", k.key).unless(yes, "requires", k.when).Node)
		}
		if guard := t.skills.get(guardSkill); guard != nil {
			b.words("actions", guard.key)
		}
		for _, k := range slices.Concat(commands, t.carried()) {
			if k.when != no && t.revivalScore(k.skill) == "0" && t.healingScore(k.skill) == "0" && (k.isItem() || t.damageScore(k.skill) == "0") {
				b.push("actions", b.another().set("use", k.key).set("when", no).unless(yes, "requires", k.when).Node)
			}
		}
		return b.Get("actions")
	})
}

var gameMemory = regexp.MustCompile(`^(switch|variable)\d+$`)

// power is a skill's damage or recovery on whom, who is member or target, before crits and variance.
func (t *translator) power(s *skill, whom string) string {
	if !s.hasFormula() {
		return "0"
	}
	script := t.script(s.formula(), scriptUse{user: "self", target: whom, inline: true})
	text := script.number()
	if supplied := rewrittenFor(whom, t.suppliedFormula(s)); supplied != "" {
		text = supplied
	} else if script.neverPositive() {
		return "0"
	}
	defence := at([]string{1: whom + ".pdr", whom + ".mdr"}, s.HitType.int())
	return product(call("max", "0", text), t.elementRate(s, whom), defence, choose(decide(s.Damage.Type.int() == hpRecovery), whom+".rec", "1"))
}

var mentionsTarget = regexp.MustCompile(`\btarget\.`)

// rewrittenFor returns a user's formula with another name for its target, or "" if it needs more of its action than that.
func rewrittenFor(whom string, n *yamltree.Node) string {
	if !n.Is(yamltree.Scalar) {
		return ""
	}
	e, err := formula.Parse(diag.NewSource("", n.Text))
	alone := err == nil
	e.Walk(func(ref *formula.Expr) {
		if ref.IsRef() && ref.Path[0] != "self" && ref.Path[0] != "target" && !keyWord.MatchString(ref.Path[0]) && !gameMemory.MatchString(ref.Path[0]) {
			alone = false
		}
	})
	return choose(decide(alone), mentionsTarget.ReplaceAllString("("+n.Text+")", whom+"."), "")
}

// damageScore is the hit points that a skill can be expected to take from the enemy.
func (t *translator) damageScore(s *skill) string {
	scope := t.scope(s)
	if !s.harms() || scope < oneFoe || scope > fourRandomFoes || t.power(s, "member") == "0" {
		return "0"
	}
	lands := product(decimal(s.SuccessRate.value/100), at([]string{1: "min(1, self.hit) * (1 - max(0, member.eva))", "1 - max(0, member.mev)"}, s.HitType.int()))
	dealt := product(t.power(s, "member"), t.repeats(s))
	if isRandom(scope) {
		dealt = product(dealt, named("", scope-oneRandomFoe+1)) + " / fight.enemies"
	}
	each := product(lands, call("min", "member.hp", dealt))
	if scope == oneFoe {
		return call("sum", "enemies", each, "member.place == lowest(enemies, member.place)")
	}
	return call("sum", "enemies", each)
}

// recovery is what one use of a skill heals a member by.
func (t *translator) recovery(s *skill) string {
	parts := []string{choose(decide(s.Damage.Type.int() == hpRecovery), t.power(s, "member"), "0")}
	for _, e := range s.Effects {
		if e.Code.int() == recoverHP {
			parts = append(parts, product("member.mhp", e.Value1.String()), e.Value2.String())
		}
	}
	return product(sum(parts...), s.Repeats.String())
}

func (t *translator) healingScore(s *skill) string {
	if !s.heals() || t.recovery(s) == "0" {
		return "0"
	}
	useful := call("min", "member.mhp - member.hp", t.recovery(s))
	switch t.scope(s) {
	case oneAlly, anyAlly:
		return call("highest", "allies", useful, needsHealing)
	case allAllies, everyAlly:
		return call("sum", "allies", useful)
	case theUser:
		return call("sum", "allies", useful, and("member.place == self.place", needsHealing))
	}
	return "0"
}

func (t *translator) revivalScore(s *skill) string {
	raises := slices.ContainsFunc(s.Effects, func(e effect) bool { return e.Code.int() == removeState && e.DataID.int() == death })
	if !reachesFallen(t.scope(s)) || !raises && !s.heals() {
		return "0"
	}
	over := choose(decide(t.scope(s) == allFallen || t.scope(s) == everyAlly), "sum", "highest")
	return call(over, "fallen_allies", call("min", "member.mhp", sum("1", t.recovery(s))))
}

func (t *translator) mayAutoBattle(a *actor, c *class) bool {
	if !t.given[specialFlag][autoBattleFlag] {
		return false
	}
	traits := slices.Concat(a.Traits, c.Traits)
	for _, stock := range []list[gear]{t.weapons, t.armors} {
		for g := range stock.all {
			traits = append(traits, g.Traits...)
		}
	}
	for s := range t.states.all {
		traits = append(traits, s.Traits...)
	}
	return hasTrait(traits, specialFlag, autoBattleFlag)
}

// autoBattle returns the trait whose actions go ahead of an actor's list while it has auto-battle.
func (t *translator) autoBattle(c *class) string {
	key, b, first := t.derive(t.traits, &c.entry, "auto_battle", "auto-battle")
	if !first {
		return key
	}
	entry := b.another()
	for _, k := range slices.Concat(t.attacks(), t.repertoire(c)) {
		scope := t.scope(k.skill)
		side := "allies"
		switch {
		case t.autoScore(k.skill, "member") == "0":
			continue
		case scope <= fourRandomFoes || scope == everybody:
			side = "enemies"
		case needsFallen(scope):
			side = "fallen_allies"
		}
		args := []string{side, t.autoScore(k.skill, "member")}
		if scope == theUser {
			args = append(args, "member.place == self.place")
		}
		over := choose(decide(isArea(scope)), "sum", "highest")
		option := b.another().set("use", k.key).unless(yes, "when", k.when)
		option.set("weight", call("eager", product(call(over, args...), call("floor", t.repeats(k.skill)))))
		if isAimed(scope) {
			option.set("aim", t.autoScore(k.skill, "target"))
		}
		entry.push("one_of", option.Node)
	}
	if entry.Get("one_of") != nil {
		b.push("actions", entry.set("within", "0").set("when", "auto_battle").Node)
	}
	if t.actions.Get("idle") == nil {
		t.actions.in("idle").set("target", "self").set("initiative", "self.action_speed")
	}
	b.push("actions", b.another().set("use", "idle").set("requires", "auto_battle").Node)
	return key
}

// autoScore is what auto-battle makes of one hit of a skill on whom.
func (t *translator) autoScore(s *skill, whom string) string {
	scope, power := t.scope(s), t.power(s, whom)
	forFoes := scope <= fourRandomFoes || scope == everybody
	switch {
	case scope == noOne || power == "0":
	case s.harms() && forFoes:
		return call("dealt", power, s.Damage.Variance.String(), whom+".guard") + " / max(1, " + whom + ".hp)"
	case s.Damage.Type.int() == hpRecovery && !forFoes:
		return call("min", call("restored", power, s.Damage.Variance.String()), whom+".mhp - "+whom+".hp") + " / " + whom + ".mhp"
	}
	return "0"
}
