package export

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/testenv"
	"github.com/steelyard/steelyard/rulesets"
)

// A toolchain is the shell commands that build a folder of one language's source, and run it.
type toolchain struct {
	language, compiler string
	build, run         string
}

const (
	gcc   = "gcc -std=c99 -pedantic -Wall -Wextra -Werror "
	mcs   = "mcs -langversion:7.2 -warnaserror " // the latest that it knows
	godot = "godot3-server --no-window -s "
)

var toolchains = []toolchain{
	{"c", "gcc", gcc + "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all *.c -lm", "./a.out"},
	{"csharp", "mcs", mcs + "-out:a.exe *.cs", "mono a.exe"},
	{"gdscript", "godot3-server", "true", godot + "conformance.gd"},
}

// need skips the test if the compiler is missing, unless .ci/run has said that it must be there.
func (c toolchain) need(t testing.TB) {
	t.Helper()
	testenv.Long(t)
	if _, err := exec.LookPath(c.compiler); err != nil && os.Getenv("STEELYARD_REQUIRE_COMPILERS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}

func shell(t testing.TB, folder, command string) (output string, status int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "XDG_DATA_HOME="+folder, "XDG_CONFIG_HOME="+folder, "XDG_CACHE_HOME="+folder)
	text, err := cmd.CombinedOutput()
	if exit := (*exec.ExitError)(nil); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return string(text), cmd.ProcessState.ExitCode()
}

// must runs a command that has to succeed. Godot goes on after an error in a script, and only prints it.
func must(t testing.TB, folder, command string) string {
	t.Helper()
	output, status := shell(t, folder, command)
	if status != 0 || strings.Contains(output, "SCRIPT ERROR") {
		t.Fatalf("%s exits with %d:\n%s", command, status, output[:min(len(output), 1500)])
	}
	return output
}

func exportTo(t testing.TB, r *rules.Ruleset, language, folder string) *Result {
	t.Helper()
	result, err := To(t.Context(), r, Options{To: language}, folder, false)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// conforms builds and runs a ruleset's conformance program in every language.
func conforms(t *testing.T, r *rules.Ruleset) {
	t.Helper()
	program, proof, err := prove(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range toolchains {
		t.Run(c.language, func(t *testing.T) {
			c.need(t)
			l, _ := language(c.language)
			folder := t.TempDir()
			for _, file := range l.Files("game", program.Module, proof.Module) {
				put(t, filepath.Join(folder, file.Name), file.Text)
			}
			must(t, folder, c.build)
			if output := "\n" + must(t, folder, c.run); !strings.Contains(output, fmt.Sprintf("\n0 of %d cases differ", proof.Cases)) {
				t.Error(output)
			}
		})
	}
}

func TestConformance(t *testing.T) {
	testenv.Long(t)
	names := append(rulesets.Names(), "testdata/corners.yaml", "testdata/names.yaml", "../../examples/lantern")
	err := filepath.WalkDir("../../examples", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".yaml" {
			names = append(names, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		t.Run(strings.TrimPrefix(name, "../../"), func(t *testing.T) {
			t.Parallel()
			conforms(t, load(t, name))
		})
	}
	for seed := range 3 {
		t.Run(fmt.Sprint("generated/", seed), func(t *testing.T) {
			t.Parallel()
			conforms(t, loadText(t, generated(100+seed)))
		})
	}
}

// The rules of one export are put beside the conformance program of another, which differs in one param.
func TestConformanceFailsOnAChangedParam(t *testing.T) {
	r := load(t, party)
	changed, err := r.With(nil, []rules.Setting{{Name: "poison_chance", Value: 0.31}})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range toolchains {
		t.Run(c.language, func(t *testing.T) {
			c.need(t)
			t.Parallel()
			folder := t.TempDir()
			files := exportTo(t, r, c.language, folder).Files
			conformance := files[len(files)-1]
			exportTo(t, changed, c.language, folder)
			put(t, conformance.Path, string(conformance.fresh))
			must(t, folder, c.build)
			output, status := shell(t, folder, c.run)
			if status != 1 || !strings.Contains(output, "poison_chance is 0.31") || !strings.Contains(output, "bite") {
				t.Errorf("it exits with %d:\n%s", status, output)
			}
		})
	}
}

// The library takes no memory and keeps none.
func TestCHasNoAllocationOrGlobalState(t *testing.T) {
	toolchains[0].need(t)
	folder := t.TempDir()
	exportTo(t, load(t, "testdata/corners.yaml"), "c", folder)
	for line := range strings.Lines(must(t, folder, gcc+"-O2 -fno-pic -c corners_rules.c && nm -P corners_rules.o")) {
		name, kind := strings.Fields(line)[0], strings.Fields(line)[1]
		switch {
		case kind == "U" && slices.Contains(strings.Fields("floor fmod sqrt memset memmove memcpy __stack_chk_fail"), name):
		case kind == "T" && strings.HasPrefix(name, "corners_"), kind == "t", kind == "r":
		default:
			t.Errorf("the object file has %s", line)
		}
	}
}
