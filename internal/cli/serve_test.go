package cli

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestServeListensOnLoopbackUntilStopped(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	output, stdout := io.Pipe()
	status := make(chan int)
	go func() {
		code := Run(ctx, []string{"serve", "-r", "starter", "--addr", "0", "--set", "boss_hp=5"}, stdout, io.Discard)
		_ = stdout.Close()
		status <- code
	}()
	url, err := bufio.NewReader(output).ReadString('\n')
	if err != nil || !strings.HasPrefix(url, "http://127.0.0.1:") {
		t.Fatalf("it printed %q: %v", url, err)
	}
	response, err := http.Post(strings.TrimSpace(url)+"api/eval", "application/json", strings.NewReader(`{"formula": "2 * boss_hp"}`))
	if err != nil {
		t.Fatal(err)
	}
	answer, _ := io.ReadAll(response.Body)
	if _ = response.Body.Close(); !strings.Contains(string(answer), `"mean":10,`) {
		t.Errorf("got %s", answer)
	}
	if stop(); <-status != statusDone {
		t.Error("stopping the server is not a failure")
	}
}
