package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/rulesets"
)

func TestInterruptedFightPrintsWhatIsKnown(t *testing.T) {
	session, err := app.Open(app.Options{Rules: "starter"})
	if err != nil {
		t.Fatal(err)
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var stdout bytes.Buffer
	err = (&program{stdout: &stdout, json: true}).fight(ctx, session, app.FightRequest{
		Sides:   app.Sides{Fight: "party vs boss"},
		Solving: app.Solving{Fights: 1e9, Progress: func(int64, int64) { interrupt() }},
	})
	var result app.FightResult
	if json.Unmarshal(stdout.Bytes(), &result) != nil || err == nil || !result.Partial || result.Fights < 1 || result.Fights >= 1e9 {
		t.Errorf("got error %v and %.300s", err, &stdout)
	}
}

// Whatever the built-ins hold, each command takes it and keeps to the page's width.
func TestEveryBuiltInReadsWell(t *testing.T) {
	for _, name := range rulesets.Names() {
		session, err := app.Open(app.Options{Rules: name})
		if err != nil {
			t.Fatal(err)
		}
		creatures := session.Rules.Creatures.Names()
		first, last := creatures[0]+"@10", creatures[len(creatures)-1]+"@10"
		for _, args := range [][]string{
			{"spawn", last}, {"spawn", last, "--roll"}, {"spawn", first, "--explain", "hp"}, {"table", creatures[0]},
			{"scale", session.Rules.Actions.Names()[0]},
			{"fight", first, "vs", last, "--fights", "200"}, {"fight", first, "vs", last, "--replay", "1"},
			{"fight", first, first, "vs", last, "then", last, last, "--fights", "200"},
		} {
			var stdout, stderr bytes.Buffer
			if status := Run(t.Context(), append(args, "-r", name), &stdout, &stderr); status != statusDone || stderr.Len() > 0 {
				t.Errorf("-r %s %q: status %d: %s", name, args, status, &stderr)
			}
			for line := range strings.SplitSeq(stdout.String(), "\n") {
				if utf8.RuneCountInString(line) > render.Width || strings.Contains(line, "%!") || strings.Contains(line, "NaN") {
					t.Errorf("-r %s %q wrote: %s", name, args, line)
				}
			}
		}
	}
}
