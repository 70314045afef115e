// Package balance answers a designer's questions that take many fights.
//
//   - Sweep solves a fight at every point of a grid of levels, params, stats, traits or creatures.
//   - Weights finds what each stat is worth, over the whole of its range.
//   - Check holds a ruleset to its goals. Package tune finds numbers that meet them.
//   - Diff says what changed between two rulesets, and what that does to their goals and fights.
//
// A [Grid] is laid out from the axes of axes.go, and features.go reads its results. Weights turns a
// dial (dial.go) for each stat; Diff lists changes.go's differences and plays bouts.go's fights. Both
// compare fights through paired.go.
//
// All are built on cells.go: a [Trial] is one fight under one choice of rules, and [Each]
// spreads independent cells over all cores. No result depends on the number of workers.
package balance
