package server

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func firstOnPath(names ...string) (path string) {
	for _, name := range names {
		found, _ := exec.LookPath(name)
		path = cmp.Or(path, found)
	}
	return path
}

var startChromium = sync.OnceValues(func() (context.Context, error) {
	path := firstOnPath(os.Getenv("STEELYARD_BROWSER"), "chromium", "chromium-browser", "google-chrome")
	if path == "" {
		return nil, errors.New("no Chromium on PATH or in STEELYARD_BROWSER")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1440, 1000),
		chromedp.WSURLReadTimeout(patience), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	closeBrowsers = append(closeBrowsers, release)
	ctx, _ := chromedp.NewContext(allocator)
	return ctx, chromedp.Do(ctx)
})

type chromiumWindow struct {
	ctx    context.Context
	cancel func()
}

func chromium() (window, error) {
	started, err := startChromium()
	if err != nil {
		return nil, err
	}
	ctx, cancel := chromedp.NewContext(started, chromedp.WithNewWindow(true))
	if err := chromedp.Do(ctx); err != nil {
		return nil, err
	}
	_, watchErr := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: watchPage})
	_, focusErr := chromedp.Call(ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	return chromiumWindow{ctx, cancel}, errors.Join(watchErr, focusErr)
}

func (w chromiumWindow) do(step chromedp.Action[chromedp.Void]) error {
	ctx, cancel := context.WithTimeout(w.ctx, patience)
	defer cancel()
	return chromedp.Do(ctx, step)
}

func (w chromiumWindow) close()                    { w.cancel() }
func (w chromiumWindow) navigate(url string) error { return w.do(chromedp.Navigate(url)) }
func (w chromiumWindow) click(x, y float64) error  { return w.do(chromedp.MouseClickXY(x, y)) }

func (w chromiumWindow) evaluate(script string) (json.RawMessage, error) {
	value, err := chromedp.Run(w.ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

var chromiumKeys = strings.NewReplacer(keyBackspace, kb.Backspace, keyEnter, kb.Enter, keyEnd, kb.End, keyHome, kb.Home,
	keyLeft, kb.ArrowLeft, keyUp, kb.ArrowUp, keyRight, kb.ArrowRight, keyDown, kb.ArrowDown)

func (w chromiumWindow) press(keys string) error {
	for i, part := range strings.Split(keys, keyControl) {
		typed := []rune(chromiumKeys.Replace(part))
		if i > 0 {
			if err := w.do(chromedp.KeyEvent(string(typed[0]), chromedp.KeyModifiers(kb.ModifierCtrl))); err != nil {
				return err
			}
			typed = typed[1:]
		}
		if err := w.do(chromedp.KeyEvent(string(typed))); err != nil {
			return err
		}
	}
	return nil
}
