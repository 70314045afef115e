package reach

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/rules"
)

const game = `format: 1
params: {bonus: 1}
tables:
  chart:
    key: level
    csv: |
      level,hp,aim
      1,10,5
creatures:
  base: {abstract: true, stats: {luck: 1}}
  hero:
    like: base
    stats:
      hp: chart.hp[level]
    actions: [hit]
  rat: {stats: {hp: 3, smell: 1}, actions: [bite]}
actions:
  hit: {damage: self.luck}
  bite: {damage: 1, apply: sick}
statuses:
  sick: {damage: bonus}
groups:
  nest: [rat]
runs:
  cellar: [nest]
goals:
  easy: {fight: hero vs cellar, expect: {win: 50%..}}
`

func load(t *testing.T, text string) *rules.Ruleset {
	t.Helper()
	r, err := rules.Load("game.yaml", rules.Options{Read: func(string) ([]byte, error) { return []byte(text), nil }})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestChanged(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"damage: self.luck", "doc: Words.,   damage:   self.luck", ""},
		{"bonus: 1", "bonus: 2", "action bite, creature rat, goal easy, group nest, param bonus, run cellar, status sick"},
		{"1,10,5", "1,10,6", "column chart.aim, table chart"},
		{"1,10,5", "1,11,5", "column chart.hp, creature hero, goal easy, table chart"},
		{"luck: 1", "luck: 2", "creature hero, goal easy"},
		{"50%..", "60%..", "goal easy"},
		{"format: 1", "format: 1\nmax_rounds: 5", "bestiary , creature hero, creature rat, goal easy, group nest, run cellar, settings "},
	} {
		var got []string
		for p := range Changed(load(t, game), load(t, strings.Replace(game, c.from, c.to, 1))) {
			got = append(got, fmt.Sprint(p.Kind, " ", p.Name))
		}
		if slices.Sort(got); strings.Join(got, ", ") != c.want {
			t.Errorf("%q: got %q, want %q", c.to, strings.Join(got, ", "), c.want)
		}
	}
}

func TestReads(t *testing.T) {
	r := load(t, game)
	easy, _ := r.Goals.Get("easy")
	if g := Of(r); !g.Reads(easy.Fight, "luck") || g.Reads(easy.Fight, "smell") || !g.DrawnOn(easy)[Part{Param, "bonus"}] {
		t.Errorf("the fight draws on %v", g.DrawnOn(easy.Fight))
	}
}
