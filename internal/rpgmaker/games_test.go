package rpgmaker_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/testenv"
	"github.com/steelyard/steelyard/internal/textfile"
)

// These hold real games to what their own copies of the engine give. A game that is not there is passed over.

type row map[string]string

func (r row) number(column string) float64 {
	value, _ := strconv.ParseFloat(r[column], 64)
	return value
}

func (r row) folder(t testing.TB) string { return testenv.Data(t, "rpgmaker", r["project"]) }

func rowsOf(t testing.TB, file string) (rows []row) {
	data := must(os.ReadFile(testenv.Data(t, "systems", "rpgmaker", file)))(t)
	records := must(csv.NewReader(strings.NewReader(string(data))).ReadAll())(t)
	for _, record := range records[1:] {
		r := row{}
		for i, column := range records[0] {
			r[column] = record[i]
		}
		if _, err := os.Stat(r.folder(t)); err == nil {
			rows = append(rows, r)
		}
	}
	return rows
}

func TestStatsOfRealGames(t *testing.T) {
	sessions := map[string]*app.Session{}
	for _, r := range rowsOf(t, "stats.csv") {
		if sessions[r["project"]] == nil {
			sessions[r["project"]] = must(app.Open(app.Options{Rules: r.folder(t)}))(t)
		}
		who := r["kind"] + r["id"]
		if r["kind"] == "actor" {
			who += "@" + r["level"]
		}
		for _, stat := range strings.Fields("mhp mmp atk def mat mdf agi luk hit eva cri") {
			got := must(sessions[r["project"]].Eval(app.EvalRequest{Formula: stat, Self: who}))(t)
			near(t, r["project"]+" "+who+" "+stat, got.Mean, r.number(stat), 1e-9)
		}
	}
}

// battle opens a row's game with its actors' lists, and returns its fight.
func (r row) battle(t testing.TB) (*app.Session, string, app.Setup) {
	yaml, fight := "format: 1\nextends: "+strconv.Quote(must(filepath.Abs(r.folder(t)))(t))+"\ncreatures:\n", ""
	lists := strings.Split(r["skills"], "|")
	for i, actor := range strings.Fields(r["actors"]) {
		skills := append(strings.Fields(lists[i]), "1")
		yaml += fmt.Sprintf("  actor%s: {actions: [skill%s]}\n", actor, strings.Join(skills, ", skill"))
		fight += "actor" + actor + "@" + r["level"] + " "
	}
	var setup app.Setup
	if r["events"] == "no" {
		setup.Modes = []string{"no_events"}
	}
	return must(app.Open(app.Options{Rules: "lists.yaml", Read: func(path string) ([]byte, error) {
		if path == "lists.yaml" {
			return []byte(yaml), nil
		}
		return textfile.Read(path)
	}}))(t), fight + "vs troop" + r["troop"], setup
}

func TestOddsOfRealGames(t *testing.T) {
	testenv.Long(t)
	for _, r := range rowsOf(t, "odds.csv") {
		session, text, setup := r.battle(t)
		result, what := fight(t, session, text, 20_000, setup), r["project"]+": "+text
		near(t, what+", win", result.Win, r.number("win"), 0.02)
		near(t, what+", rounds", result.Rounds.Mean, r.number("rounds"), 0.03*r.number("rounds"))
		t.Logf("%-60s win %+.4f, rounds %+.2f%%", what, result.Win-r.number("win"), 100*(result.Rounds.Mean/r.number("rounds")-1))
	}
}
