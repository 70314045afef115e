package server

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/page"
)

// The figures here follow from the formula at the top of testdata/arena/steelyard.yaml.

const (
	wins       = `[data-figure="Wins"]`
	scriptName = `<script>document.title="ran"</script>`
)

func (b browser) openArena(t *testing.T, address string) (*site, *tab) {
	s := serveArena(t, Options{})
	return s, b.open(t, s.url+"/#"+address)
}

func openArena(t *testing.T, address string) (*site, *tab) {
	return browser(chromium).openArena(t, address)
}

func TestFightView(t *testing.T) { inEachBrowser(t, testFightView) }

func testFightView(t *testing.T, b browser) {
	_, p := b.openArena(t, "")
	p.shows(wins, "66.7%")
	p.shows(labelled("Odds"), "Exact", "Rounds 1.3")
	p.chartHas("Length of the fight", "1 0.75 2 0.1875")
	p.chartHas("Damage by action", "hero · strike 6.66667", "goblin · strike 3.33333")

	p.keys("#param-aim", strings.Repeat(keyRight, 3))
	p.shows(wins, "88.9%", "+22.2 pts from 66.7% saved")
	p.shows(".param.changed", "was 50%")

	p.eventually("location.hash", "set=aim:0.8")
	p.reload()
	p.shows(wins, "88.9%")

	p.press(".tuning", "Reset all")
	p.press(".tuning", "hard")
	p.shows(wins, "33.3%")

	p.press(".sides", "Give hero a trait")
	p.keys("", "kee"+keyEnter)
	p.shows(wins, "100.0%")
	p.shows(".scene", "goblin 10")
	p.press(labelled("Replay"), "Next")
	p.shows(".scene", "goblin fallen 0")
	p.shows(".log [aria-current]", "uses strike, goblin takes 10, goblin falls")
}

func TestFightViewBuildsARun(t *testing.T) {
	_, p := openArena(t, "")
	p.press(".sides", "Add a fight after these")
	p.press(".menu-list", "witch")
	p.shows(`[data-figure="Clears the run"]`, "44.4%")
	p.shows(labelled("The run"), "witch", "66.7%", "22.2%")

	p.keys("input"+labelled("Fight"), "hero vs gobln"+keyEnter)
	p.shows(labelled("Odds")+".stale", `did you mean "goblin"`, "stale", "44.4%")
	p.shows(labelled("Length of the fight")+".stale", "stale")
}

func TestMenusAndTheFirstStrike(t *testing.T) {
	_, p := openArena(t, "fight=hero vs")
	p.press(".sides", "Add to the right side")
	p.keys("", keyDown+keyDown+keyDown+keyUp+keyEnter)
	p.shows(labelled("Odds"), "against goblin", "66.7%")
	p.choose("First strike", "random")
	p.shows(wins, "50.0%")
}

func TestSlidersSurviveBackAndLeaveModesAlone(t *testing.T) {
	_, p := openArena(t, "")
	p.press("nav", "Levels")
	p.keys(labelled("Value of aim"), "80"+keyEnter)
	p.shows(".param.changed", "was 50%")
	evaluate[bool](p, "history.back(), true")
	p.shows(wins, "88.9%")
	p.shows(".param.idle", "cap", "No effect here")

	p.press(".tuning", "was 50%")
	p.press(".tuning", "hard")
	p.shows(wins, "33.3%")
}

// The address is written a moment after a change, which can fall between a click on a link and its hashchange.
func TestALateWriteOfTheAddressLosesNoClick(t *testing.T) {
	_, p := openArena(t, "")
	p.shows(wins, "66.7%")
	evaluate[bool](p, `((before) => (location.hash = "view=levels", history.replaceState(history.state, "", before), true))(location.href)`)
	p.shows(labelled("Win chance by level"), "Table")
	p.eventually("location.hash", "view=levels")
}

func TestTheLayoutFitsAndHoldsStill(t *testing.T) {
	_, p := openArena(t, "")
	p.shows(wins, "66.7%")
	const places = `[...document.querySelectorAll(".tuning :is(input, .toggle)")].map((e) => e.getBoundingClientRect().y).join()`
	before := evaluate[string](p, places)
	p.keys("#param-aim", keyRight)
	p.shows(".param.changed", "was 50%")
	p.eventually(places, before)

	must(t, p.window.(chromiumWindow).resize(800, 900))
	for view := range strings.FieldsSeq("Levels Tactics Abilities Stats Goals World Tables Rules Fight") {
		p.press("nav", view)
		p.shows("nav [aria-current]", view)
		p.eventually(`"too wide: [" + [...document.querySelectorAll("html, nav, main, .card")].filter((e) => e.scrollWidth > e.clientWidth + 1).map((e) => e.ariaLabel ?? e.localName) + "]"`, "[]")
		p.eventually(`"squeezed: [" + [...document.querySelectorAll("main :is(th, .readings)")].filter((e) => e.offsetWidth < 40).map((e) => e.innerText) + "]"`, "[]")
	}
}

func TestNamesAreText(t *testing.T) {
	s := serveArena(t, Options{})
	const name = "<script>"
	must(t, os.WriteFile(s.path(mainFile), []byte(strings.NewReplacer("goblin", name, "The hero's", "<b>Its</b>").Replace(s.read(mainFile))), 0o644))
	p := openTab(t, s.url)
	p.shows(".tuning", "<b>Its</b> chance")
	for _, part := range []string{"Sides", "Odds", "Damage by action", "Who does what", "Replay"} {
		p.shows(labelled(part), name)
	}
	p.eventually(`"elements: " + document.querySelectorAll("body script, body b").length`, "elements: 0")
}

func TestLevelsView(t *testing.T) { inEachBrowser(t, testLevelsView) }

func testLevelsView(t *testing.T, b browser) {
	_, p := b.openArena(t, "view=levels&stat=block")
	p.chartHas("Win chance by level", "1 0.8 0.65 0.97 2 0.666667 0.65 0.97 3 0.5 0.65 0.97")
	p.eventually(`String(document.querySelector(".plot .goal path")?.getBBox().height > 20)`, "true")
	p.chartHas("Level against level", "1 2 0.5", "3 3 0.25") // with the first strike shared
	p.chartHas("Stat curves", "1 100 2 200 3 300")

	p.keys(labelled("Value of aim"), "100"+keyEnter)
	p.press(labelled("Win chance by level"), "Download Win chance by level as CSV")
	p.eventually("downloaded.text()", "level,win,saved,goal_low,goal_high", "3,1,0.5,0.65,0.97")
	p.press(labelled("Win chance by level"), "Download Win chance by level as SVG")
	p.eventually(`downloaded.text().then((text) => {
		const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
		return [svg.localName, text.includes("var(") ? "themed" : "plain", svg.textContent].join(" ");
	})`, "svg plain Win chance by level", "hero vs goblin · arena · aim = 100%", "saved")

	p.keys("input"+labelled("Fight"), "hero vs goblin@(level+2)"+keyEnter)
	p.chartHas("Win chance by level", "1 1 0.5")
	p.keys("input"+labelled("Fight"), "hero vs goblin@(level+1)"+keyEnter)
	p.chartHas("Level against level", "1 2 0.75 1 3 0.5")
}

func TestAbilitiesView(t *testing.T) {
	_, p := openArena(t, "view=abilities&level=3")
	p.chartHas("What spark becomes", "1 spark 0.75 1 blaze 0.25", "3 blaze 0.75 3 spark 0.25")
	p.shows(labelled("At this level"), "75.0%", "25.0%")
}

func TestStatsView(t *testing.T) {
	_, p := openArena(t, "view=stats&to.crit=600&arg.crit=200")
	p.chartHas("Soft caps", "this fight 200 0.4 ", "at level 3 100 0.2 ", "at level 3 300 0.4 ")
	p.shows(`[data-figure="In this fight"]`, "40.0%")
	// With the first strike shared, hit points for a second hit take the hero from 1/2 to 5/6.
	p.shows(labelled("Stat weights"), "hp +1", "+33.3 pts")
}

func TestGoalsViewTunesAndSaves(t *testing.T) { inEachBrowser(t, testGoalsViewTunesAndSaves) }

func testGoalsViewTunesAndSaves(t *testing.T, b browser) {
	s, p := b.openArena(t, "view=goals")
	p.shows(labelled("Goals"), "0 of 1 met", "win is 50.0% at level 3, below 65%")
	p.press(labelled("Tune"), "Add something to vary")
	p.press(".menu-list", "aim")
	p.press(labelled("Tune"), "Tune")
	p.shows(labelled("Tune"), "Every goal is met", "+ aim: {value: 80%")
	p.press(labelled("Tune"), "Apply")
	p.shows(labelled("Goals"), "1 of 1 met", "win 80.0% to 94.1%", "saved: missed")
	p.shows(labelled("What the unsaved changes do"), "params.aim", "50.0% → 80.0%")

	want := replaced(t, s.read(mainFile), "value: 50%", "value: 80%")
	p.press(".masthead", "Save…")
	p.press("dialog", "Save")
	if p.shows(".masthead", "Saved"); s.read(mainFile) != want {
		t.Errorf("saved:\n%s", s.read(mainFile))
	}
}

func TestGoalsViewCancels(t *testing.T) {
	_, p := openArena(t, "view=goals&vary=aim")
	// A tune that never answers, and notes when it is called off.
	evaluate[bool](p, `((send) => {
		window.fetch = (url, init) => !url.includes("tune") ? send(url, init) : new Promise((_, reject) =>
			init.signal.addEventListener("abort", () => { window.cancelled = "cancelled"; reject(init.signal.reason); }));
		return true;
	})(fetch)`)
	p.press(labelled("Tune"), "Tune")
	p.eventually(`String(document.querySelector("progress")?.ariaLabel)`, "Tuning")
	p.press(labelled("Tune"), "Cancel")
	p.eventually("String(window.cancelled)", "cancelled")
	p.lacks("progress")
}

func TestWorldView(t *testing.T) { inEachBrowser(t, testWorldView) }

func testWorldView(t *testing.T, b browser) {
	_, p := b.openArena(t, "view=world")
	p.shows(`[data-figure="Creatures"]`, "3")
	p.press(".mobs", "gap")
	p.shows(".mobs tbody", "3 troll 3 2.0 −1.0")
	p.keys(".mobs", keyEnd)
	p.shows(labelled("One creature"), scriptName+" is level 1 and fights like level 2.0")

	p.press(labelled("One creature"), "Fight it")
	p.shows(wins, "30.0%") // 0.4 if the standard strikes first, and otherwise 0.2
	p.shows(".scene", scriptName)
	p.eventually("document.title", "Fight · arena")

	p.press("nav", "World")
	p.keys("input"+labelled("Against"), "hero@1"+keyEnter)
	p.shows(".mobs tbody", "3 troll 3 66.7%", "1 rat 1 80.0%")
}

func TestRulesView(t *testing.T) { inEachBrowser(t, testRulesView) }

func testRulesView(t *testing.T, b browser) {
	s, p := b.openArena(t, "view=rules")
	p.shows(labelled("Scratchpad"), "Mean 12.2446")
	p.keys(labelled("Formula"), "d6 * aim")
	p.shows(labelled("Scratchpad"), "Mean 1.75")

	p.shows(".cm-content", "name: arena")
	p.keys(".cm-content", "naame: x"+keyEnter)
	p.shows(".cm-lintRange-error", "naame")
	p.shows(labelled("Errors"), "steelyard.yaml:1:1", `did you mean "name"`)

	p.press("nav", "Fight")
	p.shows("main", "stale", "last good version")
	p.press("nav", "Rules")
	p.press(labelled("Editor"), "Discard this edit")
	p.shows(labelled("Editor"), "no errors")

	s.edit(mainFile, "value: 50%", "value: 80%")
	p.shows(".cm-content", "value: 80%")
	p.shows(labelled("Scratchpad"), "Mean 2.8")
}

func TestReportsOpenFromDisk(t *testing.T) {
	s := serveArena(t, Options{})
	open := func(request string) *tab {
		var html bytes.Buffer
		must(t, page.WriteReport(&html, "</title>"+scriptName, ask[app.ReportResult](s, "POST /api/report", request)))
		path := filepath.Join(t.TempDir(), "report.html")
		must(t, os.WriteFile(path, html.Bytes(), 0o644))
		return openTab(t, "file://"+filepath.ToSlash(path))
	}
	p := open(`{"set": {"aim": 0.8}}`)
	p.shows("main", "under aim = 80%", "1 of 1 met", "88.9%", "aim 80%")
	p.chartHas("Win chance by level", "3 0.8 0.65 0.97")

	p = open(`{"audit": true, "modes": ["hard"]}`)
	p.shows("main", "under mode hard", "aim 20%")
	p.shows(".mobs", scriptName+" 1 2.0")
	p.eventually("document.title", "· Steelyard")
}
