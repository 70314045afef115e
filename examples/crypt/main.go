// Crypt is a small game for the terminal, built on Steelyard's public API and its starter ruleset.
// You move a party of three through three rooms, and wounds carry from each to the next.
//
//	go run ./examples/crypt
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard"
)

var rooms = []string{"nest", "warband", "wardens"}

var errQuit = errors.New("the player has left")

type game struct {
	rules  *steelyard.Ruleset
	random rand.Source
	input  *bufio.Scanner
	output io.Writer
}

func main() {
	seed := flag.Uint64("seed", rand.Uint64(), "the same seed and moves play the same game")
	level := flag.Int("level", 8, "of the party and its enemies")
	flag.Parse()
	if err := play(os.Stdin, os.Stdout, *seed, *level); err != nil && !errors.Is(err, errQuit) {
		log.Fatal(err)
	}
}

func play(input io.Reader, output io.Writer, seed uint64, level int) error {
	rules, err := steelyard.Load("starter")
	if err != nil {
		return err
	}
	g := &game{rules, rand.NewPCG(seed, 0), bufio.NewScanner(input), output}
	party, err := rules.SpawnGroup(fmt.Sprint("party@", level), g.random)
	if err != nil {
		return err
	}
	for i, room := range rooms {
		g.say("\n== Room %d: the %s ==", i+1, room)
		fight, err := g.fight(party, fmt.Sprint(room, "@", level))
		if err != nil {
			return err
		}
		if fight.Outcome() != steelyard.Win {
			g.say("\nThe crypt keeps you.")
			return nil
		}
		for i := range party {
			if party[i], err = fight.Creature(i).Rest("breather", g.random); err != nil {
				return err
			}
		}
	}
	g.say("\nThe crypt is yours.")
	return nil
}

// fight plays one room to its end.
func (g *game) fight(party []*steelyard.Creature, room string) (*steelyard.Fight, error) {
	enemies, err := g.rules.SpawnGroup(room, g.random)
	if err != nil {
		return nil, err
	}
	odds, err := g.rules.OddsBetween(context.Background(), party, enemies, steelyard.OddsOptions{Method: steelyard.Sampled, Fights: 2000})
	if err != nil {
		return nil, err
	}
	g.say("Left to themselves, your party would win about %.0f%% of the time.", 100*odds.Win)

	fight, err := g.rules.NewFight(party, enemies)
	for err == nil && fight.Outcome() == steelyard.Ongoing {
		var events []steelyard.Event
		if current := fight.Current(); current != steelyard.Nobody && current < len(party) {
			events, err = g.ask(fight)
		} else {
			events, err = fight.Step(g.random)
		}
		for _, e := range events {
			g.tell(fight, e)
		}
	}
	return fight, err
}

type move struct {
	action string
	target int
}

// ask plays the move that the player picks for the current creature.
func (g *game) ask(fight *steelyard.Fight) ([]steelyard.Event, error) {
	g.show(fight)
	var moves []move
	for _, choice := range fight.Choices(fight.Current()) {
		if choice.All {
			choice.Targets = []int{steelyard.Nobody}
		}
		for _, target := range choice.Targets {
			moves = append(moves, move{choice.Action, target})
			g.say("  %d) %s: %s", len(moves), choice.Action, name(fight, target))
		}
	}
	for {
		g.say("The %s's move: a number, Enter to leave it to them, or q to quit.", name(fight, fight.Current()))
		if !g.input.Scan() || g.input.Text() == "q" {
			return nil, errQuit
		}
		answer := strings.TrimSpace(g.input.Text())
		if answer == "" {
			return fight.Step(g.random)
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(moves) {
			return fight.Act(moves[n-1].action, moves[n-1].target, g.random)
		}
	}
}

func (g *game) show(fight *steelyard.Fight) {
	g.say("\nRound %d", fight.Round())
	left, right := fight.Sides()
	for i := range left + right {
		c := fight.Creature(i)
		if c.HP() == 0 {
			continue
		}
		notes := ""
		for _, resource := range []string{"mana", "potions"} {
			if amount, has := c.Resources()[resource]; has {
				notes += fmt.Sprintf("  %s %v", resource, amount)
			}
		}
		for _, status := range c.Statuses() {
			notes += "  " + status.Name
		}
		bar := strings.Repeat("#", 1+int(9*c.HP()/c.MaxHP()))
		g.say("  %-9s [%-10s] %v/%v%s", name(fight, i), bar, c.HP(), c.MaxHP(), notes)
	}
}

func (g *game) tell(fight *steelyard.Fight, e steelyard.Event) {
	actor, target := name(fight, e.Actor), name(fight, e.Target)
	switch {
	case e.Kind == steelyard.Hit && e.CauseKind == "status":
		g.say("%s is %s, and takes %v.", target, e.Cause, e.Amount)
	case e.Kind == steelyard.Hit && e.Amount == 0:
		g.say("%s misses %s.", actor, target)
	case e.Kind == steelyard.Hit:
		g.say("%s hits %s with %s for %v.", actor, target, e.Cause, e.Amount)
	case e.Kind == steelyard.Healed:
		g.say("%s heals %s for %v.", actor, target, e.Amount)
	case e.Kind == steelyard.Applied:
		g.say("%s is %s.", target, e.Name)
	case e.Kind == steelyard.Fell:
		g.say("%s falls.", actor)
	}
}

// name letters the enemies, of which several may be alike.
func name(fight *steelyard.Fight, index int) string {
	left, _ := fight.Sides()
	switch {
	case index == steelyard.Nobody:
		return "all"
	case index < left:
		return fight.Creature(index).Name()
	}
	return fmt.Sprintf("%s %c", fight.Creature(index).Name(), 'A'+index-left)
}

func (g *game) say(format string, args ...any) { _, _ = fmt.Fprintf(g.output, format+"\n", args...) }
