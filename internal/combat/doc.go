// Package combat plays the fights of a compiled plan. It holds the one turn function, [Fight.Step].
//
// A [Fight] is a flat array of slots and a cursor that says how far the round has got. Ways of playing differ in three things only:
//
//   - the source of chance: a seeded stream plays one fight, and a [dist.Walk] takes every branch;
//   - the chooser: priority lists, a [Chooser], or a game that calls [Fight.Take];
//   - the observer: nobody, [Counts], or [Event] lists.
//
// With [Fight.Save] and [Fight.Load], that is all a solver needs.
//
// turn.go is the turn. Who goes next is in order.go, declared.go and timeline.go; choosing in choose.go and aim.go;
// resolving in use.go, cost.go, blow.go, strike.go, land.go, status.go and presence.go; and the moments between them in answer.go.
//
// A Fight is for one goroutine.
package combat
