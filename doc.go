// Package steelyard runs a game's combat rules inside the game: the same ruleset, played by the
// same turn function, that the steelyard command balances.
//
// [Load] or [LoadFS] gives a [Ruleset], and [Ruleset.With] chooses its modes and params.
// [Ruleset.Spawn] makes a [Creature], one individual with its stats rolled.
//
// [Ruleset.NewFight] sets creatures against each other. [Fight.Step] plays the next action by the
// creature's own priority list, and [Fight.Act] plays one of the [Fight.Choices] in its place. A game
// with a clock of its own calls [Fight.Resolve] instead. Each returns what happened as a list of [Event].
// [Fight.Creature] takes a creature out again with its wounds, and [Fight.Save] writes it all down.
//
// [Ruleset.Odds] and [Ruleset.OddsBetween] tell how a fight will go, and [Ruleset.Scale] what an
// ability becomes at a level.
//
// # Chance
//
// Nothing here keeps a random state. Each call that rolls takes a [math/rand/v2.Source] and draws one
// number from it; nil means the unseeded global source. Within one release, the same calls with the
// same numbers give the same fight on every platform.
//
// # Goroutines
//
// A Ruleset and a Creature never change and may be shared freely. A Fight is for one goroutine at a time.
package steelyard
