package server

import (
	"os"
	"strings"
	"testing"
)

// These tests try to lose work, in a browser.

const (
	editor   = ".cm-content"
	conflict = `[aria-label="Conflict"]`
)

// toLineEnd is the keys that go to the end of a line in the editor.
func toLineEnd(line int) string {
	return keyControl + keyHome + strings.Repeat(keyDown, line-1) + keyEnd
}

func (p *tab) typeAt(line int, keys string) {
	p.t.Helper()
	p.shows(editor, "format: 1")
	p.keys(editor, toLineEnd(line)+keys)
}

func (p *tab) save() {
	p.t.Helper()
	p.press(".masthead", "Save…")
	p.press("dialog", "Save")
	p.shows(".masthead", "Saved")
}

func (s *site) wantFile(name, original string, replacements ...string) {
	s.t.Helper()
	if got, want := s.read(name), strings.NewReplacer(replacements...).Replace(original); got != want {
		s.t.Errorf("%s has %q\nwant %q", name, got, want)
	}
}

func TestTwoTabs(t *testing.T) { inEachBrowser(t, testTwoTabs) }

func testTwoTabs(t *testing.T, b browser) {
	s, first := b.openArena(t, "view=rules")
	original := s.read(mainFile)
	second := b.open(t, s.url+"/#view=rules")
	second.shows(editor, "name: arena")
	// The second tab hears nothing for a while, as if both were typed in within a moment.
	hold := func() {
		evaluate[bool](second, `window.send ??= fetch.bind(window), window.gate = Promise.withResolvers(), window.fetch = (...args) => gate.promise.then(() => send(...args)), true`)
	}
	release := func() { evaluate[bool](second, `gate.resolve(), true`) }

	hold()
	first.typeAt(3, "_one")
	first.shows(".masthead", "arena_one")
	second.typeAt(2, " # two")
	release()
	second.shows(editor, "format: 1 # two name: arena_one")
	first.shows(editor, "format: 1 # two name: arena_one")

	hold()
	first.typeAt(3, "a")
	first.shows(".masthead", "arena_onea")
	second.typeAt(3, "b")
	release()
	second.press("nav", "Fight")
	second.shows(conflict, "another tab", "name: arena_oneb", "name: arena_onea")
	second.press(conflict, "Keep mine")
	first.shows(editor, "arena_oneb")
	first.save()
	s.wantFile(mainFile, original, "format: 1", "format: 1 # two", "name: arena", "name: arena_oneb")
}

func TestARestartedServer(t *testing.T) { inEachBrowser(t, testARestartedServer) }

func testARestartedServer(t *testing.T, b browser) {
	s, p := b.openArena(t, "view=rules")
	original := s.read(mainFile)
	p.shows(editor, "name: arena")
	s.stop()
	p.shows(".masthead", "Offline")
	s.start()
	p.shows(".masthead", "Saved")

	p.typeAt(3, "_one")
	p.shows(".masthead", "arena_one")
	s.stop()
	p.shows(".masthead", "Not saved")
	p.typeAt(2, " # two")
	s.edit(mainFile, "block: 100", "block: 7")
	s.start()
	p.shows(".masthead", "Save…")
	p.shows(editor, "format: 1 # two name: arena_one", "block: 7")

	// Nor does it take a tab that stays open.
	must(t, p.navigate("about:blank"))
	s.stop()
	s.start()
	must(t, p.navigate(s.url))
	p.shows(".masthead", "arena_one")
	p.save()
	s.wantFile(mainFile, original, "format: 1", "format: 1 # two", "name: arena", "name: arena_one", "block: 100", "block: 7")
}

func TestAnOutsideEditor(t *testing.T) { inEachBrowser(t, testAnOutsideEditor) }

func testAnOutsideEditor(t *testing.T, b browser) {
	s := serveArena(t, Options{})
	original := strings.ReplaceAll(s.read(mainFile), "\n", "\r\n")
	must(t, os.WriteFile(s.path(mainFile), []byte(original), 0o644))
	p := b.open(t, s.url+"/#view=rules")
	p.typeAt(3, "_one"+keyEnter+"# new")
	p.press("nav", "Fight")
	p.shows(wins, "66.7%")
	s.edit(mainFile, "value: 50%", "value: 80%")
	p.shows(wins, "88.9%")
	p.lacks(conflict)

	s.edit(mainFile, "format: 1", "format: [")
	p.shows(labelled("Odds")+".stale", "stale", "88.9%")
	s.edit(mainFile, "format: [", "format: 1")
	s.edit(mainFile, "name: arena", "name: ring")
	p.shows(conflict, "has changed on disk", "arena_one", "ring")
	p.press(".masthead", "Save…")
	p.shows("dialog", "has changed since it was read")
	p.shows("dialog .primary:disabled", "Save")
	p.press("dialog", "Not now")
	p.press(conflict, "Keep mine")
	p.lacks(conflict)
	p.save()
	s.wantFile(mainFile, original, "name: arena", "name: arena_one\r\n# new", "value: 50%", "value: 80%")
}

func TestUndoAfterDiscard(t *testing.T) {
	_, p := openArena(t, "view=rules")
	p.typeAt(3, strings.Repeat(keyBackspace, len("arena"))+"pit")
	p.shows(".masthead", "pit")
	p.press(labelled("Editor"), "Discard this edit")
	p.shows(editor, "name: arena params:")
	p.keys(editor, keyControl+"z")
	p.shows(editor, "name: pit params:")
	p.keys(editor, strings.Repeat(keyControl+"z", 9))
	p.shows(editor, "name: arena params:")
	p.shows(".masthead", "Saved")
}

func TestASliderGivesWayAndDiscardListsAll(t *testing.T) {
	_, p := openArena(t, "view=rules&set=aim:0.8,cap:0.5&formula=aim")
	p.shows(labelled("Sliders over the text"), "aim 80%, not 50%")
	p.typeAt(6, keyHome+strings.Repeat(keyRight, len("aim: {value: 5"))+keyBackspace+"3")
	p.shows(".notices", "aim is now 30% in the rules", "at 80%, has given way")
	p.shows(labelled("Scratchpad"), "Mean 0.3")

	p.typeAt(3, keyEnter+"naame: x")
	p.shows(labelled("Errors"), "naame")
	p.press(".masthead", "Save…")
	p.shows("dialog", "cap, at 0.5", "aim, at 80%", "+naame: x", "+ aim: {value: 30%", "has an error")
	p.press("dialog", "Discard them")
	p.shows(".masthead", "Saved")
	p.shows(labelled("Scratchpad"), "Mean 0.5")
}

func TestTablesView(t *testing.T) { inEachBrowser(t, testTablesView) }

func testTablesView(t *testing.T, b browser) {
	s, p := b.openArena(t, "view=tables")
	p.shows(labelled("Goals"), "0 of 1 met")
	p.clickOn(`document.querySelector(".sheet tr:nth-child(3) td:last-child")`)
	p.keys("", "oops"+keyEnter)
	p.shows(".notices", "“oops” for chart.accuracy at 3", "is not a number")
	p.keys("", "50"+keyEnter)
	p.shows(labelled("Goals"), "1 of 1 met", "saved: missed")
	p.lacks(".notices > *")
	p.keys("", keyControl+"z")
	p.shows(".notices", "oops")
	p.press(".notices", "Drop it")

	paste := func(text string) {
		evaluate[bool](p, `document.activeElement.dispatchEvent(Object.assign(new Event("paste"), { clipboardData: { getData: () => %s } })), true`, text)
	}
	p.clickOn(`document.querySelector(".sheet tr:nth-child(1) td:last-child")`)
	paste("1\n2\n3\n4\n")
	p.shows("section"+labelled("Table"), "4 rows, and there are only 3")
	paste("Accuracy\r\n10%\r\n0,2\r\n40 %\r\n")
	p.chartHas("chart.accuracy", "1 0.1 0.25 2 0.2 0.5 3 0.4 1")
	p.press("section"+labelled("Table"), "Add a row")
	p.shows(".sheet", "4 40 %")
	p.save()
	s.wantFile("chart.csv", "level,accuracy\n1,10%\n2,0.2\n3,40 %\n4,40 %\n")
}
