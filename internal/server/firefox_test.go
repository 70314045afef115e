package server

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// marionette speaks Firefox's own form of WebDriver, which needs no driver beside the browser: JSON after its length.
type marionette struct {
	conn   net.Conn
	reader *bufio.Reader
	window string // the one that commands go to
}

type object = map[string]any

// Port 0 makes Firefox take a free one, and write it into the profile. The rest keeps it off the network and light.
const firefoxSettings = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("fission.autostart", false);
user_pref("dom.ipc.processCount", 1);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

var startFirefox = sync.OnceValues(func() (*marionette, error) {
	path := firstOnPath(os.Getenv("STEELYARD_FIREFOX"), "firefox-esr", "firefox")
	if path == "" {
		return nil, errors.New("no Firefox on PATH or in STEELYARD_FIREFOX")
	}
	profile, err := os.MkdirTemp("", "steelyard-firefox")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_HEADLESS_WIDTH=1440", "MOZ_HEADLESS_HEIGHT=1100")
	if err := errors.Join(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o644), cmd.Start()); err != nil {
		return nil, err
	}
	closeBrowsers = append(closeBrowsers, func() {
		_ = errors.Join(cmd.Process.Kill(), cmd.Wait(), os.RemoveAll(profile)) // the tests are over
	})
	m := &marionette{}
	for deadline := time.Now().Add(patience); m.conn == nil; time.Sleep(50 * time.Millisecond) {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			m.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		if time.Now().After(deadline) {
			return nil, errors.New("Firefox did not start") //nolint:staticcheck // it is a name
		}
	}
	m.reader = bufio.NewReader(m.conn)
	if _, err := m.read(); err != nil { // its greeting
		return nil, err
	}
	_, err = m.send("NewSession", object{"timeouts": object{"script": patience.Milliseconds()}})
	return m, err
})

func (m *marionette) read() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(m.reader, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(m.reader, message)
	return message, err
}

func (m *marionette) send(command string, parameters object) (json.RawMessage, error) {
	request, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	_, writeErr := fmt.Fprintf(m.conn, "%d:%s", len(request), request)
	if err := errors.Join(err, writeErr, m.conn.SetDeadline(time.Now().Add(2*patience))); err != nil {
		return nil, err
	}
	message, err := m.read()
	if err != nil {
		return nil, err
	}
	var reply [4]json.RawMessage // its kind, its number, an error and a result
	if err := json.Unmarshal(message, &reply); err != nil || string(reply[2]) != "null" {
		return nil, errors.Join(err, fmt.Errorf("%s: %.400s", command, reply[2]))
	}
	return reply[3], nil
}

type firefoxWindow struct {
	*marionette
	handle string
}

func firefox() (window, error) {
	m, err := startFirefox()
	if err != nil {
		return nil, err
	}
	reply, err := m.send("NewWindow", object{"type": "tab"})
	if err != nil {
		return nil, err
	}
	var opened struct{ Handle string }
	err = json.Unmarshal(reply, &opened)
	return firefoxWindow{m, opened.Handle}, err
}

func (w firefoxWindow) do(command string, parameters object) (json.RawMessage, error) {
	if w.window != w.handle {
		if _, err := w.send("SwitchToWindow", object{"handle": w.handle}); err != nil {
			return nil, err
		}
		w.window = w.handle
	}
	return w.send(command, parameters)
}

// close goes back to the first tab, since a new one can only be opened from one that is open.
func (w firefoxWindow) close() {
	var left []string
	if reply, err := w.do("CloseWindow", object{}); err == nil && json.Unmarshal(reply, &left) == nil && len(left) > 0 {
		_, _ = firefoxWindow{w.marionette, left[0]}.do("GetTitle", object{}) // the next test reports a browser that has gone
	}
}

func (w firefoxWindow) navigate(url string) error {
	if _, err := w.do("Navigate", object{"url": url}); err != nil {
		return err
	}
	_, err := w.evaluate(watchPage)
	return err
}

func (w firefoxWindow) evaluate(script string) (json.RawMessage, error) {
	reply, err := w.do("ExecuteScript", object{"script": "return (" + script + ")", "args": []string{}})
	if err != nil {
		return nil, err
	}
	var result struct{ Value json.RawMessage }
	err = json.Unmarshal(reply, &result)
	return result.Value, err
}

func (w firefoxWindow) act(kind string, actions []object) error {
	_, err := w.do("PerformActions", object{"actions": []object{{"type": kind, "id": kind, "actions": actions}}})
	return err
}

func (w firefoxWindow) click(x, y float64) error {
	return w.act("pointer", []object{{"type": "pointerMove", "x": int(x), "y": int(y)}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}})
}

func (w firefoxWindow) press(keys string) error {
	var actions, release []object
	for _, key := range strings.Split(keys, "") {
		actions = append(actions, object{"type": "keyDown", "value": key})
		if release = append([]object{{"type": "keyUp", "value": key}}, release...); key != keyControl {
			actions, release = append(actions, release...), nil
		}
	}
	return w.act("key", actions)
}
