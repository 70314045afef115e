package server

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/baseline"
	"github.com/steelyard/steelyard/internal/workspace"
)

var gameRequests = []struct{ job, body string }{
	{"eval", `{"formula": "3d6 + 4"}`},
	{"spawn", `{"creature": "caster@12+elite", "roll": true, "seed": 7}`},
	{"scale", `{"ability": "ember", "level": 12}`},
	{"resolve", `{"left": [{"spawn": "knight@12"}], "right": [{"spawn": "brute@12"}], "actor": 0, "action": "strike"}`},
}

func liveMegabytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc+stats.StackInuse) / 1e6
}

// BenchmarkRequests loads a server on starter over loopback, from four connections a core. The clients
// share the process, so a server by itself does more. Live memory is taken before and after.
func BenchmarkRequests(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(GCPercent))
	s := serve(b, workspace.Options{Rules: "starter"}, Options{})
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024}}
	defer client.CloseIdleConnections()
	for _, request := range gameRequests {
		b.Run(request.job, func(b *testing.B) {
			before := liveMegabytes()
			b.SetParallelism(4)
			b.ResetTimer()
			b.RunParallel(func(pb *testing.PB) {
				for pb.Next() {
					response, err := client.Post(s.url+"/api/"+request.job, "application/json", strings.NewReader(request.body))
					if err != nil || response.StatusCode != http.StatusOK {
						b.Error(response, err)
						return
					}
					_, _ = io.Copy(io.Discard, response.Body)
					_ = response.Body.Close()
				}
			})
			b.StopTimer()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "requests/s")
			b.ReportMetric(before, "MB-before")
			b.ReportMetric(liveMegabytes(), "MB-after")
			baseline.Exact.Compare(b, 1)
		})
	}
}

func TestRequestsLeaveNothingBehind(t *testing.T) {
	s := serve(t, workspace.Options{Rules: "starter"}, Options{})
	load := func(from, to int) float64 {
		for i := from; i < to; i++ {
			for _, request := range gameRequests {
				// No two are alike, so that a cache would grow.
				ask[struct{}](s, "POST /api/"+request.job, strings.ReplaceAll(request.body, "12", strconv.Itoa(i)))
			}
		}
		return liveMegabytes()
	}
	if warm, after := load(1, 20), load(20, 220); after > warm+0.5 {
		t.Errorf("live memory grew from %.2f MB to %.2f MB", warm, after)
	}
}

// untilPainted gives the milliseconds from an action to the frame after an element's content changes.
const untilPainted = `(selector, act) => new Promise((resolve) => {
	const started = performance.now();
	new MutationObserver((_, observer) => {
		observer.disconnect();
		requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
	}).observe(document.querySelector(selector), { childList: true, characterData: true, subtree: true });
	act();
})`

func reportTimes(b *testing.B, times []float64) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "ms-median")
	b.ReportMetric(times[len(times)*9/10], "ms-p90")
}

// BenchmarkSliderRepaint moves sliders of starter in Chromium, and times the repaint of a chart in each view. The move before
// is still being refined at the time, as when a slider is dragged. boss_hp changes one stat, and crit_bonus every attack. Use -benchtime 20x, with STEELYARD_LONG=1.
func BenchmarkSliderRepaint(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(GCPercent))
	s := serve(b, workspace.Options{Rules: "starter"}, Options{})
	charts := []struct{ view, title string }{
		{"fight", "Length of the fight"}, {"levels", "Win chance by level"}, {"abilities", "What ember becomes"},
		{"stats", "Over the stat's range"}, {"goals", "dungeon_curve: win"},
	}
	sliders := []struct {
		param     string
		from, per float64
	}{{"boss_hp", 3, 10}, {"crit_bonus", 0, 20}}
	for _, slider := range sliders {
		for _, chart := range charts {
			view, plot := chart.view, labelled(chart.title)+" .plot"
			b.Run(slider.param+"/"+view, func(b *testing.B) {
				p := openTab(b, s.url+"/#set=brute_hp:1.25&goal=dungeon_curve&view="+view)
				p.shows(plot, "1")
				var times []float64
				for b.Loop() {
					times = append(times, evaluate[float64](p, `new Promise((resolve) => setTimeout(resolve, 300)).then(() => (`+untilPainted+`)(%s, () => {
						const slider = document.querySelector(%s);
						slider.value = %s;
						slider.dispatchEvent(new Event("input"));
					}))`, plot, "#param-"+slider.param, slider.from+float64(len(times)%40)/slider.per))
				}
				reportTimes(b, times)
			})
		}
	}
}

// BenchmarkWorldTable scrolls and sorts tbaMUD's 3,705 mobs in Chromium. A frame is 16.7 ms. Use -benchtime 20x, with STEELYARD_LONG=1.
func BenchmarkWorldTable(b *testing.B) {
	data := os.Getenv("STEELYARD_DATA")
	if data == "" {
		b.Skip("STEELYARD_DATA is not set")
	}
	s := serve(b, workspace.Options{Rules: "diku", Bestiary: filepath.Join(data, "worlds", "tbamud")}, Options{})
	actions := []struct{ name, script string }{
		{"scroll", `{ const table = document.querySelector(".mobs"); table.scrollTop = (table.scrollTop + 1777) % 100000; }`},
		{"sort", `document.querySelector(".mobs button[value=name]").click()`},
	}
	for _, action := range actions {
		b.Run(action.name, func(b *testing.B) {
			p := openTab(b, s.url+"/#view=world")
			p.shows("section"+labelled("Creatures"), "3,705 creatures")
			evaluate[bool](p, `document.querySelector(".mobs").scrollIntoView(), true`)
			var times []float64
			for b.Loop() {
				times = append(times, evaluate[float64](p, `(`+untilPainted+`)(".mobs tbody", () => `+action.script+`)`))
			}
			reportTimes(b, times)
		})
	}
}
