package server

import "testing"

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

func TestTacticsView(t *testing.T) { inEachBrowser(t, testTacticsView) }

func testTacticsView(t *testing.T, b browser) {
	s := serveCopy(t, "testdata/lock.yaml")
	p := b.open(t, s.url+"/#view=tactics&step=2")
	p.shows(labelled("Skill"), "Skill is worth 20.0 points", "At random 80.0%", "By the lists 66.7%", "At best 100.0%")
	p.shows(labelled("Findings"), "lock rogue can lock the enemy with sap")
	p.shows(".log [aria-current]", "giant loses the turn to dazed")

	p.press(labelled("Suggested lists"), "Apply")
	p.shows(`[data-figure="By the lists"]`, "100.0%", "66.7% saved")
	p.save()
	s.wantWin("POST /api/fight?saved=true", `{"fight": "rogue vs giant"}`, 1)
}

func TestThePlaySwitch(t *testing.T) {
	p := openTab(t, serveCopy(t, "testdata/lock.yaml").url)
	p.shows(wins, "66.7%")
	p.press(labelled("Play"), "random")
	p.shows(labelled("Odds"), "plays at random", "80.0%")
	p.press("nav", "Levels")
	p.chartHas("Win chance by level", "1 0.8 2 0.8")

	p.press("nav", "Fight")
	p.press(labelled("Play"), "best")
	p.press(labelled("Replay"), "Next")
	p.shows(labelled("Replay"), "rogue's choices", "✓ sap 100.0%", "jab 75.0%")
	p.keys(labelled("Value of daze"), "1"+keyEnter)
	p.shows(wins, "66.7%", "100.0% saved")
}
