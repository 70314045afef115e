package scaffold

import (
	"fmt"
	"math"
	"slices"

	"github.com/steelyard/steelyard/internal/audit"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
)

// The combat models.
const (
	d20        = "d20"
	descending = "thac0"
	percent    = "d100"
	subtract   = "subtract"
	ratio      = "ratio"
	plain      = "plain"
)

// Models lists them.
var Models = []string{d20, descending, percent, subtract, ratio, plain}

// pickModel chooses how a blow is settled, unless the user has.
func (s *sheet) pickModel(given string) error {
	ac, defence := s.roles["ac"], s.roles["defence"]
	s.model = given
	switch {
	case given == "":
	case !slices.Contains(Models, given):
		return fmt.Errorf("no model %q%s", given, diag.Choices(given, Models))
	case (given == d20 || given == descending || given == percent) && ac == nil:
		return fmt.Errorf("the model %s needs an armour class: name its column with --column ac=COLUMN", given)
	case (given == subtract || given == ratio) && defence == nil:
		return fmt.Errorf("the model %s needs a defence: name its column with --column defence=COLUMN", given)
	default:
		return nil
	}
	pick := func(model, why string) {
		s.model = model
		s.guess("model", model, "%s", why)
	}
	switch {
	case ac != nil && (s.growth(ac) < 0 && ac.median() < 13 || ac.median() < 10):
		pick(descending, "low armour classes are better here, so a d20 must reach THAC0 less the target's")
	case ac != nil && slices.Max(ac.means) > mostOnD20 && s.roles["to_hit"] != nil && s.roles["to_hit"].median() >= 40:
		pick(percent, "armour class and to-hit are too large for a d20, so each point between them is one in a hundred")
	case ac != nil:
		pick(d20, "a d20 plus the bonus to hit must reach the target's armour class")
	case defence != nil && s.defenceWeight() > 0:
		pick(subtract, "blows are well above defence, so defence is taken off each")
	case defence != nil && s.roles["damage"] != nil:
		pick(ratio, "defence is as large as a blow, so it takes a share rather than an amount")
	default:
		pick(plain, "there is no armour class, nor a defence to set against damage, so each blow lands in full")
	}
	return nil
}

// defenceWeight returns how much of defence can be taken off a blow and leave most blows worth striking: all, half, or 0.
func (s *sheet) defenceWeight() float64 {
	var shares []float64
	for _, record := range s.Records {
		defence, has := meanOf(record, s.roles["defence"])
		if !has || s.roles["damage"] == nil {
			continue
		}
		if times, damage, ok := s.round(record); ok && damage > 0 {
			shares = append(shares, defence*times/damage)
		}
	}
	for _, weight := range []float64{1, 0.5} {
		if shares != nil && weight*audit.Median(shares) <= 0.55 {
			return weight
		}
	}
	return 0
}

// evenChance returns the percentage of hits when to-hit equals armour class, such that a creature typically hits its like 60 times in 100.
func (s *sheet) evenChance() float64 {
	var leads []float64
	for _, record := range s.Records {
		toHit, aims := meanOf(record, s.roles["to_hit"])
		if ac, has := meanOf(record, s.roles["ac"]); has && aims {
			leads = append(leads, toHit-ac)
		}
	}
	if leads == nil {
		return 60
	}
	return math.Round(60 - audit.Median(leads))
}

// varies reports whether blows are given a little chance, because the sheet's have none.
func (s *sheet) varies() bool {
	damage := s.roles["damage"]
	return s.stat("ac") == nil && (damage == nil || !damage.isRolled() && damage.high == nil)
}

// writeModel writes the functions that settle a blow.
func (s *sheet) writeModel(t *text) {
	blow := "blow"
	switch s.model {
	case d20:
		t.line("  hits(roll, to_hit, ac): roll == 20 or roll > 1 and roll + to_hit >= ac%s", s.mark("model"))
		return
	case descending:
		t.line("  hits(roll, to_hit, ac): roll == 20 or roll > 1 and roll + to_hit >= 20 - ac%s", s.mark("model"))
		return
	case percent:
		t.line("  hits(roll, to_hit, ac): roll <= clamp(%s + to_hit - ac, 5, 95)%s", formula.Format(s.evenChance()), s.mark("model"))
		return
	case subtract:
		if blow = "(blow - defence)"; s.defenceWeight() < 1 {
			blow = "(blow - defence / 2)"
		}
	case ratio:
		blow = "blow * blow / max(1, blow + defence)"
	}
	if s.varies() {
		s.guess("variance", "10%", "the sheet rolls nothing, so each blow varies by a tenth either way")
		t.line(" %s", s.mark("variance"))
		blow += " * randint(18, 22) / 20"
	}
	arguments := "blow, defence"
	if s.model == plain {
		arguments = "blow"
	}
	t.line("  harm(%s): max(1, round(%s))%s", arguments, blow, s.mark("model"))
}

// blow returns the formula for the damage of one run of attacks, whose stats end in a suffix.
func (s *sheet) blow(suffix string) string {
	toHit := "self.to_hit"
	if s.aimsInCells() {
		toHit += suffix
	}
	blow := "harm(self.damage" + suffix + ", target.defence)"
	switch s.model {
	case d20, descending:
		blow = "if(hits(d20, " + toHit + ", target.ac), max(1, self.damage" + suffix + "), 0)"
	case percent:
		blow = "if(hits(d100, " + toHit + ", target.ac), max(1, self.damage" + suffix + "), 0)"
	case plain:
		blow = "harm(self.damage" + suffix + ")"
	}
	if s.stat("evasion") != nil {
		blow = "if(chance(target.evasion), 0, " + blow + ")"
	}
	if s.stat("accuracy") != nil {
		blow = "if(chance(self.accuracy), " + blow + ", 0)"
	}
	return blow
}
