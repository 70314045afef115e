package schema

import (
	"slices"

	"github.com/steelyard/steelyard/internal/rules"
)

// A meaning is what a key holds, and the line that an editor shows for it.
type meaning struct {
	holds shape
	text  string
}

// shared stands for every kind of map that has no meaning of its own for a key.
const shared = ""

// shortForms are what may be written in place of a map, and stands for its main key.
var shortForms = map[string]shape{
	"param": scalar, "resource": scalar, "entry": scalar, "reaction": scalar, "option": scalar,
	"application": scalar, "rung": scalar, "member": scalar, "reward": scalar, "field": scalar,
	"group": either(scalar, shape{"type": []string{"array"}, "items": ref("member")}),
	"run":   either(scalar, shape{"type": []string{"array"}, "items": scalar}),
}

func bands() shape {
	measures := map[string]shape{}
	for _, name := range slices.Concat(rules.FightMeasures, rules.ValueMeasures) {
		measures[name] = scalar.with(shape{"description": "A band with two dots: 85%..95%, 85%.. or ..5%."})
	}
	return shape{
		"type": []string{"object", "null"}, "properties": measures,
		"patternProperties": shape{rules.PercentilePattern: scalar}, "additionalProperties": false,
	}
}

var ties = choice(rules.TiesLeft, rules.TiesRandom)

var meanings = map[string]map[string]meaning{
	"ruleset": {
		"format":     {shape{"enum": []int{rules.Format}}, "The version of the ruleset format."},
		"name":       {scalar, "The ruleset's name. Default: the file's."},
		"extends":    {scalar, "A built-in's name, or a path from this file. Maps merge by key, and null deletes."},
		"params":     {mapOf(ref("param")), "Named numbers that modes, --set, sweeps, sliders and the tuner can change."},
		"modes":      {mapOf(formulas), "Named sets of param values."},
		"kinds":      {mapOf(names), "Named lists of words, such as elements, which formulas write bare."},
		"tables":     {mapOf(ref("table")), "CSV tables, read in formulas as table.column[key]."},
		"functions":  {formulas, "name(arguments): formula. They see params and tables, and cannot call themselves."},
		"creatures":  {mapOf(ref("creature")), "Who fights."},
		"actions":    {mapOf(ref("action")), "What creatures can do."},
		"statuses":   {mapOf(ref("status")), "Conditions that a creature bears for a while."},
		"traits":     {mapOf(ref("trait")), "Gear and variants: lasting changes to stats, and more to do."},
		"ladders":    {mapOf(ref("ladder")), "Each swaps an ability for one of its class that suits the user's level."},
		"groups":     {mapOf(ref("group")), "Named sides, fixed or random."},
		"rests":      {mapOf(ref("rest")), "What happens to the party between fights."},
		"runs":       {mapOf(ref("run")), "Fights in a row on one set of hit points."},
		"rewards":    {mapOf(ref("reward")), "What a victory pays, such as experience or gold."},
		"bestiary":   {ref("bestiary"), "How a record of a world or spreadsheet becomes a creature, and how it is judged."},
		"goals":      {mapOf(ref("goal")), "What the design should achieve, for check and tune."},
		"max_rounds": {scalar, "After this many rounds a fight is a draw. Default 1000."},
	},
	shared: {
		"doc":      {scalar, "A description."},
		"ties":     {ties, "Who goes first between equal initiatives."},
		"like":     {scalar, "What to inherit from. Maps merge by key, null deletes, and lists are replaced."},
		"abstract": {flag, "It exists only to be inherited from."},
		"each":     {scalar, "A table: one definition is made for each row, whose cells are row.column."},
		"aliases":  {names, "Other names that it answers to."},

		"level":         {scalar, "The level when none is given with @."},
		"levels":        {scalar, "The range of levels that it is meant for, such as 1..30."},
		"stats":         {stats, "Formulas that are rolled once, at spawn. They may use level and each other. hp is required."},
		"rolls":         {stats, "Formulas that are rolled again at each mention."},
		"with":          {namesOr(scalar, scalar), "Its traits: a list, or a map from traits to conditions."},
		"locked":        {formulas, "Stats that may not be overridden, each with the reason to give."},
		"ladders":       {names, "The ladders that scale its abilities. Default: all."},
		"resources":     {mapOf(ref("resource")), "What it spends and regains. mana: 30 is short for a max."},
		"actions":       {listOf(ref("entry")), "A priority list: the first usable entry is used."},
		"bonus_actions": {listOf(ref("entry")), "Every usable entry is used, after the turn's actions."},
		"reactions":     {listOf(ref("reaction")), "A priority list of answers to an enemy's action."},
		"each_turn":     {listOf(ref("hook")), "Effects on itself at the start of its turn, or a list of them, which happen in order."},

		"use":      {scalar, "The action."},
		"one_of":   {namesOr(ref("option"), ref("option")), "A pick by weight among the usable options: a map from actions to weights, or a list."},
		"when":     {scalar, "A condition, besides the action's own."},
		"modifier": {scalar, "Replaces the ability's own modifier on its ladder."},

		"set":      {stats, "Stats to replace. Changes apply in the order set, add, multiply."},
		"add":      {stats, "Amounts to add to stats."},
		"multiply": {stats, "Factors to multiply stats by."},

		"let":    {formulas, "Names that are rolled once for these effects, and show in the combat log."},
		"damage": {either(scalar, formulas), "A formula, or a map from damage types to formulas. It is rounded down."},
		"type":   {scalar, "The type of a single damage: a kind's word, or a formula that gives one."},
		"heal":   {scalar, "Hit points to restore, up to max_hp."},
		"change": {formulas, "Amounts to add to resources, which stay within 0 and their max."},
		"apply":  {namesOr(scalar, ref("application")), "Statuses: a name, a list, or a map from each to a condition or to {when, stacks, turns}."},
		"remove": {namesOr(scalar, ref("application")), "Statuses to end: a name, a list, or a map from each to a condition."},
	},
	"param": {
		"value": {scalar, "The param's value."},
		"min":   {scalar, "The least that it can be."},
		"max":   {scalar, "The most that it can be."},
		"step":  {scalar, "It moves in steps of this, counted from min."},
	},
	"table": {
		"file":    {scalar, "A CSV file, by its path from this one."},
		"csv":     {scalar, "The rows inline, under csv: |"},
		"key":     {names, "The column that finds a row, or a list of them. Default: the first."},
		"between": {choice("error", "step", "linear"), "For a key between two rows: an error, the row below, or the line between them."},
		"beyond":  {choice("error", "clamp", "extend"), "For a key past either end: an error, the last row, or the trend of the last two."},
		"empty":   {scalar, "What an empty cell is. Without it, using one is an error."},
	},
	"resource": {
		"start":      {scalar, "How much it spawns with. Default: max, or else 0."},
		"max":        {scalar, "The most that it can hold."},
		"gain":       {scalar, "Added at the start of each of its turns."},
		"consumable": {flag, "A full rest does not bring it back."},
	},
	"reaction": {"on": {choice(rules.OnDamaged, rules.OnAttacked, rules.OnFalling), "What it answers. attacked is hit or miss."}},
	"option":   {"weight": {scalar, "Its share of the pick. Default 1."}},
	"action": {
		"target": {
			choice(rules.TargetEnemy, rules.TargetAlly, rules.TargetSelf, rules.TargetEnemies, rules.TargetAllies, rules.TargetEveryone),
			"Whom it is for. Default: enemy. Allies include oneself.",
		},
		"when":     {scalar, "Who is a candidate. If it does not mention target, it is rolled once for all."},
		"aim":      {scalar, "The candidate with the highest value is the target; random is any. Default: the first listed."},
		"once":     {formulas, "Names that are rolled once for all targets: a fizzle, or one damage roll for an area."},
		"cost":     {formulas, "Resources to pay, or hp, of which some must be left."},
		"cooldown": {scalar, "How many of its own turns the user must then go without it."},
		"repeat":   {scalar, "How many times it lands for one cost."},
		"let":      {formulas, "Names that are rolled for each target, and show in the combat log."},
		"drain":    {scalar, "The share of the hit points that a target loses which the user gains."},
		"self":     {ref("effects"), "Effects on the user, once for each target."},
	},
	"application": {
		"when":   {scalar, "The condition for it, such as chance(30%)."},
		"stacks": {scalar, "How many stacks to add."},
		"turns":  {scalar, "Replaces the status's own turns."},
	},
	"status": {
		"turns":      {scalar, "How many of the bearer's turns it lasts. Without it, until the fight ends."},
		"max_stacks": {scalar, "Applying it again adds a stack, up to this."},
		"skip":       {scalar, "While this holds, the bearer neither acts nor reacts."},
		"absorb":     {scalar, "How much damage it soaks up. It ends when that is spent."},
		"ends_on":    {listOf(choice(rules.EndsOnDamageTaken, rules.EndsOnDamageDealt, rules.EndsOnAction)), "What ends it early."},
		"lasting":    {flag, "It carries over to the next fight."},
	},
	"ladder": {
		"pools":     {either(scalar, mapOf(mapOf(names))), "Each class's abilities by tier, or a table with the columns class, tier and ability."},
		"abilities": {either(scalar, mapOf(ref("rung"))), "Which are swapped, or a table with ability, class and modifier. Default: each one in a pool."},
		"tier":      {scalar, "A formula of level, modifier and class, rounded down."},
		"class":     {scalar, "A formula for the class to draw from. Default: the ability's own."},
		"when":      {scalar, "A condition on params that turns the ladder on."},
	},
	"rung": {
		"class":    {scalar, "The class whose pools it is swapped from."},
		"modifier": {scalar, "A number for the ladder's tier formula. Default 0."},
	},
	"group": {
		"members": {listOf(ref("member")), "Its creatures and groups, each written name@level+trait."},
		"one_of":  {namesOr(scalar, scalar), "A random encounter: a map from sides to weights, or a list of sides."},
	},
	"member": {
		"creature": {scalar, "A creature or a group."},
		"count":    {scalar, "How many, such as 1d3."},
		"level":    {scalar, "Each copy's level, which may use the group's level."},
	},
	"rest": {"revive": {scalar, "If this holds, the fallen get up with 1 hit point and share in the rest."}},
	"run": {
		"fights": {names, "The right side of each fight, and any rests between them."},
		"rest":   {scalar, "The rest to take wherever two fights have none between them."},
	},
	"reward": {
		"value":      {scalar, "What one beaten enemy, the target, pays."},
		"next_level": {scalar, "How much of it self needs to gain a level."},
	},
	"goal": {
		"fight":  {scalar, "The fight to judge: knight mage vs ogre@(level+2)."},
		"value":  {scalar, "In place of a fight, a formula to judge."},
		"self":   {scalar, "The creature that the value sees as self."},
		"target": {scalar, "The creature that the value sees as target."},
		"levels": {scalar, "The levels at which it must hold, such as 1..30."},
		"modes":  {names, "Modes to judge it under."},
		"set":    {formulas, "Param values to judge it under."},
		"rest":   {scalar, "The rest to take between the fights of a run."},
		"expect": {bands(), "A band for each measure: win: 85%..95%."},
	},
	"bestiary": {
		"like":             {scalar, "The standard creature, which records inherit from and are measured against."},
		"level":            {scalar, "A record's level, such as record.level."},
		"defaults":         {formulas, "Values for the fields that a record lacks."},
		"id_column":        {scalar, "The spreadsheet's column of ids."},
		"name_column":      {scalar, "The spreadsheet's column of names."},
		"sheet":            {scalar, "The workbook's sheet to read."},
		"fields":           {mapOf(ref("field")), "What each field of a record should be, for audit and relevel."},
		"roles":            {names, "Traits that the standard creature wears too, where the record does."},
		"reward":           {scalar, "The field that pays for a kill."},
		"tolerance":        {scalar, "How many levels a record may be from its own before it is reported."},
		"reward_tolerance": {scalar, "By what factor a reward may differ before it is reported."},
		"unpriced":         {formulas, "What fights leave out, each with a condition on the record."},
		"allow":            {formulas, "Ids, ranges of ids or names that may differ, each with the reason."},
	},
	"field": {
		"standard": {scalar, "What the field should be, from the standard creature's stats."},
		"derive":   {scalar, "In place of a standard, what relevel writes, from the relevelled creature's stats."},
		"min":      {scalar, "The least that its average should be."},
		"max":      {scalar, "The most that its average should be."},
		"compare":  {choice(rules.CompareMean, rules.CompareDice, rules.CompareNone), "Whether its average or its very dice are held to the standard."},
		"offset":   {choice(rules.Add, rules.Multiply), "How a departure from the standard carries to another level."},
	},
}
