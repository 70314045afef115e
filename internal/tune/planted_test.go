package tune

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/balance"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
)

// A plot is a generated game: its fights, and numbers in them that have a hidden value and a wrong one.
type plot struct {
	dist.Rand
	body          string
	fights        []string // each goal's keys, but for expect
	hidden, wrong []string // what replaces each <name> in body, in pairs
	vary          []string
}

func (p *plot) pick(options ...string) string { return options[p.Below(len(options))] }

// ratio returns a number from 1/most to most, evenly on a log scale.
func (p *plot) ratio(most float64) float64 { return math.Pow(most, 2*p.Float64()-1) }

func (p *plot) plant(name, hidden, wrong string) {
	p.hidden, p.wrong = append(p.hidden, "<"+name+">", hidden), append(p.wrong, "<"+name+">", wrong)
}

func (p *plot) plantParam(name string, varied bool) {
	limits := p.pick("", ", min: 0", ", min: 0.05, max: 20", ", min: 0.1, max: 20, step: 0.1")
	hidden := math.Round(10*p.ratio(1.7)) / 10
	wrong := hidden
	if varied {
		wrong, p.vary = max(0.1, math.Round(10*hidden*p.ratio(8))/10), append(p.vary, name)
	}
	p.plant(name, fmt.Sprintf("{value: %v%s}", hidden, limits), fmt.Sprintf("{value: %v%s}", wrong, limits))
}

func newPlot(seed uint64) *plot {
	p := &plot{Rand: dist.Stream(seed, 0)}
	damage := p.pick("self.atk * (2d6 + 3) / 10", "chance(90%) * self.atk * randint(8, 12) / 10", "chance(75%) * self.atk",
		"max(1, self.atk + d10 - 4 * target.def)", "if(d20 >= 4 + 4 * target.def, self.atk + d6, 0)", "5 * floor(self.atk / 5) + d8")
	boss := p.pick("", "", "", "{use: slam, when: self.hp < self.max_hp / 2}, ")
	p.body = `
params: {bulk: <bulk>, power: <power>, guard: <guard>, grit: <grit>}
tables: {chart: {csv: "level,hp\n<chart>"}}
creatures:
  hero: {stats: {hp: 100 * level * grit, atk: 15 * level, def: 1}, actions: [hit]}
  orc: {stats: {hp: "(20 + chart.hp[level]) * bulk", atk: 15 * level * power, def: guard}, actions: [hit]}
  boss: {stats: {hp: "3 * chart.hp[level] * bulk", atk: 18 * level * power, def: guard}, actions: [` + boss + `hit]}
actions:
  hit: {damage: "` + damage + `"}
  slam: {like: hit, target: enemies}
`
	column, params := p.Below(4) == 0, 1+p.Below(4)
	hidden, wrong, factor := "", "", []float64{0, 0.1, 0.4, 5}[p.Below(4)]
	for level := 1.0; level <= 3; level++ {
		hp := math.Round(85 * level * p.ratio(1.15))
		hidden, wrong = hidden+fmt.Sprintf(`%v,%v\n`, level, hp), wrong+fmt.Sprintf(`%v,%v\n`, level, 80*level*factor)
	}
	if p.fights = []string{"levels: 2, fight: hero vs orc"}; column {
		p.fights, p.vary, params = []string{"levels: 1..3, fight: hero vs orc"}, []string{"chart.hp"}, p.Below(2)
	} else if wrong = hidden; p.Below(2) == 0 {
		p.fights = append(p.fights, p.pick("levels: 3, fight: hero vs orc", "levels: 1, fight: hero hero vs boss"))
	}
	p.plant("chart", hidden, wrong)
	for i, name := range []string{"power", "bulk", "guard", "grit"} {
		p.plantParam(name, i < params)
	}
	return p
}

func (p *plot) game(values []string, expects []string) files {
	text := strings.NewReplacer(values...).Replace(p.body) + "goals:\n"
	for i, fight := range p.fights {
		text += fmt.Sprintf("  g%d: {%s, expect: {%s}}\n", i, fight, expects[i])
	}
	return game(text)
}

// planted returns a game that misses its goals, whose bands were drawn round what its hidden numbers give.
func planted(t *testing.T, seed uint64) (f files, names []string, ok bool) {
	p := newPlot(seed)
	r := p.game(p.hidden, slices.Repeat([]string{"win: 0%.., rounds: 0.."}, len(p.fights))).load(t)
	results, err := balance.Check(t.Context(), r, r.Goals.All(), rules.Casting{}, odds.Options{Fights: 20_000, Quick: true})
	if err != nil {
		t.Fatal(err)
	}
	var expects []string
	for _, goal := range results {
		var bands []string
		for i, measure := range []string{"win", "rounds"} {
			low, high := "0", "0"
			for _, c := range goal.Cases {
				value := c.Readings[i].Value
				if i == 0 && (value < 0.08 || value > 0.92) {
					return nil, nil, false
				}
				width, centre := []float64{0.08, 0.1 * value}[i], 0.3+0.4*p.Float64()
				low += fmt.Sprintf(" + (level == %v) * %.4f", c.Level, value-centre*width)
				high += fmt.Sprintf(" + (level == %v) * %.4f", c.Level, value+(1-centre)*width)
			}
			bands = append(bands, measure+": "+low+" .. "+high)
		}
		expects = append(expects, strings.Join(bands, ", "))
	}
	f = p.game(p.wrong, expects)
	return f, p.vary, f.missed(t) != nil
}

func TestFindsPlantedAnswers(t *testing.T) {
	t.Parallel()
	count, met := testenv.Count(2, 100), 0
	for seed, made := uint64(0), 0; made < count; seed++ {
		f, names, ok := planted(t, seed)
		if !ok {
			continue
		}
		made++
		result, after := f.tune(t, vary(names...))
		if after.missed(t) == nil {
			met++
		} else {
			t.Logf("seed %d misses %v after %d trials: %+v\n%s", seed, after.missed(t), result.Trials, result.Obstacles, f[mainFile])
		}
		for _, o := range result.Obstacles {
			if o.Proved || o.Kind == Conflict || o.Kind == Unaffected {
				t.Errorf("seed %d has an answer, and got %+v", seed, o)
			}
		}
	}
	if t.Logf("met %d of %d", met, count); 100*met < 95*count {
		t.Fail()
	}
}
