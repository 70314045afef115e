package server

import (
	"testing"

	"github.com/steelyard/steelyard/internal/workspace"
)

func TestReplaysShowWhoComesAndGoes(t *testing.T) {
	s := serveCopy(t, "testdata/stage.yaml")
	p := openTab(t, s.url+"/#fight=hero vs witch&step=99")
	p.shows(labelled("Odds"), "win 100.0%, with 100.0% as the right side flees")
	p.shows(labelled("Who does what"), "Flees", "Brings in")
	p.shows(".scene", "hero 10", "witch fled 4", "imp fallen brought by raise 0")

	s.edit(mainFile, "order: turns", "order: declared")
	p.keys(labelled("Step"), keyHome+keyRight)
	p.shows(".scene", "hero will use cut on witch", "witch will use raise")

	s.edit(mainFile, "order: declared", "order: timeline")
	p.press(labelled("Timeline"), "Tick 200: hero uses cut")
	p.shows(".log [aria-current]", "tick 200", "imp takes 2, imp falls")
}

// The chances are the example's known answers.
const stunlock = "../../examples/rulesets/stunlock.yaml"

func TestTacticsView(t *testing.T) { inEachBrowser(t, testTacticsView) }

func testTacticsView(t *testing.T, b browser) {
	s := serveCopy(t, stunlock)
	p := b.open(t, s.url+"/#view=tactics&fight=rogue vs giant&step=2")
	p.shows(labelled("Skill"), "At random 3.5%", "By the lists 11.7%", "At best 100.0%")
	p.shows(labelled("Findings"), "lock rogue can lock the enemy with sap", "needless rogue has no need of taunt")
	p.shows(".log [aria-current]", "giant loses the turn to dazed")

	p.press(labelled("Suggested lists"), "Apply")
	p.shows(`[data-figure="By the lists"]`, "100.0%", "11.7% saved")
	p.save()
	s.wantWin("POST /api/fight?saved=true", `{"fight": "rogue vs giant"}`, 1)
}

func TestThePlaySwitch(t *testing.T) {
	p := openBuiltIn(t, workspace.Options{Rules: stunlock}, "fight=rogue@1 vs giant@1")
	p.shows(wins, "11.7%")
	p.press(labelled("Play"), "random")
	p.shows(labelled("Odds"), "plays at random", "3.5%")
	p.press("nav", "Levels")
	p.chartHas("Win chance by level", " 0.0353358 ")

	p.press("nav", "Fight")
	p.press(labelled("Play"), "best")
	p.keys(labelled("Value of sap_cost"), "3"+keyEnter)
	p.shows(wins, "47.7%", "100.0% saved")
	p.press(labelled("Replay"), "Next")
	p.shows(labelled("Replay"), "choices", "✓ sap 47.7%")
}
