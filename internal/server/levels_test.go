package server

import (
	"reflect"
	"slices"
	"testing"

	"github.com/steelyard/steelyard/internal/app"
)

// The figures here follow from testdata/ranks.yaml, whose chart has only the levels 10, 20, 30 and 40.

const ranks = "testdata/ranks.yaml"

func TestAGroupsLevelsSuitEveryMember(t *testing.T) {
	elders := ask[app.Description](serveCopy(t, ranks), "GET /api/ruleset", "").Groups[0].Cast
	want := app.Cast{Creatures: []string{"ogre"}, Levels: app.LevelSpan{Low: 10, High: 30, Only: []float64{10, 20, 30}}}
	if !reflect.DeepEqual(elders, want) {
		t.Errorf("got %+v, want %+v", elders, want)
	}
}

func TestAReportKeepsToTheLevelsThatThereAre(t *testing.T) {
	report := ask[app.ReportResult](serveCopy(t, ranks), "POST /api/report", `{"compare": ["hero vs elders", "hero@10 vs ogre"], "set": {"rank": 40}}`)
	levels := each(report.Fights[0].Levels.Rows, func(row app.SweepRow) float64 { return row.Level })
	if len(report.Problems) > 0 || !slices.Equal(levels, []float64{10, 20, 30}) {
		t.Errorf("the levels are %v, and the problems %v", levels, report.Problems)
	}
	wantNumbers(t, "at the ogre's own level", []float64{report.Fights[1].Fight.Win}, []float64{0.25})
}

func TestCapsLeaveOutWhatATableLacks(t *testing.T) {
	const body = `{"fight": "hero vs ogre", "level": 30, "levels": [10, 40], "function": "accuracy_at", "vary": "level"}`
	caps := ask[app.CapsResult](serveCopy(t, ranks), "POST /api/caps", body)
	if len(caps.Curves) != 1 || !slices.Equal(caps.Values, []float64{10, 20, 30, 40}) || !slices.Equal(caps.Curves[0].Means, []float64{0.25, 0.5, 0.75, 1}) {
		t.Errorf("got %+v", caps)
	}
}

func TestThePageKeepsToTheLevelsThatThereAre(t *testing.T) {
	p := openTab(t, serveCopy(t, ranks).url+"/#fight=hero vs elders&view=levels")
	wantNumbers(t, "levels", p.numbers("Win chance by level", "level"), []float64{10, 20, 30})
	p.chartHas("Stat curves", "10 0.25", "40 1")

	p.press("nav", "Fight")
	p.keys("input"+labelled("Fight"), "hero@10 vs ogre"+keyEnter)
	p.keys("#param-rank", keyEnd)
	p.shows(labelled("Odds"), "ogre@40", "25.0%")
	p.keys("input"+labelled("Level"), keyLeft)
	p.shows(labelled("Odds"), "against ogre@10", "57.1%")
	p.shows(".param.idle", "rank", "No effect here")
	p.press(labelled("Sides"), "own levels")
	p.shows(wins, "25.0%")
}
