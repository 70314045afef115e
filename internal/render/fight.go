package render

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// Fight lays out the odds of a fight or a run: the answer, and then the detail if there is any.
func Fight(p *Page, r *app.FightResult) {
	verdict(p, r)
	if len(r.Stages) > 1 {
		runStages(p, r)
	}
	if stage := r.Stages[0]; stage.Left != nil {
		statBlocks(p, r.Stages)
		actionUses(p, r)
		if len(r.Stages) > 1 {
			runLeftovers(p, r)
		} else {
			lengthAndLeftovers(p, r.Names, stage)
			falls(p, stage, r.Method)
		}
	}
	rewards(p, r)
	foundLists(p, r.Lists)
}

// verb returns the form of a verb that suits the names: beats for one creature, and beat for several.
func verb(names []string, singular, plural string) string {
	if len(names) > 1 || strings.Contains(names[0], " × ") {
		return List(names) + " " + plural
	}
	return names[0] + " " + singular
}

// winChance is [Percent] for the chance to win, which is 100% only if nothing else can happen.
func winChance(o app.Odds) string {
	rest := o.Loss + o.Draw
	if o.Unresolved != nil && (o.Play != rules.PlayBest || o.AtLeast || o.Partial) { // exact best play has been followed to every end
		rest += *o.Unresolved
	}
	switch {
	case rest == 0:
		return Percent(1)
	case rest < 1e-9:
		return Percent(1 - 1e-9)
	}
	return Percent(o.Win)
}

func verdict(p *Page, r *app.FightResult) {
	if r.Partial {
		p.Say(Warning, "Partial result: it was stopped early.")
	}
	feat := verb(r.Left, "beats", "beat") + " " + List(r.Right)
	if len(r.Stages) > 1 && len(r.Right) == 1 {
		feat = verb(r.Left, "clears", "clear") + " " + r.Right[0]
	} else if len(r.Stages) > 1 {
		feat = verb(r.Left, "clears", "clear") + fmt.Sprintf(" the run of %d fights", len(r.Stages))
	}
	often := bestChance(r.Odds) + " of the time"
	switch fights := Count(float64(r.Fights), "sample"); {
	case r.Method == odds.Sampled && r.Win == 0:
		often = "in none of " + fights
	case r.Method == odds.Sampled && r.Win == 1:
		often = "in all of " + fights
	}
	if r.OutOfRounds > 0.5 {
		p.Lead("This is a draw %s of the time: nobody has won when max_rounds (%s) runs out.", Percent(r.OutOfRounds), Number(float64(r.MaxRounds)))
		p.Line("%s %s.", feat, often)
	} else {
		p.Lead("%s %s, in %s rounds on average.", feat, often, Fixed(r.Rounds.Mean, 1))
	}
	if r.Rounds.Mean == 0 && !r.Partial {
		p.Line("Nobody takes a turn: one side is out before the first round.")
	}
	played(p, r.Played)
	draws(p, r)
	flight(p, r)
	for i, why := range r.Why {
		p.Line("%s%s", why.Message, either(i == len(r.Why)-1, " "+tied("(From "+Count(float64(why.Fights), "sample")+".)"), ""))
	}
	p.Line("%s", strings.TrimSpace(firstStrike(r)+" "+tied(method(r))))
}

func draws(p *Page, r *app.FightResult) {
	const worthSaying = 1e-12
	var kinds []string
	if bothOut := r.Draw - r.OutOfRounds; bothOut > worthSaying {
		kinds = append(kinds, Percent(bothOut)+" are draws with both sides out")
	}
	if r.OutOfRounds > worthSaying && r.OutOfRounds <= 0.5 {
		kinds = append(kinds, fmt.Sprintf("%s are draws, with no winner at max_rounds (%s)", Percent(r.OutOfRounds), Number(float64(r.MaxRounds))))
	}
	if kinds != nil {
		p.Line("%s are losses, and %s.", Percent(r.Loss), List(kinds))
	}
}

func flight(p *Page, r *app.FightResult) {
	if r.Flight == nil {
		return
	}
	var kinds []string
	for i, share := range []float64{r.Flight.Win, r.Flight.Loss, r.Flight.Draw} {
		if share > 0 {
			kinds = append(kinds, Percent(share)+[...]string{" are wins in which the right side flees", " are losses in which the left side flees", " are draws by flight"}[i])
		}
	}
	p.Line("Of all %s, %s.", either(len(r.Stages) > 1, "runs", "fights"), List(kinds))
}

func firstStrike(r *app.FightResult) string {
	if len(r.Stages) > 1 || r.Rounds.Mean == 0 {
		return ""
	}
	left, right := "The left side", "The right side"
	if len(r.Left) == 1 && len(r.Right) == 1 && r.Left[0] != r.Right[0] && !strings.Contains(r.Left[0]+r.Right[0], " × ") {
		left, right = r.Left[0], r.Right[0]
	}
	switch {
	case r.FirstStrike > 1-1e-9:
		return left + " strikes first."
	case r.FirstStrike < 1e-9:
		return right + " strikes first."
	}
	return fmt.Sprintf("%s strikes first %s of the time.", left, Percent(r.FirstStrike))
}

func method(r *app.FightResult) string {
	switch {
	case r.Method == odds.Sampled:
		noun := either(len(r.Stages) > 1, "run", "fight")
		return fmt.Sprintf("Sampled: ±%s%% at 95%% confidence, from %s of seed %d.", significant(*r.Margin*100, 2), Count(float64(r.Fights), noun), *r.Seed)
	case *r.Unresolved > 1e-9:
		return fmt.Sprintf("Exact, but for %s that is unresolved.", Percent(*r.Unresolved))
	}
	return "The odds are exact."
}

func lengthAndLeftovers(p *Page, names app.Names, stage app.Stage) {
	if stage.Rounds == nil {
		return
	}
	p.Heading("Rounds")
	p.Histogram(stage.Rounds.Outcomes, 9)
	p.Gap()
	sheet := &Sheet{Columns: []string{"", "mean", "5%", "25%", "median", "75%", "95%"}}
	add := func(name string, d *app.Distribution) {
		if d != nil {
			at := d.Percentiles
			sheet.Add(Text(name), Figure(Fixed(d.Mean, 1)), Value(at.P5), Value(at.P25), Value(at.P50), Value(at.P75), Value(at.P95))
		}
	}
	add("rounds", stage.Rounds)
	left, right := "the left side", "the right side"
	if len(stage.Left.Creatures) == 1 {
		left = stage.Left.Creatures[0].Label
	} else if len(names.Left) == 1 && !strings.Contains(names.Left[0], " ") {
		left = names.Left[0]
	}
	if len(stage.Right.Creatures) == 1 {
		right = stage.Right.Creatures[0].Label
	}
	add("hp left when "+left+" wins", stage.Left.HPLeft)
	add("hp left when "+right+" wins", stage.Right.HPLeft)
	if stage.Draw >= notableDraws && stage.Left.HPAfter.Draw.Max+stage.Right.HPAfter.Draw.Max > 0 {
		add("hp of "+left+" after a draw", stage.Left.HPAfter.Draw)
		add("hp of "+right+" after a draw", stage.Right.HPAfter.Draw)
	}
	p.Table(sheet)
}

// snapped drops the roundoff of a sum over all outcomes, which would show a certainty as >99.999%.
func snapped(p float64) float64 {
	if math.Abs(p-1) < 1e-13 {
		return 1
	}
	return p
}

func rewards(p *Page, r *app.FightResult) {
	paying := slices.DeleteFunc(slices.Clone(r.Rewards), func(reward app.Reward) bool { return reward.PerAttempt == 0 })
	if len(paying) == 0 || r.Stages[0].Left == nil {
		return
	}
	sheet := &Sheet{Columns: []string{"", "a victory", "an attempt", "a round", "next level"}}
	for _, reward := range paying {
		if r.Win == 0 { // some fights of a run were won, but never all
			sheet.Add(Text(reward.Name), Cell{}, amount(reward.PerAttempt), amount(reward.PerRound))
			continue
		}
		next := ""
		if reward.NextLevel > 0 {
			next = fmt.Sprintf("%s takes %s victories", Number(reward.NextLevel), Fixed(reward.VictoriesToLevel, 1))
		}
		if reward.AttemptsToLevel > 0 && reward.AttemptsToLevel < 1e6 {
			next += fmt.Sprintf(", or %s attempts", Fixed(reward.AttemptsToLevel, 1))
		}
		sheet.Add(Text(reward.Name), amount(reward.PerVictory), amount(reward.PerAttempt), amount(reward.PerRound), Text(next))
	}
	p.Heading("Rewards")
	p.Table(sheet.WithoutEmptyColumns())
	for _, reward := range paying {
		if reward.Sampled {
			p.Say(Faint, "  %s is sampled, since it has too many outcomes to list.", reward.Name)
		}
	}
}

// amount is a cell for an average, to one decimal place. It is empty for none.
func amount(x float64) Cell {
	switch {
	case x == 0:
		return Cell{}
	case x > 0 && x < 0.05:
		return Value(x).Showing("<0.1")
	}
	return Value(x).Showing(Fixed(x, 1))
}
