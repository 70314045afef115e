package app

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

// resolveJSON makes a request as a game would, in JSON.
func resolveJSON(s *Session, text string) (*ResolveResult, error) {
	var request ResolveRequest
	if err := json.Unmarshal([]byte(text), &request); err != nil {
		return nil, err
	}
	return s.Resolve(request)
}

func TestResolvePlaysAFightAcrossRequests(t *testing.T) {
	s, err := Open(Options{Rules: "../../testdata/keep.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	var r *ResolveResult
	for _, step := range []struct {
		request, outcome string
		current          int
		hp               [2]float64
	}{
		{`"left": [{"spawn": "hero"}], "right": [{"record": {"name": "rat", "fields": {"hp": "32"}}}]`, "ongoing", 0, [2]float64{100, 32}},
		{`"save": FIGHT, "action": "smite", "target": 1`, "ongoing", 1, [2]float64{100, 12}},
		{`"save": FIGHT`, "ongoing", 0, [2]float64{97, 12}},
		{`"save": FIGHT, "wait": true`, "ongoing", 1, [2]float64{97, 12}},
		{`"save": FIGHT, "actor": 0, "action": "slash", "modes": ["sharp"]`, "win", -1, [2]float64{97, 0}},
		{`"left": [{"save": HERO}], "right": [{"spawn": "slime", "learn": ["smite"]}], "actor": 1, "action": "smite"`, "ongoing", -1, [2]float64{77, 50}},
	} {
		if r != nil {
			fight, _ := json.Marshal(r.Save)
			hero, _ := json.Marshal(r.Creatures[0].Save)
			step.request = strings.NewReplacer("FIGHT", string(fight), "HERO", string(hero)).Replace(step.request)
		}
		if r, err = resolveJSON(s, "{"+step.request+"}"); err != nil {
			t.Fatalf("%s: %v", step.request, err)
		}
		if r.Outcome != step.outcome || r.Current != step.current || [2]float64{r.Creatures[0].HP, r.Creatures[1].HP} != step.hp || (r.Rewards["gold"] > 10) != (r.Outcome == "win") {
			t.Fatalf("%s: got %+v", step.request, r)
		}
	}

	const sides = `"left": [{"spawn": "hero"}], "right": [{"spawn": "puddle"}]`
	for request, want := range map[string]string{
		``: "either left and right",
		`"left": [{}], "right": [{"spawn": "slime"}]`: "exactly one of",
		sides + `, "actor": 0`:                        "needs an action",
		sides + `, "action": "slash"`:                 "nobody's turn",
		sides + `, "actor": 0, "action": "blast"`:     "the cost of blast",
	} {
		if _, err := resolveJSON(s, "{"+request+"}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", request, err)
		}
	}
}

func TestResolveSpawnsFromTheBestiaryAndRepeatsItsSeed(t *testing.T) {
	s, err := Open(Options{Rules: "diku", Bestiary: "../bestiary/testdata/marsh"})
	if err != nil {
		t.Fatal(err)
	}
	record := s.Bestiary.Records[0]
	request := ResolveRequest{
		Left: []Entrant{{Spawn: record.ID + "@7:hp=77"}}, Right: []Entrant{{Spawn: "warrior@10"}}, Rolls: true,
	}
	first, err := s.Resolve(request)
	if err != nil {
		t.Fatal(err)
	}
	if c := first.Creatures[0]; c.Name != record.Name || c.Level != 7 || c.MaxHP != 77 {
		t.Errorf("got %+v", c)
	}
	request.Seed = &first.Seed
	if again, err := s.Resolve(request); err != nil || !reflect.DeepEqual(again, first) {
		t.Errorf("with the same seed: got %+v, %v", again, err)
	}
	s.Bestiary = nil
	if _, err := s.Resolve(ResolveRequest{Save: first.Save}); err != nil {
		t.Errorf("without the bestiary: %v", err)
	}
}

func TestResolveShowsTheSummoned(t *testing.T) {
	s, err := Open(Options{Rules: "../../examples/rulesets/summon.yaml"})
	if err != nil {
		t.Fatal(err)
	}
	r, err := resolveJSON(s, `{"left": [{"spawn": "knight"}], "right": [{"spawn": "necromancer"}], "actor": 1, "action": "raise"}`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, c := range r.Creatures {
		got = append(got, c.Side+" "+c.Name+" "+c.Presence)
	}
	want := []string{"left knight standing", "right necromancer standing", "right skeleton standing", "right skeleton absent", "right skeleton absent"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
