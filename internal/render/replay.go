package render

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/combat"
	"github.com/steelyard/steelyard/internal/compile"
)

// Replay lays out one fight as a log: a line for what happens, and under it the rolls that decided it.
func Replay(p *Page, r *app.ReplayResult) {
	p.Lead("%s", replayVerdict(r))
	if r.Rank != "" {
		p.Line("It is the %s of %s. To see it again: --replay %d", r.Rank, Count(float64(r.Among), "sample"), r.Number)
	}
	played(p, r.Played)
	foundLists(p, r.Lists)
	stage, round, tick, decisions := 0, 0, 0, r.Decisions
	for events := r.Events; len(events) > 0; {
		e := events[0]
		if e.Stage != stage {
			if p.Gap(); len(r.Stages) > 1 {
				p.Heading("Fight %d of %d: %s", e.Stage, len(r.Stages), r.Stages[e.Stage-1])
			}
		}
		if e.Round != round && e.Round > 0 {
			p.Heading("Round %d", e.Round)
		}
		stage, round = e.Stage, e.Round
		text, taken := sentence(events)
		if taken < len(events) && events[taken].Kind == combat.Rolled.String() && events[taken].Actor == e.Actor && events[taken].Cause == e.Cause {
			taken++ // the last of its rolls, which came to nothing
		}
		var rolls []app.Roll
		for _, e := range events[:taken] {
			rolls = append(rolls, e.Rolls...)
		}
		if e.Tick > 0 && e.Tick != tick {
			p.Say(Faint, "  Tick %d", e.Tick)
		}
		tick = e.Tick
		for ; len(decisions) > 0 && decisions[0].Event <= len(r.Events)-len(events); decisions = decisions[1:] {
			p.Say(Accent, "  %s", decisionText(decisions[0]))
		}
		shown := rollsText(rolls)
		if shown != "" || e.Kind != combat.Rolled.String() {
			p.Say(either(e.Kind == combat.Fell.String(), Bad, Plain), "  %s", text)
		}
		if shown != "" {
			p.Say(Faint, "      %s", shown)
		}
		events = events[taken:]
	}
}

func replayVerdict(r *app.ReplayResult) string {
	start, rounds := fmt.Sprintf("Fight %d of seed %d: ", r.Number, r.Seed), Count(float64(r.Rounds), "round")
	foe := List(r.Right)
	if len(r.Stages) > 1 && len(r.Events) > 0 {
		last := r.Events[len(r.Events)-1].Stage
		start, foe = "Run"+strings.TrimPrefix(start, "Fight"), fmt.Sprintf("%s (fight %d of %d)", r.Stages[last-1], last, len(r.Stages))
	}
	switch {
	case r.Outcome == app.OutcomeWin && len(r.Stages) > 1:
		return start + verb(r.Left, "clears", "clear") + " it in " + rounds + "."
	case r.Outcome == app.OutcomeWin:
		return start + verb(r.Left, "beats", "beat") + " " + foe + " in " + rounds + "."
	case r.Outcome == app.OutcomeLoss:
		return start + verb(r.Left, "loses", "lose") + " to " + foe + " in " + rounds + "."
	case r.Outcome == app.OutcomeBothOut:
		return start + "a draw, with both sides out after " + rounds + "."
	case r.Outcome == app.OutcomeOutOfRounds:
		return start + "a draw, with no winner at max_rounds after " + rounds + "."
	}
	return start + "an error stops it after " + rounds + "."
}

// sentence tells the first of events, and says how many it took in: an action on one target takes in what it paid and did.
func sentence(events []app.Event) (text string, taken int) {
	e := events[0]
	if e.Kind != combat.Used.String() {
		return eventText(e) + ".", 1
	}
	text = e.Actor + either(e.CauseKind == compile.CauseReaction, " reacts with ", " uses ") + actionName(e)
	if e.Target != "" && e.Target != e.Actor {
		text += " on " + e.Target
	}
	var costs []string
	for taken = 1; taken < len(events) && events[taken].Kind == combat.Paid.String() && events[taken].Actor == e.Actor && events[taken].Cause == e.Cause; taken++ {
		costs = append(costs, costText(events[taken]))
	}
	if costs != nil {
		text += " for " + List(costs)
	}
	if taken < len(events) {
		next := events[taken]
		if effect := effectText(next); effect != "" && next.Target == e.Target && next.Cause == e.Cause && next.Actor == e.Actor {
			return text + ": " + effect + ".", taken + 1
		}
	}
	return text + ".", taken
}

func costText(paid app.Event) string {
	return fmt.Sprintf("%s %s (%s left)", Number(paid.Amount), paid.Name, Number(paid.Left))
}

func actionName(e app.Event) string {
	if e.Named != "" && e.Named != e.Cause {
		return e.Cause + " (from " + e.Named + ")"
	}
	return e.Cause
}

// effectText tells what an event does to its target's hit points, or is "" for other events.
func effectText(e app.Event) string {
	switch {
	case e.Kind == combat.Healed.String():
		return fmt.Sprintf("%s healed, to %s hp", Number(e.Amount), Number(e.Left))
	case e.Kind != combat.Hit.String():
		return ""
	case e.Amount == 0:
		return "no damage"
	case e.Absorbed > 0:
		return fmt.Sprintf("%s damage (%s absorbed), %s hp left", Number(e.Amount), Number(e.Absorbed), Number(e.Left))
	}
	return fmt.Sprintf("%s damage, %s hp left", Number(e.Amount), Number(e.Left))
}

func eventText(e app.Event) string {
	switch e.Kind {
	case combat.Declared.String():
		return e.Actor + " chooses " + e.Cause + either(e.Target != "" && e.Target != e.Actor, " on "+e.Target, "")
	case combat.Paid.String():
		return fmt.Sprintf("%s pays %s for %s", e.Actor, costText(e), e.Cause)
	case combat.Revived.String():
		return fmt.Sprintf("%s gets up with %s hp", e.Target, Number(e.Left))
	case combat.Departed.String():
		return e.Actor + either(e.Left > 0, " leaves the fight", " is gone")
	case combat.Became.String():
		return e.Actor + " becomes " + e.Name
	case combat.Pushed.String():
		return fmt.Sprintf("%s's next turn comes %s %s", e.Target, Count(max(e.Amount, -e.Amount), "tick"), either(e.Amount > 0, "later", "sooner"))
	case combat.Cancelled.String():
		return fmt.Sprintf("%s does not land on %s", e.Cause, e.Target)
	case combat.Lessened.String():
		return fmt.Sprintf("%s does %s less to %s", e.Cause, Number(e.Amount), e.Target)
	case combat.Redirected.String():
		return fmt.Sprintf("%s is turned onto %s", e.Cause, e.Target)
	case combat.Rolled.String():
		return e.Actor + " rolls" + either(e.Cause != "", " for "+e.Cause, "")
	case combat.Entered.String():
		if e.Cause != "" {
			return fmt.Sprintf("%s joins the fight with %s hp", e.Actor, Number(e.Left))
		}
		return fmt.Sprintf("%s has %s hp", e.Actor, Number(e.Left))
	case combat.Rested.String():
		return fmt.Sprintf("%s rests (%s)", e.Actor, e.Cause)
	case combat.RolledInitiative.String():
		return fmt.Sprintf("%s has initiative %s", e.Actor, Number(e.Amount))
	case combat.Changed.String():
		how := either(e.Amount > 0, "gains", "loses")
		return fmt.Sprintf("%s %s %s %s, and has %s", e.Actor, how, Number(max(e.Amount, -e.Amount)), e.Name, Number(e.Left))
	case combat.Skipped.String():
		return fmt.Sprintf("%s loses the turn: %s", e.Actor, e.Name)
	case combat.Passed.String():
		return fmt.Sprintf("%s passes over %s: %s", e.Actor, e.Cause, whyUnused[e.Reason])
	case combat.Waited.String():
		return e.Actor + " waits"
	case combat.Wasted.String():
		return fmt.Sprintf("%s wastes %s: %s", e.Actor, actionName(e), whyUnused[e.Reason])
	case combat.Applied.String():
		return appliedText(e)
	case combat.Reduced.String():
		return fmt.Sprintf("%s drops to %s on %s", e.Name, Count(e.Amount, "stack"), e.Target)
	case combat.Ended.String():
		return fmt.Sprintf("%s ends on %s", e.Name, e.Actor)
	case combat.Fell.String():
		return e.Actor + " falls"
	}
	return fmt.Sprintf("%s on %s: %s", e.Cause, e.Target, effectText(e))
}

func appliedText(e app.Event) string {
	text := e.Target + " gets " + e.Name
	if e.Amount != 1 {
		text += " (" + Count(e.Amount, "stack") + ")"
	}
	if e.Left > 0 {
		text += " for " + Count(e.Left, "turn")
	}
	return text
}

// rollsText shows each let or effect that took a roll, by its name: hit yes (90%) · damage 2d6 = 7 [3 4].
func rollsText(rolls []app.Roll) string {
	var parts []string
	for len(rolls) > 0 {
		name, made := rolls[0].Name, 0
		for made < len(rolls) && rolls[made].Name == name && rolls[made].Formula != "" {
			made++
		}
		var result *app.Roll
		taken := made
		if made < len(rolls) && rolls[made].Name == name {
			result, taken = &rolls[made], made+1
		}
		if made > 0 {
			parts = append(parts, tied(strings.TrimSpace(name+" "+letText(rolls[:made], result))))
		}
		rolls = rolls[taken:]
	}
	return strings.Join(parts, " · ")
}

// letText shows the rolls of one let, and what it came to, if that is known and is not just its roll.
func letText(made []app.Roll, result *app.Roll) string {
	texts := make([]string, len(made))
	for i, roll := range made {
		texts[i] = rollText(roll)
	}
	text := strings.Join(texts, ", ")
	switch {
	case result == nil:
		return text
	case result.Truth && len(made) == 1 && made[0].Formula == "chance": // as in: not chance(accuracy)
		return fmt.Sprintf("%s (%s roll %s)", yesOrNo(result.Value), rollChance(made[0]), either(made[0].Value != 0, "made", "missed"))
	case result.Truth:
		return fmt.Sprintf("%s (%s)", yesOrNo(result.Value), text)
	}
	return fmt.Sprintf("%s (%s)", cmp.Or(result.Symbol, Number(result.Value)), text)
}

func yesOrNo(value float64) string { return either(value != 0, "yes", "no") }

func rollChance(roll app.Roll) string { return strings.Replace(Percent(roll.Chance), ".0%", "%", 1) }

func rollText(roll app.Roll) string {
	const mostDice = 8
	if roll.Formula == "chance" {
		return fmt.Sprintf("%s (%s)", yesOrNo(roll.Value), rollChance(roll))
	}
	text := roll.Formula + " = " + cmp.Or(roll.Symbol, Number(roll.Value))
	if len(roll.Dice) < 2 || len(roll.Dice) > mostDice {
		return text
	}
	faces := make([]string, len(roll.Dice))
	for i, face := range roll.Dice {
		faces[i] = strconv.Itoa(face)
	}
	return text + " [" + strings.Join(faces, " ") + "]"
}
