package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/steelyard/steelyard/internal/pool"
)

// An answer is what a command printed with --json.
type answer struct {
	status int
	value  any
	err    error // if it printed no JSON
}

// A trial is one command line, put to a release and to the checkout.
type trial struct {
	line          string
	before, after answer
}

// try runs each line of a list on both programs, in the release's source, so that the files are the release's own.
// $OUT in a line is an empty folder. A line with $DATA is left out unless STEELYARD_DATA names that folder.
func try(release, now *tree, caseList string) ([]trial, error) {
	for _, t := range []*tree{release, now} {
		if _, err := t.program(); err != nil {
			return nil, err
		}
	}
	var trials []trial
	for _, line := range lines(caseList) {
		if !strings.Contains(line, "$DATA") || os.Getenv("STEELYARD_DATA") != "" {
			trials = append(trials, trial{line: line})
		}
	}
	return trials, pool.Each(context.Background(), 0, len(trials), func(_, i int) error {
		t := &trials[i]
		t.before, t.after = release.answer(release.root, t.line), now.answer(release.root, t.line)
		if t.before.err != nil {
			return fmt.Errorf("the release does not answer %q: %w", t.line, t.before.err)
		}
		return nil
	})
}

func (t *tree) answer(folder, line string) (a answer) {
	out, err := os.MkdirTemp("", "steelyard-compat")
	if err != nil {
		return answer{err: err}
	}
	defer func() { _ = os.RemoveAll(out) }()
	args := strings.Fields(line + " --json")
	for i, arg := range args {
		args[i] = strings.NewReplacer("$OUT", out, "$DATA", os.Getenv("STEELYARD_DATA")).Replace(arg)
	}
	printed, err := t.steelyard(folder, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		a.status = exit.ExitCode()
	}
	if notJSON := json.Unmarshal(printed, &a.value); notJSON != nil {
		a.err = errors.Join(err, notJSON)
	}
	return a
}

// failure tells whether the checkout refused the line, or ended with another status.
func (t trial) failure() []breach {
	switch {
	case t.after.err != nil:
		return []breach{{t.line, t.after.err.Error()}}
	case t.after.status != t.before.status:
		return []breach{{t.line, fmt.Sprintf("exit status %d, was %d", t.after.status, t.before.status)}}
	}
	return nil
}
