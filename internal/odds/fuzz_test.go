package odds

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rulegen"
	"github.com/steelyard/steelyard/internal/rules"
)

// FuzzRuleset takes whatever loads all the way through a fight. Its first line names the fight.
func FuzzRuleset(f *testing.F) {
	f.Add("knight mage vs ogre@2+x spider\n" + string(must(os.ReadFile(partyFile))(f)))
	f.Add("hero+seasoned vs cave@2 then full then ogre\nformat: 1" + dungeon)
	f.Add("hero vs troll\nformat: 1" + tactics)
	f.Add("warrior@3+plate vs mob@3+snake:ac=0\nformat: 1\nextends: diku\nparams: {damage_cap: 5}\ncreatures: {thief: null}")
	for seed := range 3 {
		f.Add("a b vs c then a\nformat: 1\n" + rulegen.New(seed).Plain())
		f.Add("a vs b\nformat: 1\n" + rulegen.New(seed).Race())
		f.Add("crew vs host\nformat: 1\n" + rulegen.New(seed).Mechanics())
	}
	var stories []string
	for _, name := range must(filepath.Glob("../combat/testdata/*.txt"))(f) {
		stories = append(stories, strings.Split(string(must(os.ReadFile(name))(f)), "\n=== ")...)
	}
	for _, story := range stories {
		parts := strings.Split(story, "\n> ")
		_, text, _ := strings.Cut(strings.Replace(parts[0], "\nactions:", "\nactions:\n  hit: {damage: 1}", 1), "\n")
		fight, _, _ := strings.Cut(parts[1], "\n")
		f.Add(fight + "\nformat: 1\nkinds: {e: [fire, ice]}\n" + strings.Replace(text, "creatures:", "creatures:\n  dummy: {stats: {hp: 10}}", 1))
	}
	f.Fuzz(func(t *testing.T, input string) {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if err := loadAndFight(ctx, input); err != nil && strings.Contains(err.Error(), "%!") && !strings.Contains(input, "%!") {
			t.Errorf("a garbled message: %v", err)
		}
	})
}

func loadAndFight(ctx context.Context, input string) error {
	line, text, _ := strings.Cut(input, "\n")
	r, err := rules.Load("main.yaml", rules.Options{Read: func(name string) ([]byte, error) {
		if name != "main.yaml" {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}})
	if err != nil {
		return err
	}
	fight, err := rules.ParseFight(diag.NewSource("fight", line))
	if err != nil {
		return err
	}
	encounter, err := r.Encounter(fight, rules.Casting{})
	if err != nil {
		return err
	}
	plan, err := compile.Prepare(r, encounter, compile.Options{})
	if err != nil {
		return err
	}
	small := budget{paths: 2000, flow: 20_000}
	_, raceErr := solveRace(ctx, plan, true, small, false)
	_, statesErr := solveStates(ctx, plan, true, small)
	_, sampleErr := Solve(ctx, plan, Options{Method: Sampled, Fights: 3, Workers: 1})
	_, replayErr := Play(ctx, plan, 1, 1)
	_, rewardErr := plan.Rewards(plan.Matchups[0])
	return errors.Join(raceErr, statesErr, sampleErr, replayErr, rewardErr)
}
