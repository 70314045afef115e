package cli

// This file runs the commands in README.md and docs/*.md. Each page has a scratch folder of its
// own, which starts with a copy of examples/, and its fenced blocks are taken in order:
//
//   - A block whose opening line has title=NAME, as in ```yaml title=fork.yaml, is written to that file.
//   - In a ```console block, a line that starts with "$ " is a command, and a \ at its end continues it.
//     It can be steelyard ARG…, cat FILE, cd FOLDER, mkdir FOLDER, cp FROM TO or echo $?.
//     Arguments may be in single or double quotes; # starts a comment; "> FILE" at the end saves the output.
//   - The lines under a command must be lines of its output, standard error included, in that order.
//     Others may come between them, and spaces at their ends do not count. A line that is only … is
//     ignored, and … within a line stands for any text.
//   - A command may exit with a status other than 0 only if some output is shown under it. For
//     status 2 that must include the error's first line, so a page cannot rot into errors unnoticed.
//
// Other blocks, such as ```sh, are not run. A mismatch prints the real output, to be pasted in.
// To run one page: go test ./internal/cli -run TestDocs/commands

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/steelyard/steelyard/internal/testenv"
)

func TestDocs(t *testing.T) {
	testenv.Long(t)
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			text, err := os.ReadFile(page)
			if os.IsNotExist(err) || err == nil && !bytes.Contains(text, []byte("```console")) {
				t.Skip("it has no commands")
			}
			t.Chdir(t.TempDir())
			if err := cmp.Or(err, os.CopyFS("examples", os.DirFS(filepath.Join(root, "examples")))); err != nil {
				t.Fatal(err)
			}
			sh := &shell{T: t, page: filepath.Base(page)}
			for _, b := range fencedBlocks(string(text)) {
				sh.take(b)
			}
		})
	}
}

// A block is the lines between two fences.
type block struct {
	info  string
	line  int // of the opening fence
	lines []string
}

func fencedBlocks(page string) []block {
	var blocks []block
	inside, indent := false, ""
	for i, line := range strings.Split(strings.ReplaceAll(page, "\r\n", "\n"), "\n") {
		before, info, isFence := strings.Cut(line, "```")
		switch isFence = isFence && strings.TrimSpace(before) == ""; {
		case isFence && !inside:
			blocks, indent = append(blocks, block{info: info, line: i + 1}), before
		case !isFence && inside:
			last := &blocks[len(blocks)-1]
			last.lines = append(last.lines, strings.TrimPrefix(line, indent))
		}
		inside = inside != isFence
	}
	return blocks
}

// A shell runs the commands of one page.
type shell struct {
	*testing.T
	page   string
	status int // of the last command
}

var titlePattern = regexp.MustCompile(`\btitle="?([^\s"]+)`)

func (sh *shell) take(b block) {
	if title := titlePattern.FindStringSubmatch(b.info); title != nil {
		if err := writeFile(title[1], strings.Join(b.lines, "\n")+"\n"); err != nil {
			sh.Fatalf("%s:%d: %v", sh.page, b.line, err)
		}
	}
	for i := 0; b.info == "console" && i < len(b.lines); {
		place := fmt.Sprintf("%s:%d", sh.page, b.line+1+i)
		command, ok := strings.CutPrefix(b.lines[i], "$ ")
		if !ok {
			sh.Fatalf("%s: a console block starts with a command, after \"$ \"", place)
		}
		for i++; strings.HasSuffix(command, `\`) && i < len(b.lines); i++ {
			command = strings.TrimSuffix(command, `\`) + b.lines[i]
		}
		first := i
		for i < len(b.lines) && !strings.HasPrefix(b.lines[i], "$ ") {
			i++
		}
		if err := sh.check(command, b.lines[first:i]); err != nil {
			sh.Errorf("%s: $ %s\n%v", place, command, err)
		}
	}
}

func (sh *shell) check(command string, shown []string) error {
	output, firstError, err := sh.run(splitWords(command))
	if err != nil {
		return err
	}
	shown = slices.DeleteFunc(slices.Clone(shown), func(line string) bool { return strings.Trim(line, "… ") == "" })
	rest := strings.Split(output, "\n")
	for _, line := range shown {
		at := slices.IndexFunc(rest, linePattern(line).MatchString)
		if at < 0 {
			return fmt.Errorf("this line is missing or out of order:\n%s\nThe output, with exit status %d, is:\n%s", line, sh.status, output)
		}
		rest = rest[at+1:]
	}
	showsError := slices.ContainsFunc(shown, func(line string) bool { return linePattern(line).MatchString(firstError) })
	if sh.status != statusDone && len(shown) == 0 || sh.status == statusBadInput && !showsError {
		return fmt.Errorf("the page does not show that it fails. The output, with exit status %d, is:\n%s", sh.status, output)
	}
	return nil
}

func linePattern(line string) *regexp.Regexp {
	return regexp.MustCompile(`^\s*` + strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(line)), "…", ".*") + `\s*$`)
}

// run returns what a terminal would show, and the first line of standard error that is not a warning.
func (sh *shell) run(words []string) (output, firstError string, err error) {
	saveAs, before := "", sh.status
	if n := len(words); n > 2 && words[n-2] == ">" {
		saveAs, words = words[n-1], words[:n-2]
	}
	var stdout, stderr bytes.Buffer
	var data []byte
	switch sh.status = statusDone; {
	case len(words) == 0:
	case words[0] == "steelyard":
		sh.status = Run(sh.Context(), words[1:], &stdout, &stderr)
	case slices.Equal(words, []string{"echo", "$?"}):
		stdout.WriteString(strconv.Itoa(before))
	case words[0] == "cd" && len(words) == 2:
		sh.Chdir(words[1])
	case words[0] == "mkdir" && len(words) > 1:
		err = os.MkdirAll(words[len(words)-1], 0o755)
	case words[0] == "cat" && len(words) == 2:
		data, err = os.ReadFile(words[1])
		stdout.Write(data)
	case words[0] == "cp" && len(words) == 3:
		if data, err = os.ReadFile(words[1]); err == nil {
			err = writeFile(words[2], string(data))
		}
	default:
		err = fmt.Errorf("the test of the docs cannot run %s: put it in an sh block", words[0])
	}
	if saveAs != "" && err == nil {
		err = writeFile(saveAs, stdout.String())
		stdout.Reset()
	}
	var warnings, others strings.Builder
	for line := range strings.Lines(stderr.String()) {
		if strings.HasPrefix(line, "warning: ") {
			warnings.WriteString(line)
		} else {
			others.WriteString(line)
		}
	}
	firstError, _, _ = strings.Cut(others.String(), "\n")
	return warnings.String() + stdout.String() + others.String(), firstError, err
}

func writeFile(name, text string) error {
	return cmp.Or(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644))
}

var (
	wordPattern   = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)
	quotedPattern = regexp.MustCompile(`'([^']*)'|"([^"]*)"`)
)

func splitWords(command string) []string {
	var words []string
	for _, word := range wordPattern.FindAllString(command, -1) {
		if strings.HasPrefix(word, "#") {
			break
		}
		words = append(words, quotedPattern.ReplaceAllString(word, "$1$2"))
	}
	return words
}

func TestDocsTestNoticesRot(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct {
		command string
		shown   []string
		holds   bool
	}{
		{"steelyard eval '1 + 1' # two", []string{"…", "1 + 1 is 2."}, true},
		{"steelyard eval 2d6", []string{"2d6 averages 7, …"}, true},
		{"steelyard eval 2d6", []string{"2d6 averages 8, …"}, false},
		{"steelyard eval 2d6", []string{"3   5.6% …", "2   2.8% …"}, false},
		{"steelyard eval 1/0", nil, false},
		{"steelyard eval 1/0", []string{"1/0"}, false},
		{"steelyard eval 1/0", []string{"formula:1:…"}, true},
		{"rm file", nil, false},
	} {
		if err := (&shell{T: t}).check(c.command, c.shown); (err == nil) != c.holds {
			t.Errorf("%s showing %q: got %v", c.command, c.shown, err)
		}
	}
}
