package rules

import "slices"

// A Key is one key of the format, declared once: the loader allows it, and the JSON Schema describes it.
type Key struct {
	Name  string
	Holds Shape
	Doc   string // the line that an editor shows
}

// keys are those of one kind of map. Any other key there is an error.
type keys []Key

func (k keys) names() []string {
	names := make([]string, len(k))
	for i, key := range k {
		names[i] = key.Name
	}
	return names
}

func (k keys) has(name string) bool {
	return slices.ContainsFunc(k, func(key Key) bool { return key.Name == name })
}

func (k keys) without(names ...string) keys {
	return slices.DeleteFunc(slices.Clone(k), func(key Key) bool { return slices.Contains(names, key.Name) })
}

// A Form is one kind of map in the format.
type Form struct {
	Keys  []Key
	Short Shape // what may be written in its place, and stands for its main key; nil if nothing may
}

// Forms returns each kind of map, under the name by which shapes refer to it.
func Forms() map[string]Form {
	return map[string]Form{
		"ruleset":     {rulesetKeys, nil},
		"param":       {paramKeys, scalar},
		"table":       {tableKeys, nil},
		"creature":    {creatureKeys, nil},
		"resource":    {resourceKeys, scalar},
		"entry":       {entryKeys, scalar},
		"reaction":    {reactionKeys, scalar},
		"option":      {optionKeys, scalar},
		"moment_hook": {momentHookKeys, nil},
		"then":        {slices.Concat(thenKeys, inPlaceKeys), scalar},
		"aim":         {aimKeys, scalar},
		"summon":      {summonKeys, scalar},
		"become":      {becomeKeys, scalar},
		"trait":       {traitKeys, nil},
		"effects":     {effectKeys, nil},
		"hook":        {hookKeys, nil},
		"action":      {actionKeys, nil},
		"application": {applyKeys, scalar},
		"status":      {statusKeys, nil},
		"ladder":      {ladderKeys, nil},
		"rung":        {rungKeys, scalar},
		"group":       {groupKeys, Either(scalar, arrayOf(ref("member")))},
		"member":      {memberKeys, scalar},
		"rest":        {restKeys, nil},
		"run":         {runKeys, Either(scalar, arrayOf(scalar))},
		"reward":      {rewardKeys, scalar},
		"goal":        {goalKeys, nil},
		"bestiary":    {bestiaryKeys, nil},
		"layout":      {layoutKeys, nil},
		"gear":        {gearKeys, nil},
		"field":       {fieldKeys, scalar},
	}
}

var (
	docKey  = Key{"doc", scalar, "A description."}
	nameKey = Key{"name", scalar, "What results call it, and another name that it answers to. Default: its key."}
	ties    = choice(TiesLeft, TiesRandom)
)

var rulesetKeys = keys{
	{"format", Shape{"enum": []int{Format}}, "The version of the ruleset format."},
	{"name", scalar, "The ruleset's name. Default: the file's."},
	docKey,
	{"extends", scalar, "A built-in's name, or a path from this file. Maps merge by key, and null deletes."},
	{"params", mapOf(ref("param")), "Named numbers that modes, --set, sweeps, sliders and the tuner can change."},
	{"modes", mapOf(formulas), "Named sets of param values."},
	{"kinds", mapOf(names), "Named lists of words, such as elements, which formulas write bare."},
	{"tables", mapOf(ref("table")), "CSV tables, read in formulas as table.column[key]."},
	{"functions", formulas, "name(arguments): formula. They see params and tables, and cannot call themselves."},
	{"creatures", mapOf(ref("creature")), "Who fights."},
	{"actions", mapOf(ref("action")), "What creatures can do."},
	{"statuses", mapOf(ref("status")), "Conditions that a creature bears for a while."},
	{"traits", mapOf(ref("trait")), "Gear and variants: lasting changes to stats, and more to do."},
	{"ladders", mapOf(ref("ladder")), "Each swaps an ability for one of its class that suits the user's level."},
	{"groups", mapOf(ref("group")), "Named sides, fixed or random."},
	{"rests", mapOf(ref("rest")), "What happens to the party between fights."},
	{"runs", mapOf(ref("run")), "Fights in a row on one set of hit points."},
	{"rewards", mapOf(ref("reward")), "What a victory pays, such as experience or gold."},
	{"bestiary", ref("bestiary"), "How a record of a world or spreadsheet becomes a creature, and how it is judged."},
	{"goals", mapOf(ref("goal")), "What the design should achieve, for check and tune."},
	leftOutKeys[0],
	{"order", choice(OrderTurns, OrderDeclared, OrderTimeline), "Who goes when: each chooses on its turn, all choose first, or the quick act more often."},
	{"round_length", scalar, "How many ticks of a timeline make a round. Default 100."},
	{"max_rounds", scalar, "After this many rounds a fight is a draw. Default 1000."},
	{"ties", ties, "Who goes first between equal initiatives."},
}

var paramKeys = keys{
	{"value", scalar, "The param's value."},
	{"min", scalar, "The least that it can be."},
	{"max", scalar, "The most that it can be."},
	{"step", scalar, "It moves in steps of this, counted from min."},
	docKey,
}

var tableKeys = keys{
	docKey,
	{"file", scalar, "A CSV file, by its path from this one."},
	{"csv", scalar, "The rows inline, under csv: |"},
	{"key", names, "The column that finds a row, or a list of them. Default: the first."},
	{"between", choice("error", "step", "linear"), "For a key between two rows: an error, the row below, or the line between them."},
	{"beyond", choice("error", "clamp", "extend"), "For a key past either end: an error, the last row, or the trend of the last two."},
	{"empty", scalar, "What an empty cell is. Without it, using one is an error."},
}

var definitionKeys = keys{
	nameKey,
	docKey,
	{"like", names, "What to inherit from, or a list, of which the later win. Maps merge by key, null deletes, and lists are replaced."},
	{"abstract", flag, "It exists only to be inherited from."},
	{"each", scalar, "A table: one definition is made for each row, whose cells are row.column."},
	{"aliases", names, "Other names that it answers to."},
}

var templateKeys = slices.Concat(keys{
	{"level", scalar, "The level when none is given with @."},
	{"levels", scalar, "The range of levels that it is meant for, such as 1..30."},
	{"stats", stats, "Formulas that are rolled once, at spawn. They may use level and each other. hp is required."},
	{"rolls", stats, "Formulas that are rolled again at each mention."},
	{"final", formulas, "What stats come to after traits and statuses, such as a cap. In each, its own name is its value so far."},
	{"shown", names, "The stats and resources that results list, besides hp and any that are overridden. Default: all."},
	{"with", namesOr(scalar, scalar), "Its traits: a list, or a map from traits to conditions."},
	{"locked", formulas, "Stats that may not be overridden, each with the reason to give."},
	{"ladders", names, "The ladders that scale its abilities. Default: all."},
}, behaviourKeys)

var creatureKeys = slices.Concat(definitionKeys, templateKeys, leftOutKeys)

var statChangeKeys = keys{
	{"set", stats, "Stats to replace. Changes apply in the order set, add, multiply."},
	{"add", stats, "Amounts to add to stats."},
	{"multiply", stats, "Factors to multiply stats by."},
}

var traitKeys = slices.Concat(definitionKeys, keys{
	{"slot", names, "Where it is worn. It takes the place of any earlier trait that has one of these slots."},
}, statChangeKeys, behaviourKeys, leftOutKeys)

var ladderKeys = keys{
	docKey,
	{"abilities", Either(scalar, mapOf(ref("rung"))), "Which are swapped, or a table with ability, class and modifier. Default: each one in a pool."},
	{"pools", Either(scalar, mapOf(mapOf(names))), "Each class's abilities by tier, or a table with the columns class, tier and ability."},
	{"tier", scalar, "A formula of level, modifier and class, rounded down."},
	{"class", scalar, "A formula for the class to draw from. Default: the ability's own."},
	{"when", scalar, "A condition on params that turns the ladder on."},
}

var rungKeys = keys{
	{"class", scalar, "The class whose pools it is swapped from."},
	{"modifier", scalar, "A number for the ladder's tier formula. Default 0."},
}

var rewardKeys = keys{
	docKey,
	{"value", scalar, "What one beaten enemy, the target, pays."},
	{"next_level", scalar, "How much of it self needs to gain a level."},
}

var goalKeys = keys{
	docKey,
	{"fight", scalar, "The fight to judge: knight mage vs ogre@(level+2)."},
	{"value", scalar, "In place of a fight, a formula to judge."},
	{"self", scalar, "The creature that the value sees as self."},
	{"target", scalar, "The creature that the value sees as target."},
	{"levels", scalar, "The levels at which it must hold, such as 1..30."},
	{"modes", names, "Modes to judge it under."},
	{"set", formulas, "Param values to judge it under."},
	{"ties", ties, "Who goes first between equal initiatives."},
	{"rest", scalar, "The rest to take between the fights of a run."},
	{"play", choice(PlayList, PlayRandom, PlayBest), "How the left side chooses: by its lists, at random, or as well as it can."},
	{"forbid", names, "Kinds of finding that the fight must not have: lock, stall, dominant, trap or needless."},
	{"expect", bands(), "A band for each measure: win: 85%..95%."},
}

func bands() Shape {
	measures := map[string]Shape{}
	for _, name := range slices.Concat(FightMeasures, ValueMeasures) {
		measures[name] = scalar.With(Shape{"description": "A band with two dots: 85%..95%, 85%.. or ..5%."})
	}
	return Shape{
		"type": []string{"object", "null"}, "properties": measures,
		"patternProperties": Shape{PercentilePattern: scalar}, "additionalProperties": false,
	}
}

// named returns keys that need no description.
func named(names []string) keys {
	k := make(keys, len(names))
	for i, name := range names {
		k[i].Name = name
	}
	return k
}
