package rules

import "slices"

// The keys that say how records become creatures.

var yardstickKeys = keys{
	{"fields", mapOf(ref("field")), "What each field of a record should be, for audit and relevel."},
	{"roles", names, "Traits that the standard creature wears too, where the record does."},
	{"reward", scalar, "The field that pays for a kill."},
	{"tolerance", scalar, "How many levels a record may be from its own before it is reported."},
	{"reward_tolerance", scalar, "By what factor a reward may differ before it is reported."},
	{"unpriced", formulas, "Another name for left_out."},
	{"allow", formulas, "Ids, ranges of ids or names that may differ, each with the reason."},
}

var bestiaryKeys = slices.Concat(keys{
	docKey,
	{"like", scalar, "The standard creature, which records inherit from and are measured against."},
	{"defaults", formulas, "Values for the fields that a record lacks."},
	{"id_column", scalar, "The spreadsheet's column of ids."},
	{"name_column", scalar, "The spreadsheet's column of names."},
	{"sheet", scalar, "The workbook's sheet to read."},
	{"level", scalar, "A record's level, such as record.level."},
}, yardstickKeys, leftOutKeys, templateKeys.without(Level))

var fieldKeys = keys{
	{"standard", scalar, "What the field should be, from the standard creature's stats."},
	{"derive", scalar, "In place of a standard, what relevel writes, from the relevelled creature's stats."},
	{"min", scalar, "The least that its average should be."},
	{"max", scalar, "The most that its average should be."},
	{"compare", choice(CompareMean, CompareDice, CompareNone), "Whether its average or its very dice are held to the standard."},
	{"offset", choice(Add, Multiply), "How a departure from the standard carries to another level."},
}
