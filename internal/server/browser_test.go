package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/steelyard/steelyard/internal/testenv"
)

// patience is how long a page may take to show something, on a machine that is busy with other tests.
const patience = time.Minute

var (
	browser      context.Context // shared by the tests, each of which has a tab
	closeBrowser = func() {}
)

func TestMain(m *testing.M) {
	defer func() { closeBrowser() }()
	m.Run()
}

var startBrowser = sync.OnceValue(func() error {
	var path string
	for _, name := range []string{os.Getenv("STEELYARD_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		found, _ := exec.LookPath(name)
		path = cmp.Or(path, found)
	}
	if path == "" {
		return errors.New("no Chromium on PATH or in STEELYARD_BROWSER")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1440, 1000),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ = chromedp.NewContext(allocator)
	closeBrowser = release
	return chromedp.Do(browser)
})

// A tab is a page in Chromium.
type tab struct {
	t   testing.TB
	ctx context.Context
}

// watchPage runs before the page's own script. It notes errors, and keeps downloads for the test to read.
const watchPage = `
	window.errors = [];
	addEventListener("error", (event) => errors.push(event.message));
	addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
	addEventListener("securitypolicyviolation", (event) => errors.push("blocked " + event.blockedURI));
	URL.createObjectURL = (blob) => { window.downloaded = blob; return "#download"; };
	addEventListener("click", (event) => event.target.download && event.preventDefault());`

func openTab(t testing.TB, url string) *tab {
	testenv.Long(t)
	if err := startBrowser(); err != nil && os.Getenv("STEELYARD_REQUIRE_BROWSER") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewWindow(true))
	p := &tab{t, ctx}
	must(t, chromedp.Do(ctx))
	_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchPage})
	must(t, err)
	t.Cleanup(func() {
		defer closeTab()
		if seen := evaluate[[]string](p, "errors"); len(seen) > 0 {
			t.Errorf("the page had errors: %q", seen)
		}
	})
	p.do(chromedp.Navigate(url))
	return p
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	must(p.t, chromedp.Do(ctx, steps...))
}

// evaluate runs JavaScript, into which args go as JSON, and waits for its value.
func evaluate[T any](p *tab, script string, args ...any) T {
	p.t.Helper()
	for i, arg := range args {
		args[i] = toJSON(p.t, arg)
	}
	if len(args) > 0 {
		script = fmt.Sprintf(script, args...)
	}
	result, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(p.t, err)
	return result
}

// eventually waits for what a script gives to contain each of wants, with any white space as one space.
func (p *tab) eventually(script string, wants ...string) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		got := strings.Join(strings.Fields(evaluate[string](p, script)), " ")
		if !slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(got, want) }) {
			return
		}
		if time.Now().After(deadline) {
			p.t.Fatalf("%s\ngives %q\nwant %q", script, got, wants)
		}
	}
}

// shows waits until nothing is being worked out and an element has some text.
func (p *tab) shows(selector string, wants ...string) {
	p.t.Helper()
	p.eventually(`document.querySelector("[aria-busy=true]") ? "(busy)" : document.querySelector(`+toJSON(p.t, selector)+`)?.innerText ?? "(absent)"`, wants...)
}

func labelled(label string) string { return fmt.Sprintf("[aria-label=%q]", label) }

// press clicks, with the mouse, the button or link that has a text or a label.
func (p *tab) press(within, name string) {
	p.t.Helper()
	p.eventually(fmt.Sprintf(`{
		const found = [...document.querySelectorAll(%s + " :is(button:enabled, a)")].find((e) => [e.innerText, e.ariaLabel, e.value].includes(%s));
		document.querySelector("[data-pressed]")?.removeAttribute("data-pressed");
		found?.setAttribute("data-pressed", "");
		found && !document.querySelector(".cards [aria-busy=true]:not([aria-label=Tune])") ? "ready" : "absent";
	}`, toJSON(p.t, within), toJSON(p.t, name)), "ready")
	p.do(chromedp.Click(chromedp.CSS("[data-pressed]")))
}

// keys types into an element, over any text that it has.
func (p *tab) keys(selector, keys string) {
	p.t.Helper()
	p.do(chromedp.WaitVisible(chromedp.CSS(selector)), chromedp.Focus(chromedp.CSS(selector)))
	evaluate[bool](p, `document.activeElement.select?.(), true`)
	p.do(chromedp.KeyEvent(keys))
}

// chartHas checks the numbers behind a chart, through its table.
func (p *tab) chartHas(title string, rows ...string) {
	p.t.Helper()
	p.press(labelled(title), "Table")
	p.shows(labelled(title)+" table", rows...)
	p.press(labelled(title), "Chart")
}
