package balance

import (
	"math"
	"testing"

	"github.com/steelyard/steelyard/internal/odds"
)

// The hero strikes first and needs three rounds. An imp, or the witch as a hag, gets one try at it, in round 2.
// Each arrow of the band's quiver is an even chance to win.
const coven = `format: 1
tables:
  ranks:
    key: rank
    between: linear
    csv: |
      rank,power
      1,0
      13,1
creatures:
  hero: {stats: {hp: 1, initiative: 1, rank: 2}, actions: [cut]}
  witch: {stats: {hp: 3, essential: true}, actions: [call]}
  crone: {stats: {hp: 3}, actions: [turn]}
  imp: {stats: {hp: 9, aim: 30%}, actions: [bite]}
  hag: {stats: {hp: 3, aim: 30%}, actions: [bite]}
  archer: {stats: {hp: 1, rank: 2}, actions: [shoot]}
  wall: {stats: {hp: 1}}
actions:
  cut: {damage: 1}
  call: {target: self, summon: {creature: imp, limit: 1}}
  turn: {target: self, become: hag}
  bite: {damage: chance(self.aim)}
  shoot: {cost: {arrows: 1}, damage: "chance(50% + ranks.power[self.rank] / 4 - 1 / 48)"}
groups:
  band: {members: [archer, archer], resources: {arrows: 2}}
`

func TestWeightsOfThoseWhoArrive(t *testing.T) {
	for who, fight := range map[string]string{"imp": "hero vs witch", "hag": "hero vs crone"} {
		aim := weigh(t, rulesFrom(t, coven), fight, WeightsOptions{Of: who, Stats: []string{"aim"}}, odds.Options{})["aim"]
		for _, p := range aim.Curve {
			if math.Abs(p.Win-(1-min(1, p.Value))) > 1e-11 {
				t.Errorf("%s: with aim %v the hero wins %v", who, p.Value, p.Win)
			}
		}
		if aim.CappedAt == nil || *aim.CappedAt != 1 {
			t.Errorf("%s: got %+v", who, aim)
		}
	}
}

func TestWeightsOfASharedPool(t *testing.T) {
	arrows := weigh(t, rulesFrom(t, coven), "band vs wall", WeightsOptions{Stats: []string{"arrows=0..5"}}, odds.Options{})["max_arrows"]
	for _, p := range arrows.Curve {
		if want := 1 - math.Pow(0.5, p.Value); math.Abs(p.Win-want) > 1e-11 {
			t.Errorf("with %v arrows: got %v, want %v", p.Value, p.Win, want)
		}
	}
}

func TestWeightsEndWhereTheRulesDo(t *testing.T) {
	rank := weigh(t, rulesFrom(t, coven), "band vs wall", WeightsOptions{Stats: []string{"rank"}}, odds.Options{})["rank"]
	if rank.CappedAt == nil || *rank.CappedAt != 13 || rank.TriedTo != 13 {
		t.Errorf("got %+v", rank)
	}
}
