package app

import (
	"errors"
	"fmt"
	"math"

	"github.com/steelyard/steelyard/internal/compile"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/dist"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/rules"
)

// A StatBlock is a creature as it spawns.
type StatBlock struct {
	Name      string          `json:"name"`
	ID        string          `json:"id,omitempty" doc:"Of a bestiary's record."`
	Label     string          `json:"label" doc:"The creature as it is typed: mob@12+elite."`
	Doc       string          `json:"doc,omitempty"`
	Level     float64         `json:"level" doc:"If the level is rolled, this is its mean, and it is among the stats too."`
	Traits    []string        `json:"traits"`
	Stats     map[string]Stat `json:"stats" doc:"Stats, rolls and resources, without those that the ruleset leaves at their defaults."`
	StatOrder []string        `json:"stat_order" doc:"The keys of stats, in the ruleset's order."`
	Unlisted  []string        `json:"unlisted,omitempty" doc:"Rolls that have no value until the fight is under way, and stats that take the mean of too many outcomes."`
	Actions   []ListedAction  `json:"actions" doc:"Each action as the creature's lists name it."`
	Abilities []LineShare     `json:"abilities" doc:"What each line of those lists comes to, once weights and ladders have had their say."`
	Classes   []LineShare     `json:"classes" doc:"The same by ladder class."`
}

// The kinds of [Stat].
const (
	KindStat     = "stat"
	KindRoll     = "roll"
	KindResource = "resource"
)

// A Stat is the values that one of a creature's numbers can have.
type Stat struct {
	Range
	Kind    string  `json:"kind,omitempty" enum:"stat,roll,resource" doc:"A stat is rolled at spawn and a roll at each use. A resource's values are those it starts with."`
	Dice    string  `json:"dice,omitempty" doc:"For a roll, plain dice with the same chances, if there are any: 2d6+3."`
	Symbols []Share `json:"symbols,omitempty" doc:"For a value of a kind, such as fire, its names. Then mean, min and max are 0."`
	Samples int     `json:"samples,omitempty" doc:"If it has too many outcomes to list: how many rolls mean, min and max are taken from."`
}

// A Share is a name and its chance.
type Share struct {
	Name string  `json:"name"`
	P    float64 `json:"p"`
}

// NewStatBlock describes the creature of a sheet, which was made under r.
func NewStatBlock(r *rules.Ruleset, sheet *compile.Sheet) (*StatBlock, error) {
	block, err := statsOnly(r, sheet)
	if err != nil {
		return nil, err
	}
	return block, diag.Note(block.listActions(r, sheet), "while listing the actions of %s as it spawns", block.Label)
}

// statsOnly returns a stat block whose lists of actions are empty.
func statsOnly(r *rules.Ruleset, sheet *compile.Sheet) (*StatBlock, error) {
	c := sheet.Creature
	block := &StatBlock{
		Name: c.Name, Label: sheet.Label(), Doc: c.Template.Doc,
		Traits: []string{}, Stats: map[string]Stat{}, StatOrder: []string{},
		Actions: []ListedAction{}, Abilities: []LineShare{}, Classes: []LineShare{},
	}
	if c.Record != nil {
		block.ID, block.Doc = c.Record.ID, ""
	}
	for _, trait := range c.Traits {
		block.Traits = append(block.Traits, trait.Name)
	}
	for i := range c.Stats {
		stat := &c.Stats[i]
		if stat.Implicit && stat.Name != rules.Level || !c.Shows(stat.Name) {
			continue
		}
		d, err := formula.OrSampled(sheet.Dist(stat))
		switch {
		case errors.Is(err, formula.ErrTooManyOutcomes), err != nil && sheet.FollowsTheFight(stat):
			block.Unlisted = append(block.Unlisted, stat.Name)
			continue
		case err != nil:
			return nil, err
		case stat.Name == rules.Level:
			if block.Level = d.Mean(); len(d.Dist) == 1 {
				continue
			}
		}
		block.Stats[stat.Name], block.StatOrder = estimatedStat(r, d, kindOf(c, stat)), append(block.StatOrder, stat.Name)
	}
	return block, nil
}

func kindOf(c *rules.Creature, stat *rules.Stat) string {
	switch {
	case stat.Roll:
		return KindRoll
	case c.Resource(stat.Name) != nil:
		return KindResource
	}
	return KindStat
}

func estimatedStat(r *rules.Ruleset, e formula.Estimate, kind string) Stat {
	stat := statOf(r, e.Dist, kind)
	stat.Samples = e.Samples
	return stat
}

func statOf(r *rules.Ruleset, d dist.Dist, kind string) Stat {
	stat := Stat{Kind: kind, Symbols: symbolsOf(r, d)}
	if stat.Symbols == nil {
		stat.Range = rangeOf(d)
	}
	if stat.Symbols == nil && kind == KindRoll {
		stat.Dice = diceLike(d)
	}
	return stat
}

// symbolsOf names the outcomes of d, or returns nil if they are numbers.
func symbolsOf(r *rules.Ruleset, d dist.Dist) []Share {
	if _, ok := r.Globals.Symbols.Name(d.Max()); !ok {
		return nil
	}
	shares := make([]Share, len(d))
	for i, o := range d {
		shares[i] = Share{r.Globals.Symbols.Format(o.Value), o.P}
	}
	return shares
}

// diceLike returns the NdS+B that has the distribution d, or "". The spread of such dice is
// N(S-1) and their variance N(S²-1)/12, which leaves one candidate to compare with.
func diceLike(d dist.Dist) string {
	const mostOutcomes = 5000
	spread := d.Max() - d.Min()
	if len(d) < 2 || len(d) > mostOutcomes || float64(len(d)-1) != spread || d.Min() != math.Trunc(d.Min()) {
		return ""
	}
	deviation := distributionOf(d).Deviation
	sides := int(math.Round(12*deviation*deviation/spread)) - 1
	if sides < 2 || int(spread)%(sides-1) != 0 {
		return ""
	}
	count := int(spread) / (sides - 1)
	candidate := dist.Dice(count, sides)
	if len(candidate) != len(d) {
		return ""
	}
	for i, o := range candidate {
		if math.Abs(o.P-d[i].P) > 1e-9*o.P {
			return ""
		}
	}
	if bonus := d.Min() - float64(count); bonus != 0 {
		return fmt.Sprintf("%dd%d%+.0f", count, sides, bonus)
	}
	return fmt.Sprintf("%dd%d", count, sides)
}
