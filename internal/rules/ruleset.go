// Package rules turns a ruleset's YAML and CSV into checked, immutable definitions.
//
// [Load] follows extends, expands each and like, parses every formula and checks every name,
// and reports all that is wrong at once. Formulas stay as syntax ([formula.Expr]), so
// [Ruleset.With] can change params for next to nothing: they are folded in when a fight is prepared.
//
// A [Template] is a creature as the ruleset defines it. [Ruleset.Creature] makes a [Creature] of
// one, with a level, traits and overrides; [Ruleset.Encounter] does so for both sides of a [Fight],
// through groups and runs. Package combat takes over from there.
package rules

import (
	"sync"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/project"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// Format is the version of the ruleset format that this release reads.
const Format = 1

// Limits on a ruleset and its fights. docs/limits.md states them for users.
const (
	DefaultMaxRounds   = 1000
	MaxRounds          = 100_000
	DefaultRoundLength = 100
	MaxRoundLength     = 1_000_000
	MaxCreatures       = 64      // in one fight
	MaxLineups         = 4096    // ways that random groups can fall out, summed over the different fights of a run; a roster is one
	MaxStages          = 100     // fights in a run
	MaxDefinitions     = 20_000  // creatures, actions, statuses and traits, with table rows counted
	MaxInheritance     = 32      // steps of extends, like, or groups within groups
	MaxLevels          = 10_000  // levels in a range
	MaxValues          = 5000    // in one definition, as it is written
	MaxInherited       = 500_000 // values that like and each copy
)

// Who strikes first between equal initiatives.
const (
	TiesLeft   = "left"
	TiesRandom = "random"
)

// How the left side chooses.
const (
	PlayList   = "list"
	PlayRandom = "random"
	PlayBest   = "best"
)

// Plays are all the ways to play.
var Plays = []string{PlayList, PlayRandom, PlayBest}

// The kinds of finding about a fight's tactics.
const (
	FindingLock     = "lock"
	FindingStall    = "stall"
	FindingDominant = "dominant"
	FindingNeedless = "needless"
	FindingTrap     = "trap"
)

// FindingKinds are all of those, the gravest first.
var FindingKinds = []string{FindingLock, FindingStall, FindingDominant, FindingTrap, FindingNeedless}

// Who goes when.
const (
	OrderTurns    = "turns"
	OrderDeclared = "declared"
	OrderTimeline = "timeline"
)

// A Ruleset is a game's rules under one choice of params. It is immutable and safe for concurrent use.
type Ruleset struct {
	Name, Doc   string
	Globals     *formula.Globals // with the params' current values
	MaxRounds   int
	Ties        string
	Order       string
	RoundLength int // in ticks, on a timeline
	LeftOut     []Gap

	Params    Catalog[*Param]
	Modes     Catalog[*Mode]
	Kinds     Catalog[string] // the values of all kinds
	Tables    Catalog[*Table]
	Creatures Catalog[*Template]
	Actions   Catalog[*Action]
	Statuses  Catalog[*Status]
	Traits    Catalog[*Trait]
	Ladders   Catalog[*Ladder]
	Groups    Catalog[*Group]
	Runs      Catalog[*Run]
	Rests     Catalog[*Rest]
	Rewards   []*Reward
	Goals     Catalog[*Goal]
	Unworn    []*Trait         // those that creatures do not get from their with, as in an audit
	Bestiary  *Bestiary        // nil if the ruleset does not say how records become creatures
	Project   *project.Project // nil unless it is, or extends, a game's project

	Files []*File        // everything that was read, the ruleset's own file first
	Tree  *yamltree.Node // the YAML, with extends merged

	// TriggerTags and TriggerLets are the tags and the rolled names that some formula asks of a trigger.
	TriggerTags, TriggerLets []string

	// Memo is where packages above keep work that holds whatever the params are. Every variant of a ruleset shares it.
	Memo *sync.Map

	// Formulas lists every formula of the ruleset, for questions such as whether a param is used.
	Formulas []*formula.Expr

	loadedAs, encoding string
	deferred           *deferred // of a project, once it is loaded
	groupResources     formula.Names
	numbered           map[string]int // how many there are of resources such as slots_1, by the name before the number
	conditional        bool           // something in it has requires or hooks
	leavesOut          bool           // something in it has a left_out
}

// A File is one file of a ruleset, as it was when it was read.
type File struct {
	Path      string
	Builtin   bool
	InProject bool // it is one of a game's project, and no YAML
	Data      []byte
	Source    *diag.Source
}

// FileOf returns the file that a span is in, or nil.
func (r *Ruleset) FileOf(span diag.Span) *File {
	source := span.InFile().Source
	for _, file := range r.Files {
		if file.Source == source {
			return file
		}
	}
	return nil
}

// A Named is a formula under a name: a let, a cost, a change to a stat or a resource.
type Named struct {
	Name    string
	Span    diag.Span // of the name
	Formula *formula.Expr
}

// A Definition is what every named part of a ruleset has.
type Definition struct {
	Name, Doc string
	Key       string    // what it is defined under, which is Name unless it has a name of its own
	Span      diag.Span // of the key
	LeftOut   []Gap
}
