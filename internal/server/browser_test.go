package server

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/steelyard/steelyard/internal/testenv"
)

// patience is how long a page may take to show something, on a machine that is busy with other tests.
const patience = 2 * time.Minute

// A window is one page of a browser. Its keys are WebDriver's.
type window interface {
	navigate(url string) error
	evaluate(expression string) (json.RawMessage, error) // waits for a promise
	click(x, y float64) error
	press(keys string) error
	close()
}

// Keys, in WebDriver's numbers. keyControl is held for the key after it.
const (
	keyBackspace = "\uE003"
	keyEnter     = "\uE007"
	keyControl   = "\uE009"
	keyEnd       = "\uE010"
	keyHome      = "\uE011"
	keyLeft      = "\uE012"
	keyUp        = "\uE013"
	keyRight     = "\uE014"
	keyDown      = "\uE015"
)

// A browser opens windows. It starts when the first is wanted, and the tests share it.
type browser func() (window, error)

var closeBrowsers []func()

func TestMain(m *testing.M) {
	m.Run()
	for _, closeBrowser := range closeBrowsers {
		closeBrowser()
	}
}

// inEachBrowser runs a test of one of the main jobs.
func inEachBrowser(t *testing.T, test func(t *testing.T, b browser)) {
	t.Run("chromium", func(t *testing.T) { test(t, chromium) })
	t.Run("firefox", func(t *testing.T) { test(t, firefox) })
}

// A tab is a window with a test's ways of using it.
type tab struct {
	window
	t testing.TB
}

// watchPage runs before the page's own script. It notes errors, and keeps downloads for the test to read.
const watchPage = `(() => {
	window.errors = [];
	addEventListener("error", (event) => errors.push(event.message));
	addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));
	addEventListener("securitypolicyviolation", (event) => errors.push("blocked " + event.blockedURI));
	URL.createObjectURL = (blob) => { window.downloaded = blob; return "#download"; };
	addEventListener("beforeunload", (event) => event.stopImmediatePropagation(), true);
	HTMLAnchorElement.prototype.click = () => {};
})()`

func (b browser) open(t testing.TB, url string) *tab {
	testenv.Long(t)
	w, err := b()
	if err != nil && os.Getenv("STEELYARD_REQUIRE_BROWSER") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	p := &tab{w, t}
	t.Cleanup(func() {
		defer w.close()
		if seen := evaluate[[]string](p, "errors"); len(seen) > 0 {
			t.Errorf("the page had errors: %q", seen)
		}
		// A later test's server may get the same port.
		evaluate[bool](p, `localStorage.clear(), true`)
	})
	must(t, w.navigate(url))
	return p
}

func openTab(t testing.TB, url string) *tab { return browser(chromium).open(t, url) }

// evaluate runs a JavaScript expression, into which args go as JSON, and waits for its value.
func evaluate[T any](p *tab, script string, args ...any) (result T) {
	p.t.Helper()
	for i, arg := range args {
		args[i] = toJSON(p.t, arg)
	}
	if len(args) > 0 {
		script = fmt.Sprintf(script, args...)
	}
	value, err := p.evaluate(script)
	must(p.t, err)
	must(p.t, json.Unmarshal(value, &result))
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

// clickOn clicks with the mouse on the element that a script finds, once nothing covers it and it has stopped moving.
func (p *tab) clickOn(find string) {
	p.t.Helper()
	p.eventually(`new Promise((resolve) => {
		const element = `+find+`;
		if (!element || document.querySelector("[aria-busy=true]:not([aria-label=Tune])")) return resolve("absent or busy");
		const centre = () => { const box = element.getBoundingClientRect(); return [box.x + box.width / 2, box.y + box.height / 2]; };
		if (!element.contains(document.elementFromPoint(...centre()))) element.scrollIntoView({ block: "center" });
		window.spot = centre();
		setTimeout(() => resolve(String(spot) === String(centre()) && element.contains(document.elementFromPoint(...spot)) ? "ready" : "covered"), 30);
	})`, "ready")
	spot := evaluate[[2]float64](p, "spot")
	must(p.t, p.click(spot[0], spot[1]))
}

// press clicks the button or link that has a text or a label.
func (p *tab) press(within, name string) {
	p.t.Helper()
	p.clickOn(fmt.Sprintf(`[...document.querySelectorAll(%s + " :is(button:enabled, a)")].find((e) => [e.innerText, e.ariaLabel, e.value].includes(%s))`,
		toJSON(p.t, within), toJSON(p.t, name)))
}

// keys types into an element, over any text that it has. Without a selector, it types wherever the focus is.
func (p *tab) keys(selector, keys string) {
	p.t.Helper()
	if selector != "" {
		p.eventually(`((e) => (e?.focus(), e?.select?.(), String(Boolean(e))))(document.querySelector(`+toJSON(p.t, selector)+`))`, "true")
	}
	must(p.t, p.window.press(keys))
}

// choose picks one of a select's values.
func (p *tab) choose(label, value string) {
	p.t.Helper()
	p.eventually(fmt.Sprintf(`(() => {
		const select = document.querySelector(%s);
		if (select) select.value = %s;
		return select?.value === %[2]s && select.dispatchEvent(new Event("change")) ? "chosen" : "absent";
	})()`, toJSON(p.t, "select"+labelled(label)), toJSON(p.t, value)), "chosen")
}

func (p *tab) lacks(selector string) {
	p.t.Helper()
	p.shows(selector, "(absent)")
}

// chartHas checks the numbers behind a chart, through its table.
func (p *tab) chartHas(title string, rows ...string) {
	p.t.Helper()
	p.press(labelled(title), "Table")
	p.shows(labelled(title)+" table", rows...)
	p.press(labelled(title), "Chart")
}

// reload loads the page anew at the address that it has.
func (p *tab) reload() {
	p.t.Helper()
	url := evaluate[string](p, "location.href")
	must(p.t, p.navigate("about:blank"))
	must(p.t, p.navigate(url))
}
