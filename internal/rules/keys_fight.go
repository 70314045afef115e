package rules

import "slices"

// The keys that say what happens in a fight.

var behaviourKeys = keys{
	{"resources", mapOf(ref("resource")), "What it spends and regains. mana: 30 is short for a max."},
	{"actions", listOf(ref("entry")), "A priority list: the first usable entry is used."},
	{"bonus_actions", listOf(ref("entry")), "Every usable entry is used, after the turn's actions."},
	{"reactions", listOf(ref("reaction")), "A priority list of answers to an enemy's action."},
	{"each_turn", listOf(ref("hook")), "Effects on itself at the start of its turn, or a list of them, which happen in order."},
}

var resourceKeys = keys{
	{"start", scalar, "How much it spawns with. Default: max, or else 0."},
	{"max", scalar, "The most that it can hold."},
	{"gain", scalar, "Added at the start of each of its turns."},
	{"consumable", flag, "A full rest does not bring it back."},
}

var entryKeys = keys{
	{"use", scalar, "The action."},
	{"one_of", namesOr(ref("option"), ref("option")), "A pick by weight among the usable options: a map from actions to weights, or a list."},
	{"when", scalar, "A condition, besides the action's own."},
	{"modifier", scalar, "Replaces the ability's own modifier on its ladder."},
}

var reactionKeys = slices.Concat(keys{
	{"on", choice(OnDamaged, OnAttacked, OnFalling), "What it answers. attacked is hit or miss."},
}, entryKeys)

var optionKeys = keys{
	{"use", scalar, "The action."},
	{"weight", scalar, "Its share of the pick. Default 1."},
	{"when", scalar, "A condition, besides the action's own."},
	{"modifier", scalar, "Replaces the ability's own modifier on its ladder."},
}

var effectKeys = keys{
	{"damage", Either(scalar, formulas), "A formula, or a map from damage types to formulas. It is rounded down."},
	{"type", scalar, "The type of a single damage: a kind's word, or a formula that gives one."},
	{"heal", scalar, "Hit points to restore, up to max_hp."},
	{"change", formulas, "Amounts to add to resources, which stay within 0 and their max."},
	{"apply", namesOr(scalar, ref("application")), "Statuses: a name, a list, or a map from each to a condition or to {when, stacks, turns}."},
	{"remove", namesOr(scalar, ref("application")), "Statuses to end: a name, a list, or a map from each to a condition."},
}

var hookKeys = slices.Concat(keys{
	{"let", formulas, "Names that are rolled once for these effects, and show in the combat log."},
}, effectKeys)

var actionKeys = slices.Concat(definitionKeys, leftOutKeys, keys{
	{"target", choice(TargetEnemy, TargetAlly, TargetSelf, TargetEnemies, TargetAllies, TargetEveryone), "Whom it is for. Default: enemy. Allies include oneself."},
	{"when", scalar, "Who is a candidate. If it does not mention target, it is rolled once for all."},
	{"aim", scalar, "The candidate with the highest value is the target; random is any. Default: the first listed."},
	{"once", formulas, "Names that are rolled once for all targets: a fizzle, or one damage roll for an area."},
	{"cost", formulas, "Resources to pay, or hp, of which some must be left."},
	{"cooldown", scalar, "How many of its own turns the user must then go without it."},
	{"repeat", scalar, "How many times it lands for one cost."},
	{"let", formulas, "Names that are rolled for each target, and show in the combat log."},
}, effectKeys, keys{
	{"drain", scalar, "The share of the hit points that a target loses which the user gains."},
	{"self", ref("effects"), "Effects on the user, once for each target."},
})

var applyKeys = keys{
	{"when", scalar, "The condition for it, such as chance(30%)."},
	{"stacks", scalar, "How many stacks to add."},
	{"turns", scalar, "Replaces the status's own turns."},
}

var statusKeys = slices.Concat(definitionKeys, leftOutKeys, keys{
	{"turns", scalar, "How many of the bearer's turns it lasts. Without it, until the fight ends."},
	{"max_stacks", scalar, "Applying it again adds a stack, up to this."},
	{"skip", scalar, "While this holds, the bearer neither acts nor reacts."},
	{"absorb", scalar, "How much damage it soaks up. It ends when that is spent."},
	{"ends_on", listOf(choice(EndsOnDamageTaken, EndsOnDamageDealt, EndsOnAction)), "What ends it early."},
	{"lasting", flag, "It carries over to the next fight."},
}, hookKeys, statChangeKeys)

var groupKeys = keys{
	docKey,
	leftOutKeys[0],
	{"level", scalar, "The level when none is given with @."},
	{"members", listOf(ref("member")), "Its creatures and groups, each written name@level+trait."},
	{"one_of", namesOr(scalar, scalar), "A random encounter: a map from sides to weights, or a list of sides."},
}

var memberKeys = keys{
	{"creature", scalar, "A creature or a group."},
	{"count", scalar, "How many, such as 1d3."},
	{"level", scalar, "Each copy's level, which may use the group's level."},
}

var restKeys = slices.Concat(keys{
	docKey,
	{"revive", scalar, "If this holds, the fallen get up with 1 hit point and share in the rest."},
}, hookKeys)

var runKeys = keys{
	docKey,
	{"level", scalar, "The level when none is given with @."},
	{"fights", names, "The right side of each fight, and any rests between them."},
	{"rest", scalar, "The rest to take wherever two fights have none between them."},
}
