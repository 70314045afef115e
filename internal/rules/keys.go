package rules

import "slices"

// The keys of each map in the format. Any other key is an error.
var (
	rulesetKeys = []string{
		"format", "name", "doc", "extends", "params", "modes", "kinds", "tables", "functions",
		"creatures", "actions", "statuses", "traits", "ladders", "groups", "rests", "runs", "rewards",
		"bestiary", "goals", "max_rounds", "ties",
	}
	paramKeys = []string{"value", "min", "max", "step", "doc"}
	tableKeys = []string{"doc", "file", "csv", "key", "between", "beyond", "empty"}

	definitionKeys = []string{"doc", "like", "abstract", "each", "aliases"}
	behaviourKeys  = []string{"resources", "actions", "bonus_actions", "reactions", "each_turn"}
	templateKeys   = slices.Concat([]string{"level", "levels", "stats", "rolls", "with", "locked", "ladders"}, behaviourKeys)
	creatureKeys   = slices.Concat(definitionKeys, templateKeys)
	yardstickKeys  = []string{"fields", "roles", "reward", "tolerance", "reward_tolerance", "unpriced", "allow"}
	bestiaryKeys   = slices.Concat([]string{"doc", "like", "defaults", "id_column", "name_column", "sheet"}, yardstickKeys, templateKeys)
	fieldKeys      = []string{"standard", "derive", "min", "max", "compare", "offset"}
	resourceKeys   = []string{"start", "max", "gain", "consumable"}
	entryKeys      = []string{"use", "one_of", "when", "modifier"}
	reactionKeys   = slices.Concat([]string{"on"}, entryKeys)
	optionKeys     = []string{"use", "weight", "when", "modifier"}

	statChangeKeys = []string{"set", "add", "multiply"}
	traitKeys      = slices.Concat(definitionKeys, statChangeKeys, behaviourKeys)

	effectKeys = []string{"damage", "type", "heal", "change", "apply", "remove"}
	hookKeys   = slices.Concat([]string{"let"}, effectKeys)
	actionKeys = slices.Concat(definitionKeys,
		[]string{"target", "when", "aim", "once", "cost", "cooldown", "repeat"}, hookKeys, []string{"drain", "self"})
	applyKeys  = []string{"when", "stacks", "turns"}
	statusKeys = slices.Concat(definitionKeys,
		[]string{"turns", "max_stacks", "skip", "absorb", "ends_on", "lasting"}, hookKeys, statChangeKeys)

	ladderKeys = []string{"doc", "abilities", "pools", "tier", "class", "when"}
	rungKeys   = []string{"class", "modifier"}
	groupKeys  = []string{"doc", "level", "members", "one_of"}
	memberKeys = []string{"creature", "count", "level"}
	restKeys   = slices.Concat([]string{"doc", "revive"}, hookKeys)
	runKeys    = []string{"doc", "level", "fights", "rest"}
	rewardKeys = []string{"doc", "value", "next_level"}
	goalKeys   = []string{"doc", "fight", "value", "self", "target", "levels", "modes", "set", "ties", "rest", "expect"}
)

// Keys returns the keys of each kind of map in the format, for the JSON Schema.
func Keys() map[string][]string {
	return map[string][]string{
		"ruleset": rulesetKeys, "param": paramKeys, "table": tableKeys, "creature": creatureKeys, "bestiary": bestiaryKeys,
		"field": fieldKeys, "resource": resourceKeys, "entry": entryKeys, "reaction": reactionKeys, "option": optionKeys,
		"trait": traitKeys, "effects": effectKeys, "hook": hookKeys, "action": actionKeys, "application": applyKeys,
		"status": statusKeys, "ladder": ladderKeys, "rung": rungKeys, "group": groupKeys, "member": memberKeys,
		"rest": restKeys, "run": runKeys, "reward": rewardKeys, "goal": goalKeys,
	}
}
