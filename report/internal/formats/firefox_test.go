//go:build integration

package formats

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
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
)

func TestPageInFirefox(t *testing.T) {
	browser := startFirefox(t)
	for name, test := range mainSteps {
		t.Run(name, func(t *testing.T) { test(t, browser) })
	}
}

// firefoxPreferences let Marionette pick a free port, and keep the browser from finding any host.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.connectivity-service.enabled", false);
`

// A firefox is driven by Marionette, its built-in protocol: WebDriver's commands as JSON, each after its length and a colon.
type firefox struct {
	conn    net.Conn
	replies *bufio.Reader
}

func startFirefox(t *testing.T) *firefox {
	t.Helper()
	check := openedPage{T: t}.check
	profile := t.TempDir()
	check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o666))
	process := exec.CommandContext(t.Context(), "firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile, "--width", "1280", "--height", "900")
	process.Env = append(os.Environ(), "HOME="+profile)
	process.Cancel = func() error { return process.Process.Signal(syscall.SIGTERM) }
	process.WaitDelay = 30 * time.Second
	check(process.Start())
	t.Cleanup(func() { _ = process.Wait() }) // it ends by a signal

	var port []byte
	for deadline := time.Now().Add(3 * time.Minute); len(port) == 0; time.Sleep(100 * time.Millisecond) {
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if time.Now().After(deadline) {
			t.Fatal("Firefox did not start to listen")
		}
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	check(err)
	t.Cleanup(func() { _ = conn.Close() })
	f := &firefox{conn, bufio.NewReader(conn)}
	_, err = f.receive() // its greeting
	check(err)
	check(f.do("NewSession", `{}`))
	return f
}

func (f *firefox) receive() ([]byte, error) {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.replies, message)
	return message, err
}

// call sends a command with its parameters, which are JSON, and returns the value of its result.
func (f *firefox) call(command, parameters string) (json.RawMessage, error) {
	request := fmt.Sprintf(`[0, 1, "WebDriver:%s", %s]`, command, parameters)
	_, err := fmt.Fprintf(f.conn, "%d:%s", len(request), request)
	if err := errors.Join(err, f.conn.SetReadDeadline(time.Now().Add(2*time.Minute))); err != nil {
		return nil, err
	}
	message, err := f.receive()
	if err != nil {
		return nil, err
	}
	var failure struct{ Error, Message string }
	var result struct{ Value json.RawMessage }
	if err := json.Unmarshal(message, &[]any{new(int), new(int), &failure, &result}); err != nil {
		return nil, err
	}
	if failure.Error != "" {
		return nil, fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
	}
	return result.Value, nil
}

func (f *firefox) do(command, parameters string) error {
	_, err := f.call(command, parameters)
	return err
}

func jsonString(text string) string {
	quoted, _ := json.Marshal(text) // any string has a form
	return string(quoted)
}

func (f *firefox) navigate(address string) error {
	return f.do("Navigate", `{"url": `+jsonString(address)+`}`)
}

func (f *firefox) reload() error { return f.do("Refresh", `{}`) }

func (f *firefox) evaluate(expression string) (json.RawMessage, error) {
	return f.call("ExecuteScript", `{"args": [], "script": `+jsonString("return ("+expression+")")+`}`)
}

func (f *firefox) click(selector string) error {
	found, err := f.call("FindElement", `{"using": "css selector", "value": `+jsonString(selector)+`}`)
	if err != nil {
		return err
	}
	var element struct {
		ID string `json:"element-6066-11e4-a52e-4f735466cecf"` // the name is WebDriver's
	}
	if err := json.Unmarshal(found, &element); err != nil {
		return err
	}
	return f.do("ElementClick", `{"id": `+jsonString(element.ID)+`}`)
}

var webDriverKeys = strings.NewReplacer(
	kb.Backspace, "\ue003", kb.Tab, "\ue004", kb.Enter, "\ue006", kb.Escape, "\ue00c", kb.ArrowLeft, "\ue012", kb.ArrowRight, "\ue014",
)

func (f *firefox) press(keys string) error {
	var strokes []string
	for _, key := range webDriverKeys.Replace(keys) {
		strokes = append(strokes, fmt.Sprintf(`{"type": "keyDown", "value": %s}, {"type": "keyUp", "value": %[1]s}`, jsonString(string(key))))
	}
	return f.do("PerformActions", `{"actions": [{"type": "key", "id": "keyboard", "actions": [`+strings.Join(strokes, ", ")+`]}]}`)
}
