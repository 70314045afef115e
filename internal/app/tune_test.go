package app

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/steelyard/steelyard/internal/testenv"
	"github.com/steelyard/steelyard/internal/textfile"
	"github.com/steelyard/steelyard/rulesets"
)

func TestEveryBuiltInHasGoalsAndClearlyMeetsThem(t *testing.T) {
	testenv.Slow(t)
	for _, name := range rulesets.Names() {
		session, err := Open(Options{Rules: name})
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.Check(t.Context(), CheckRequest{Strict: true, NoWarnings: true})
		if err != nil {
			t.Fatal(err)
		}
		for _, goal := range result.Goals {
			if !goal.OK {
				t.Errorf("%s: %s is %s", name, goal.Name, goal.Verdict)
			}
		}
		if len(result.Goals) == 0 {
			t.Errorf("%s has no goals", name)
		}
	}
}

func TestTunedFilesAreWrittenAllOrNone(t *testing.T) {
	const game = "format: 1\nparams: {a: 1}\ntables: {chart: {file: chart.csv}}\ngoals:\n" +
		"  a: {value: a, expect: {mean: 2..2}}\n  b: {value: 'chart.hp[1]', expect: {mean: 7..7}}\n"
	for name, spoil := range map[string]func(path string) error{
		"changed":   func(path string) error { return os.WriteFile(path, []byte("level,hp\n1,6\n"), 0o644) },
		"read-only": func(path string) error { return os.Chmod(path, 0o444) },
	} {
		folder := t.TempDir()
		main, chart := filepath.Join(folder, rulesets.Main), filepath.Join(folder, "chart.csv")
		if err := errors.Join(os.WriteFile(main, []byte(game), 0o644), os.WriteFile(chart, []byte("level,hp\n1,5\n"), 0o644)); err != nil {
			t.Fatal(err)
		}
		session, err := Open(Options{Rules: folder})
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.Tune(t.Context(), TuneRequest{Vary: []string{"a", "chart.hp"}})
		if err != nil || len(result.Files) != 2 {
			t.Fatalf("got %+v, %v", result, err)
		}
		if err := spoil(chart); err != nil {
			t.Fatal(err)
		}
		err = result.Write()
		now, _ := os.ReadFile(main)
		if err == nil || errors.Is(err, textfile.ErrChanged) != (name == "changed") || string(now) != game || result.Written {
			t.Errorf("%s: got %v, and the ruleset is now\n%s", name, err, now)
		}
	}
}
