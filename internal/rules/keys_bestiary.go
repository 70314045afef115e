package rules

import "slices"

// The keys that say how records become creatures.

var yardstickKeys = keys{
	{"fields", mapOf(ref("field")), "What each field of a record should be, for audit and relevel."},
	{"roles", names, "Traits that the standard creature wears too, where the record does."},
	{"reward", scalar, "The field that pays for a kill."},
	{"tolerance", scalar, "How many levels a record may be from its own before it is reported."},
	{"reward_tolerance", scalar, "By what factor a reward may differ before it is reported."},
	{"ignore", names, "Traits that an audit takes off a record and the standard before they fight."},
	{"doubts", formulas, "Reasons to think that a record is misread, each with a condition on its stats. Such a record gets no verdict."},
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
	{"layout", ref("layout"), "How a world's records are written."},
	{"gear", ref("gear"), "What the objects that a zone puts on a mob do to it."},
	{"level", scalar, "A record's level, such as record.level."},
}, yardstickKeys, leftOutKeys, templateKeys.without(Level))

var fieldKeys = keys{
	{"standard", scalar, "What the field should be, from the standard creature's stats."},
	{"derive", scalar, "In place of a standard, what relevel writes, from the relevelled creature's stats."},
	{"min", scalar, "The least that its average should be."},
	{"max", scalar, "The most that its average should be."},
	{"compare", choice(CompareMean, CompareDice, CompareNone, ComparePeers), "Whether its average or its very dice are held to the standard. With peers it needs no standard."},
	{"offset", choice(Add, Multiply), "How a departure from the standard carries to another level."},
}

var layoutKeys = keys{
	{"family", choice(FamilyCircle, FamilyROM), "Which files there are, how flags are spelt and how zones reset."},
	{"mob", mapOf(names), "The lines of every mob, in order, each under a name of your own. A list holds alternatives."},
	{"mob_entries", formulas, "What may follow a mob's lines, by its first word."},
	{"object", mapOf(names), "The lines of every object."},
	{"object_entries", formulas, "What may follow an object's lines, by its first word."},
	{"resets", formulas, "The numbers of each command of a zone, by its letter."},
	{"limits", formulas, "The range that the server holds in each field of a mob, and in vnum."},
}

var gearKeys = keys{
	{"wears", scalar, "Whether a mob keeps an object on. It sees item and record."},
	{"weapon", scalar, "Whether an item is the mob's weapon, whose dice are value1 and value2."},
	{"sum", formulas, "New fields of the record, each a formula on item that is added up over all that the mob wears."},
	{"flags", formulas, "For fields of the record, the flags that an item adds."},
	{"add", stats, "Amounts to add to the stats of a mob that has any of the sums."},
}
