package rules

import "slices"

// The keys that say what happens in a fight.

var listKeys = keys{
	{"actions", listOf(ref("entry")), "A priority list: the first usable entry is used."},
	{"bonus_actions", listOf(ref("entry")), "Every usable entry is used, after the turn's actions."},
	{"reactions", listOf(ref("reaction")), "A priority list of answers to what happens."},
	hooksKey,
}

var (
	hooksKey     = Key{"hooks", listOf(ref("moment_hook")), "What happens at given moments. Every one that holds runs, whatever the statuses."}
	resourcesKey = Key{"resources", mapOf(ref("resource")), "What it spends and regains. mana: 30 is short for a max."}
)

var behaviourKeys = slices.Concat(keys{resourcesKey}, listKeys, keys{
	{"each_turn", listOf(ref("hook")), "Effects on itself at the start of its turn, or a list of them, which happen in order."},
	{"while_fallen", listOf(ref("hook")), "Effects on itself at its place in the order while it is fallen. If they revive it, it takes that turn."},
})

var resourceKeys = keys{
	{"start", scalar, "How much it spawns with. Default: max, or else 0."},
	{"max", scalar, "The most that it can hold."},
	{"min", scalar, "The least that it can hold. Default 0."},
	{"gain", scalar, "Added at the start of each of its turns."},
	{"consumable", flag, "A full rest does not bring it back."},
	{"shared", choice(SharedBySide, SharedByFight), "One pool serves all who have it, on the side or in the fight."},
}

var pickKeys = keys{
	{"use", scalar, "The action."},
	{"when", scalar, "A condition, besides the action's own."},
	{"requires", scalar, "A condition that binds a player too, such as level >= 5."},
	{"aim", ref("aim"), "Replaces the action's own aim."},
	{"modifier", scalar, "Replaces the ability's own modifier on its ladder."},
}

var entryKeys = slices.Concat(pickKeys, keys{
	{"one_of", namesOr(ref("option"), ref("option")), "A pick by weight among the usable options: a map from actions to weights, or a list."},
	{"within", scalar, "Weights count from this far below the highest usable one. At 0 the highest is taken, and among equals the first."},
})

var optionKeys = slices.Concat(pickKeys, keys{{"weight", scalar, "Its share of the pick. Default 1."}})

var triggerKeys = keys{
	{"on", listOf(choiceOf(momentWords)), "The moment that it answers."},
	{"of", listOf(choiceOf(whoWords)), "Whose moment it answers. Default: self, or in a group anyone."},
	{"from", listOf(choiceOf(whoWords)), "Whose action it answers. Default: enemy, or in a group anyone."},
}

var reactionKeys = slices.Concat(triggerKeys, entryKeys)

var momentHookKeys = slices.Concat(reactionKeys, inPlaceKeys)

// inPlaceKeys are those of an action that is written in a hook or under then, besides the entry's own.
var inPlaceKeys = slices.Concat(deedKeys.without("when", "requires", "aim"), keys{
	{"name", scalar, "What logs call an action that is written in place."},
})

var thenKeys = slices.Concat(entryKeys, keys{{"by", choice("user", "target"), "Who uses it: the action's user, or each of its targets."}})

var aimKeys = keys{
	{"weight", scalar, "Each candidate's share of a random pick."},
	{"late", flag, "Under declared order, the pick is made as the action is used."},
}

var letKey = Key{"let", formulas, "Names that are rolled once for these effects, and show in the combat log."}

// bodyEffectKeys are the effects that also make sense between fights.
var bodyEffectKeys = keys{
	{"damage", Either(scalar, formulas), "A formula, or a map from damage types to formulas. It is rounded down."},
	{"type", scalar, "The type of a single damage: a kind's word, or a formula that gives one."},
	{"heal", scalar, "Hit points to restore, up to max_hp."},
	{"change", formulas, "Amounts to add to resources, which stay within their min and max."},
	{"apply", namesOr(scalar, ref("application")), "Statuses: a name, a list, or a map from each to a condition or to {when, stacks, turns}."},
	{"remove", namesOr(scalar, ref("application")), "Statuses to end: a name, a list, or a map from each to a condition."},
	{"revive", scalar, "If this holds, the fallen get up with 1 hit point and share in the other effects."},
}

var effectKeys = slices.Concat(bodyEffectKeys, keys{
	{"enter", scalar, "If this holds, a member in reserve joins the fight."},
	{"leave", scalar, "If this holds, the target is gone for the rest of the fight."},
	{"push", scalar, "Ticks to add to the target's next turn on a timeline. Below 0 it comes sooner."},
	{"summon", ref("summon"), "A creature that joins the end of the user's side."},
	{"become", ref("become"), "A creature that the target turns into, keeping its hit points, resources and statuses."},
})

var becomeKeys = keys{
	{"creature", scalar, "The creature, written name@level+trait."},
	{"when", scalar, "The condition for it."},
}

var summonKeys = slices.Concat(becomeKeys, keys{{"limit", scalar, "How many this can bring to the side in one fight."}})

var hookKeys = slices.Concat(keys{letKey}, effectKeys)

// deedKeys are what an action does, whether it has a name or is written in a hook.
var deedKeys = slices.Concat(keys{
	{"target", listOf(choiceOf(targetWords)), "Whom it is for. Default: enemy. Allies include oneself."},
	{"when", scalar, "Who is a candidate. If it does not mention target, it is rolled once for all."},
	{"requires", scalar, "Like when, but under declared order it is tested again as the action is used."},
	{"aim", ref("aim"), "The candidate with the highest value is the target; random is any, and {weight: …} any by weight. Default: the first listed."},
	{"target_count", scalar, "For an area, the most targets. For one target, how many times it aims beforehand."},
	{"tags", names, "Words that a reaction can test, as trigger.has.tag."},
	{"initiative", scalar, "Under declared order, what it adds to its user's initiative."},
	{"delay", scalar, "On a timeline, the factor on its user's wait for the next turn. Default 1."},
	{"once", formulas, "Names that are rolled once for all targets: a fizzle, or one damage roll for an area."},
	{"cost", formulas, "Resources to pay, or hp, of which some must be left."},
	{"cooldown", scalar, "How many of its own turns the user must then go without it."},
	{"repeat", scalar, "How many times it lands for one cost."},
	{"same_target", flag, "Its repeats keep their targets rather than aim again."},
	{"let", formulas, "Names that are rolled for each target, and show in the combat log."},
}, effectKeys, keys{
	{"drain", scalar, "The share of the hit points that a target loses which the user gains."},
	{"self", ref("effects"), "Effects on the user, once for each target."},
	{"then", listOf(ref("then")), "Actions that follow as part of this one, each if it is usable."},
	{"cancel", scalar, "If this holds, the hit that it answers does not land."},
	{"lessen", scalar, "Damage to take off the incoming hit that it answers."},
	{"redirect", scalar, "If this holds, the hit that it answers is rolled against this action's target instead."},
})

var actionKeys = slices.Concat(definitionKeys, leftOutKeys, deedKeys)

var applyKeys = keys{
	{"when", scalar, "The condition for it, such as chance(30%)."},
	{"stacks", scalar, "How many stacks to add or, below 0, to take off. With 0, turns is set on one who bears it."},
	{"turns", scalar, "Replaces the status's own turns."},
}

// bearingKeys are what a status does to its bearer.
var bearingKeys = slices.Concat(keys{
	{"when", scalar, "It takes hold only if this holds."},
	{"turns", scalar, "How many ticks it lasts. Without it, until the fight ends."},
	{"tick", choice("turn_start", "turn_end", "round_end"), "When it loses a turn and has its effects. Default: turn_start."},
	{"expire", choice("turn_start", "turn_end", "round_end"), "When it goes, once it has no turns left. Default: round_end if it ticks then, or else turn_end."},
	{"max_stacks", scalar, "Applying it again adds a stack, up to this."},
	{"skip", scalar, "While this holds, the bearer neither acts nor reacts."},
	{"instead", listOf(ref("entry")), "A priority list that the bearer follows in place of any choice."},
	{"absorb", scalar, "How much damage it soaks up. It ends when that is spent."},
	{"ends_on", listOf(choice(EndsOnDamageTaken, EndsOnDamageDealt, EndsOnAction)), "What ends it early."},
	{"lasting", flag, "It carries over to the next fight."},
	{"stays", flag, "The fallen keep it."},
}, hookKeys, statChangeKeys, listKeys)

var statusKeys = slices.Concat(definitionKeys, leftOutKeys, bearingKeys)

var groupKeys = keys{
	nameKey,
	docKey,
	leftOutKeys[0],
	{"level", scalar, "The level when none is given with @."},
	{"members", listOf(ref("member")), "Its creatures and groups, each written name@level+trait."},
	{"one_of", namesOr(scalar, scalar), "A random encounter: a map from sides to weights, or a list of sides."},
	{resourcesKey.Name, resourcesKey.Holds, "What its members share, such as a party's items."},
	hooksKey,
}

var memberKeys = keys{
	{"creature", scalar, "A creature or a group."},
	{"count", scalar, "How many, such as 1d3."},
	{"level", scalar, "Each copy's level, which may use the group's level."},
	{"reserve", flag, "It is not in the fight until an effect has it enter."},
}

var restKeys = slices.Concat(keys{docKey, letKey}, bodyEffectKeys)

var runKeys = keys{
	docKey,
	{"level", scalar, "The level when none is given with @."},
	{"fights", names, "The right side of each fight, and any rests between them."},
	{"rest", scalar, "The rest to take wherever two fights have none between them."},
}
