// Package project is what the reader of a game's project tells besides the ruleset that it makes of it.
// Commands work from this, so none of them knows which program made the project.
package project

import "github.com/steelyard/steelyard/internal/diag"

// A Project describes a game whose database was translated into a ruleset. Its names are the ruleset's.
type Project struct {
	Maker      string   // the program that it is made in
	Folder     string   // where its database is
	Party      string   // the group that the player fights with
	Encounters []string // the groups that the player can meet
	Areas      []Area
	Earnings   []string // the rewards that should follow difficulty

	// Advice is YAML comments that show what a ruleset can change in the project.
	Advice string
	// BeforeWriting is what a user should know whenever the project's files are rewritten.
	BeforeWriting string
	// Allowed returns the values that the editor takes for a stat of a creature, or for what gear does to it.
	Allowed func(stat string, inGear bool) (least, most, step float64)
	// Findings returns what is wrong with the database that takes no fight to see.
	Findings func() []Finding
}

// An Area is a place with random encounters.
type Area struct {
	Group      string // the weighted choice among them
	Encounters []Meeting
}

// A Meeting is an encounter in an area.
type Meeting struct {
	Group   string
	Regions []int // the parts of the area where it happens; none for all
}

// The kinds of [Finding].
const (
	BlankEntry     = "blank_entry"
	MissingEntry   = "missing_entry"
	FormulaFails   = "formula_fails"
	FormulaZero    = "formula_zero"
	NeverUsed      = "never_used"
	GearDropped    = "gear_dropped"
	GearOutclassed = "gear_outclassed"
	NotTranslated  = "not_translated"
)

// Kinds lists them, the worst first.
var Kinds = []string{MissingEntry, FormulaFails, FormulaZero, NeverUsed, GearDropped, BlankEntry, GearOutclassed, NotTranslated}

// A Finding is something to look at in one entry of the database.
type Finding struct {
	Kind     string
	ID, Name string // of the entry
	Message  string
	Span     diag.Span
}
