// Package combat plays fights. It holds the one turn function, [Fight.Step].
//
// [Prepare] compiles an encounter into a [Plan]. Each creature becomes a [Sheet], its stats folded
// to constants or to variables that are rolled at spawn. Each of its actions is then folded against
// each possible target, so that what is left to do in a fight is small, and is often one draw from
// a table of outcomes (roll.go).
//
// A [Fight] is a plan being played: a flat array of variables, whose turn it is, and a source of
// chance. With a seeded stream it plays one fight. With a [dist.Walk] it takes every branch, and
// with [Fight.Save] and [Fight.Load] that is all a solver needs.
//
// The rules themselves are in turn.go (a round and a turn), act.go (choosing and using an
// action), land.go (what effects do) and stage.go (spawning, and resting between fights).
// A game steps into a turn through player.go, and keeps creatures between fights through snapshot.go.
//
// A Plan is immutable and safe to share; a Fight is for one goroutine.
package combat
