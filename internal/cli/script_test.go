package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const examplesFolder = "../../examples"

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"steelyard": Main})
}

// TestScripts runs testdata/script/*.txtar. Besides testscript's own words, a script has:
//
//	status N steelyard ARG…       run it, and require exit status N
//	json PATH VALUE [TOLERANCE]   require a value in the last JSON printed: json rows.0.win 0.48 0.01
//	$EXAMPLES                     the examples/rulesets folder
//	$DATA and [data]              the folder that STEELYARD_DATA names, and whether there is one
//
// A path that ends in # is the length of a list. UPDATE_SCRIPTS=1 refreshes the files that cmp compares with.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs(filepath.Join(examplesFolder, "rulesets"))
	if err != nil {
		t.Fatal(err)
	}
	data := os.Getenv("STEELYARD_DATA")
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:          map[string]func(*testscript.TestScript, bool, []string){"status": requireStatus, "json": requireJSON},
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			env.Setenv("DATA", data)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "data" {
				return false, fmt.Errorf("no condition %q", name)
			}
			return data != "", nil
		},
	})
}

func requireStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND ARG…")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

func requireJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 || len(args) > 3 {
		ts.Fatalf("usage: json PATH VALUE [TOLERANCE]")
	}
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(args[0], ".") {
		value = member(value, key)
	}
	matches := fmt.Sprint(value) == args[1] || value == nil && args[1] == "null"
	if got, ok := value.(float64); ok {
		want, err := strconv.ParseFloat(args[1], 64)
		tolerance := 0.0
		if err == nil && len(args) == 3 {
			tolerance, err = strconv.ParseFloat(args[2], 64)
			ts.Check(err)
		}
		matches = err == nil && math.Abs(got-want) <= tolerance
	}
	if matches == negated {
		ts.Fatalf("%s is %v", args[0], value)
	}
}

// member returns part of a JSON value, or nil if it has no such part.
func member(value any, key string) any {
	switch value := value.(type) {
	case map[string]any:
		return value[key]
	case []any:
		if key == "#" {
			return float64(len(value))
		}
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < len(value) {
			return value[i]
		}
	}
	return nil
}
