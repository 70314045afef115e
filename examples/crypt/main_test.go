package main

import (
	"errors"
	"strings"
	"testing"
)

func transcript(moves string, seed uint64) (string, error) {
	var output strings.Builder
	err := play(strings.NewReader(moves), &output, seed, 8)
	return output.String(), err
}

func TestGameCanBeWonAndLost(t *testing.T) {
	endings := map[string]bool{}
	for seed := uint64(0); seed < 100 && len(endings) < 2; seed++ {
		text, err := transcript(strings.Repeat("1\n\n", 500), seed)
		if again, _ := transcript(strings.Repeat("1\n\n", 500), seed); err != nil || again != text {
			t.Fatalf("seed %d: %v, or it played another game the second time", seed, err)
		}
		endings[text[strings.LastIndex(text, "\n\n")+2:]] = true
	}
	if !endings["The crypt is yours.\n"] || !endings["The crypt keeps you.\n"] {
		t.Errorf("the endings were %v", endings)
	}
}

func TestPlayerPicksTheTarget(t *testing.T) {
	text, err := transcript("99\nwhat\n4\nq\n", 1)
	if !errors.Is(err, errQuit) || !strings.Contains(text, "4) strike: spider C") ||
		!strings.Contains(text, "knight hits spider C") && !strings.Contains(text, "knight misses spider C") {
		t.Errorf("got %v after:\n%s", err, text)
	}
}
