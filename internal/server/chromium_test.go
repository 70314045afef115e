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
	"github.com/chromedp/cdproto/input"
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

func (w chromiumWindow) resize(width, height int64) error {
	return w.do(chromedp.EmulateViewport(width, height))
}

func (w chromiumWindow) evaluate(script string) (json.RawMessage, error) {
	value, err := chromedp.Run(w.ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

var chromiumKeys = strings.NewReplacer(keyBackspace, kb.Backspace, keyEnter, kb.Enter, keyEnd, kb.End, keyHome, kb.Home,
	keyLeft, kb.ArrowLeft, keyUp, kb.ArrowUp, keyRight, kb.ArrowRight, keyDown, kb.ArrowDown)

// press sends a key's text with its going down, as a keyboard does, so that the page can prevent it.
// chromedp.KeyEvent sends the two apart, and Enter in the editor then makes two lines.
func (w chromiumWindow) press(keys string) error {
	var held int64
	for _, r := range chromiumKeys.Replace(keys) {
		if string(r) == keyControl {
			held = int64(kb.ModifierCtrl)
			continue
		}
		key := kb.Keys[r]
		for _, kind := range []input.DispatchKeyEventType{input.DispatchKeyEventTypeKeyDown, input.DispatchKeyEventTypeKeyUp} {
			event := input.DispatchKeyEventParams{Type: kind, Modifiers: held, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows}
			if held == 0 && key.Print {
				event.Text = key.Text
			}
			if _, err := chromedp.Call(w.ctx, input.DispatchKeyEvent, event); err != nil {
				return err
			}
		}
		held = 0
	}
	return nil
}
