package server

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/workspace"
)

const lantern = "../../examples/lantern"

func TestAProjectIsFollowedAndLeftToItsEditor(t *testing.T) {
	s := serveCopy(t, lantern)
	ruleset := ask[app.Description](s, "GET /api/ruleset", "")
	if !slices.ContainsFunc(ruleset.Groups, func(g app.AboutGroup) bool { return g.Name == "troop1" && g.Label == "Crabs" }) || ruleset.Fights[0].Fight != "party vs troop1" {
		t.Errorf("the groups are %v, and the fights %v", ruleset.Groups, ruleset.Fights)
	}
	s.edit("data/Enemies.json", "Mud Crab", "Mud Lobster")
	if shown := ask[app.ShowResult](s, "POST /api/show", `{"names": ["enemy1"]}`).YAML; !strings.Contains(shown, "Mud Lobster") {
		t.Errorf("after an edit on disk:\n%s", shown)
	}
	s.refuses(422, "init --from", "POST /api/changes", `{"set": {"events": 0}}`)
	s.refuses(422, "belongs to the project", "PATCH /api/grid", `{"table": "class1", "add": true}`)
}

func TestAProjectsParamIsSavedInTheRulesetThatExtendsIt(t *testing.T) {
	s := serveCopy(t, lantern)
	must(t, os.Remove(s.path("js/plugins.js"))) // a project may lack some files
	const own = "format: 1\nextends: data\n"
	must(t, os.WriteFile(s.path(mainFile), []byte(own), 0o644))
	s = serve(t, workspace.Options{Rules: s.folder}, Options{})
	files := ask[Changes](s, "POST /api/changes", `{"set": {"mz": 0, "events": 0}}`).Files
	if len(files) != 1 || !strings.HasPrefix(files[0].Text, own) || !strings.Contains(files[0].Text, "mz: 0") || !strings.Contains(files[0].Text, "events: 0") {
		t.Errorf("it would write %+v", files)
	}
}

func TestTroopsAreTheCommands(t *testing.T) {
	p := openBuiltIn(t, workspace.Options{Rules: lantern}, "view=world")
	troops := command[app.AuditResult](t, "audit "+lantern).Project.Troops
	slices.SortStableFunc(troops, func(a, b app.AuditedTroop) int { return int(*a.WinLevel - *b.WinLevel) })
	wantNumbers(t, "levels", p.numbers("Troops", "win_level"), each(troops, func(troop app.AuditedTroop) float64 { return *troop.WinLevel }))
	wantNumbers(t, "wins", p.numbers("Troops", "win"), each(troops, func(troop app.AuditedTroop) float64 { return troop.Win }))

	p.press(labelled("Troops"), "Troll")
	p.shows("section"+labelled("Troll"), "too strong", "Left out")
	p.press(labelled("Troll"), "Fight it")
	p.shows(labelled("Odds"), "party@", "against Troll")
	p.press("nav", "Rules")
	p.shows(labelled("What the project became"), "actor1")
}
