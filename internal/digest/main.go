// Digest plays seeded fights from every built-in ruleset, and prints a digest of each match-up.
// The check .ci/platforms builds it for several platforms and compares what they print.
//
// A digest covers replays with their dice, the counts of a bulk run, and a fight played through the public API.
package main

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/steelyard/steelyard"
	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

const (
	seed    = 20
	replays = 2
	fights  = 500
)

//go:embed rounding.yaml
var rounding []byte

func main() {
	log.SetFlags(0)
	for _, name := range append(rulesets.Names(), "rounding.yaml") {
		if err := digestRuleset(name); err != nil {
			log.Fatalf("digest: %s: %v", name, err)
		}
	}
}

func digestRuleset(name string) error {
	loaded, err := rules.Load(name, rules.Options{Read: func(string) ([]byte, error) { return rounding, nil }})
	if err != nil {
		return err
	}
	matchups, modes := matchupsOf(loaded), loaded.Modes.Names()
	if len(matchups) == 0 {
		return errors.New("it has no creatures")
	}
	for i, m := range matchups {
		var mode []string // each in turn, and none
		if at := i % (len(modes) + 1); at < len(modes) {
			mode = modes[at : at+1]
		}
		r, err := loaded.With(mode, nil)
		if err != nil {
			return err
		}
		hash := sha256.New()
		wins, err := solve(hash, r, m)
		if err == nil && !m.run {
			err = play(hash, r, m)
		}
		if err != nil {
			return fmt.Errorf("%v %s: %w", mode, m, err)
		}
		fmt.Printf("%x %s %v %s: %.0f wins\n", hash.Sum(nil)[:8], name, mode, m, wins)
	}
	return nil
}

type matchup struct {
	left, right string
	run         bool // right is several fights in a row
}

func (m matchup) String() string { return m.left + " vs " + m.right }

// matchupsOf sets each creature against the next, at both ends of its levels and between, and the first against each group and run.
func matchupsOf(r *rules.Ruleset) (all []matchup) {
	var typed [][]string
	for _, t := range r.Creatures.All() {
		at := []string{t.Name, t.Name, t.Name}
		if t.Levels != nil {
			levels := t.Levels.Values()
			for i := range at {
				at[i] += "@" + formula.Format(levels[i*(len(levels)-1)/2])
			}
		}
		typed = append(typed, at)
	}
	for i, at := range typed {
		for step, left := range at {
			all = append(all, matchup{left: quoted(left), right: quoted(typed[(i+1)%len(typed)][step])})
		}
	}
	for i, name := range slices.Concat(r.Groups.Names(), r.Runs.Names()) {
		all = append(all, matchup{strings.Repeat(quoted(typed[0][0])+" ", 3), quoted(name), i >= len(r.Groups.Names())})
	}
	return all
}

func quoted(name string) string { return `"` + name + `"` }

func solve(hash io.Writer, r *rules.Ruleset, m matchup) (wins float64, err error) {
	sides, err := rules.ParseFight(diag.NewSource("fight", m.String()))
	if err != nil {
		return 0, err
	}
	encounter, err := r.Encounter(sides, rules.Casting{})
	if err != nil {
		return 0, err
	}
	plan, err := compile.Prepare(r, encounter, compile.Options{})
	if err != nil {
		return 0, err
	}
	for number := range int64(replays) {
		replay, err := odds.Play(context.Background(), plan, seed, number+1)
		if err != nil {
			return 0, err
		}
		for _, e := range replay.Events {
			_, _ = fmt.Fprintln(hash, e.Kind, e.Round, e.Actor.Label, e.Name, e.Amount, e.Left, e.Rolls)
		}
	}
	result, err := odds.Solve(context.Background(), plan, odds.Options{Method: odds.Sampled, Seed: seed, Fights: fights})
	if err != nil {
		return 0, err
	}
	for _, stage := range result.Stages {
		_, _ = fmt.Fprintln(hash, stage.Win, stage.Loss, stage.Draw, stage.Rounds)
	}
	return result.Win * fights, nil
}

func play(hash io.Writer, r *rules.Ruleset, m matchup) error {
	game, _ := steelyard.LoadFS(rules.Preloaded{Ruleset: r}, "") // it is loaded already
	random := rand.NewPCG(seed, 0)
	left, leftErr := game.SpawnGroup(m.left, random)
	right, rightErr := game.SpawnGroup(m.right, random)
	if err := errors.Join(leftErr, rightErr); err != nil {
		return err
	}
	fight, err := game.NewFight(left, right)
	for encoder := json.NewEncoder(hash); err == nil && fight.Outcome() == steelyard.Ongoing; {
		var events []steelyard.Event
		if events, err = fight.Step(random); err == nil {
			err = encoder.Encode(events)
		}
	}
	return err
}
