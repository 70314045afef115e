package formula

// Limits on formulas. docs/limits.md states them for users.
const (
	MaxLength     = 20_000        // bytes in one formula
	MaxNesting    = 200           // brackets and operators inside each other
	MaxDice       = 10_000        // dice in one term
	MaxSides      = 1_000_000_000 // sides of a die, and the width of a randint
	MaxExplosions = 50            // extra dice that one exploding die can bring
	MaxExpanded   = 100_000       // operations in one formula, once its functions and rolls are written out
	MaxOutcomes   = 1_000_000     // values of one exact distribution
	MaxKeys       = 4             // key columns of a table

	// FullWork is the budget that lets an enumeration run for about half a second.
	FullWork = 4_000_000

	maxBuilt = 4_000_000 // operations in all the formulas of one Builder
	maxDepth = 20_000    // nesting through functions, rolls and stats that use each other
)
