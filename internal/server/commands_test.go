package server

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/testenv"
	"github.com/steelyard/steelyard/internal/workspace"
)

// These tests hold each view to its command, on built-ins and under a mode and a slider.

// RunCommand is the command line.
var RunCommand func(ctx context.Context, args []string, stdout, stderr io.Writer) int

func commandText(t *testing.T, line string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := RunCommand(t.Context(), strings.Fields(line), &stdout, &stderr); status > 1 { // 1 is a missed goal
		t.Fatalf("steelyard %s: %s", line, &stderr)
	}
	return stdout.String()
}

func command[Result any](t *testing.T, line string) (result Result) {
	t.Helper()
	must(t, json.Unmarshal([]byte(commandText(t, line+" --json")), &result))
	return result
}

func each[T, U any](items []T, part func(T) U) (parts []U) {
	for _, item := range items {
		parts = append(parts, part(item))
	}
	return parts
}

// column downloads a card's numbers, and returns one column of them.
func (p *tab) column(title, name string) []string {
	p.t.Helper()
	p.press("section"+labelled(title), "CSV")
	rows, err := csv.NewReader(strings.NewReader(evaluate[string](p, "downloaded.text()"))).ReadAll()
	must(p.t, err)
	at := slices.Index(rows[0], name)
	if at < 0 {
		p.t.Fatalf("%s has the columns %q, and no %s", title, rows[0], name)
	}
	return each(rows[1:], func(row []string) string { return row[at] })
}

func (p *tab) numbers(title, name string) []float64 {
	p.t.Helper()
	return each(p.column(title, name), func(cell string) float64 {
		value, err := strconv.ParseFloat(cell, 64)
		must(p.t, err)
		return value
	})
}

func wantNumbers(t *testing.T, what string, got, want []float64) {
	t.Helper()
	if len(want) == 0 || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
		t.Errorf("%s: the page has %v\nthe command has %v", what, got, want)
	}
}

func inPercent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func openBuiltIn(t *testing.T, files workspace.Options, address string) *tab {
	return openTab(t, serve(t, files, Options{}).url+"/#"+address)
}

const (
	starterFlags   = "-r starter --mode pvp --set brute_hp=1.5 "
	starterAddress = "modes=pvp&set=brute_hp:1.5&"
)

var starter = workspace.Options{Rules: "starter"}

func TestFightIsTheCommands(t *testing.T) {
	const run = "fight knight vs brute@5 then brute --level 8 --rest full --ties random"
	p := openBuiltIn(t, starter, starterAddress+"fight=knight vs brute@5 then brute&level=8&rest=full&ties=random&replay=5")
	want := command[app.FightResult](t, starterFlags+run)
	p.shows(labelled("Odds"), inPercent(want.Win), fmt.Sprintf("Rounds %.1f", want.Rounds.Mean))
	chances := slices.DeleteFunc(p.numbers("Length of the fight", "chance"), func(p float64) bool { return p == 0 }) // only the saved rules reach these
	wantNumbers(t, "rounds", chances, each(want.Stages[1].Rounds.Outcomes, func(o dist.Outcome) float64 { return o.P }))

	replay := command[app.ReplayResult](t, starterFlags+run+" --replay 5")
	p.shows(labelled("Replay"), fmt.Sprintf("Run 5 of seed 1: a %s in %d rounds", replay.Outcome, replay.Rounds), "rests (full)", "Fight 2 of 2")
}

func TestABuiltFightIsOneThatTheCommandReads(t *testing.T) {
	p := openBuiltIn(t, workspace.Options{Rules: "collide"}, "fight=party@33 vs")
	p.press(".sides", "Add to the right side")
	p.press(".menu-list", "Air Force")
	p.keys(labelled("Level of Air Force"), "25"+keyEnter)
	want := command[app.FightResult](t, "-r collide fight party@33 vs air_force@25")
	p.shows(labelled("Odds"), "against Air Force@25", fmt.Sprintf("Rounds %.1f", want.Rounds.Mean))
}

func TestLevelsIsTheCommands(t *testing.T) {
	p := openBuiltIn(t, starter, starterAddress+"view=levels&fight=knight vs brute@(level%2B2)&creatures=brute")
	sweep := func(title, column, flags string) []app.SweepRow {
		levels := strings.Join(slices.Compact(slices.Sorted(slices.Values(p.column(title, column)))), ",")
		rows := command[app.SweepResult](t, starterFlags+"sweep knight vs brute@(level+2) --levels "+levels+flags).Rows
		slices.SortStableFunc(rows, func(a, b app.SweepRow) int { return int(a.Level - b.Level) })
		return rows
	}
	win := func(row app.SweepRow) float64 { return row.Win }
	rows := sweep("Win chance by level", "level", " --margin 0.01")
	wantNumbers(t, "win", p.numbers("Win chance by level", "win"), each(rows, win))
	wantNumbers(t, "rounds", p.numbers("Rounds by level", "rounds"), each(rows, func(row app.SweepRow) float64 { return row.Rounds.Mean }))
	cells := each(sweep("Level against level", "left side's level", " --matrix --margin 0.02"), win)
	wantNumbers(t, "the heat map", slices.Sorted(slices.Values(p.numbers("Level against level", "win"))), slices.Sorted(slices.Values(cells)))
	chart := command[app.TableResult](t, starterFlags+"table brute").Rows
	wantNumbers(t, "hp", p.numbers("Stat curves", "hp"), each(chart, func(row app.StatBlock) float64 { return row.Stats["hp"].Mean }))
}

func TestAbilitiesIsTheCommands(t *testing.T) {
	p := openBuiltIn(t, workspace.Options{Rules: "collide"}, "view=abilities&modes=random&set=ability_factor:2&ability=Fire 2&level=14&modifier=-1")
	want := command[app.ScaleResult](t, "-r collide --mode random --set ability_factor=2 scale Fire 2 --level 14 --modifier -1").Abilities
	got := slices.DeleteFunc(p.numbers("At this level", "chance"), func(p float64) bool { return p == 0 })
	wantNumbers(t, "the chances", got, each(want, func(a app.Share) float64 { return a.P }))
}

func TestSoftCapsAreTheCommands(t *testing.T) {
	p := openBuiltIn(t, workspace.Options{Rules: "wizard"}, "view=stats&modes=pvp&fight=storm vs ice@140&level=150&function=crit_chance")
	crit := command[app.EvalResult](t, "-r wizard --mode pvp eval --self storm@150 --target ice@140 crit_chance(self.crit,target.block,self.level)")
	p.eventually(`document.querySelector('[data-figure="In this fight"]')?.innerText ?? ""`, inPercent(crit.Mean)) // the weights take far longer
}

func TestWeightsAreTheCommands(t *testing.T) {
	p := openBuiltIn(t, starter, "view=stats&modes=pvp&fight=knight vs brute&level=2&of=brute&measure=win")
	stats := command[app.WeightsResult](t, "-r starter --mode pvp weights knight vs brute --level 2 --of brute --margin 0.015").Stats
	stats = slices.DeleteFunc(stats, func(stat app.StatWeight) bool { return stat.Idle })
	worth := each(stats, func(stat app.StatWeight) float64 { return stat.Worth.Win })
	wantNumbers(t, "the weights", slices.Sorted(slices.Values(p.numbers("Stat weights", "win"))), slices.Sorted(slices.Values(worth)))
}

func TestGoalsIsTheCommands(t *testing.T) {
	const rules = "../../examples/rulesets/party.yaml"
	p := openBuiltIn(t, workspace.Options{Rules: rules}, "view=goals&set=ogre_bulk:0.7&goal=ogre_camp")
	goals := command[app.CheckResult](t, "-r "+rules+" --set ogre_bulk=0.7 check").Goals
	p.shows(labelled("Goals"), each(goals, func(goal app.CheckedGoal) string { return strings.ReplaceAll(goal.Verdict, "_", " ") + " " + goal.Name })...)
	camp := goals[slices.IndexFunc(goals, func(goal app.CheckedGoal) bool { return goal.Name == "ogre_camp" })]
	p.shows(labelled("Goals"), inPercent(camp.Bands[0].Readings[0].Value))
}

func TestWorldIsTheCommands(t *testing.T) {
	world := testenv.Data(t, "worlds", "diku")
	audit := "-r diku audit " + world
	p := openBuiltIn(t, workspace.Options{Rules: "diku", Bestiary: world}, "view=world")
	agrees := func(flags, heading, column string, value func(app.AuditedCreature) float64) {
		creatures, ids := command[app.AuditResult](t, audit+flags).Creatures, p.column("Creatures", "id")
		slices.SortFunc(creatures, func(a, b app.AuditedCreature) int { return slices.Index(ids, a.ID) - slices.Index(ids, b.ID) })
		wantNumbers(t, column, p.numbers("Creatures", column), each(creatures, value))

		_, text, _ := strings.Cut(commandText(t, audit+flags), heading)
		places := each(ids[:3], func(id string) int { return strings.Index(text, " "+id+" ") })
		if places[0] < 0 || !slices.IsSorted(places) {
			t.Errorf("the page starts with %v, and the command prints:\n%s", ids[:3], text)
		}
	}
	agrees("", "Worst first", "effective_level", func(c app.AuditedCreature) float64 { return c.EffectiveLevel })
	p.keys("input"+labelled("Against"), "mob@6"+keyEnter)
	p.shows(labelled("Audit"), "Beaten by mob@6")
	agrees(" --against mob@6", "hardest first", "win", func(c app.AuditedCreature) float64 { return *c.Win })
}
