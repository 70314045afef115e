package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/render"
	"github.com/steelyard/steelyard/internal/textfile"
)

const (
	formatText = "text"
	formatJSON = "json"
)

var (
	formats           = []string{formatText, render.CSV, render.Markdown, render.XLSX, formatJSON}
	formatByExtension = map[string]string{
		".txt": formatText, ".csv": render.CSV, ".md": render.Markdown, ".xlsx": render.XLSX, ".json": formatJSON,
	}
)

// print writes a result to standard output: as JSON with --json, and otherwise as layout has it.
func (p *program) print(result any, layout func(*render.Page)) error {
	return p.export(&exportFlags{}, result, layout, nil)
}

// exportFlags are --format and --output, for commands whose results are sheets.
type exportFlags struct{ format, path string }

// exportFlags adds the flags, and has them checked before the command does its work.
func (p *program) exportFlags(cmd *cobra.Command) *exportFlags {
	e := &exportFlags{}
	cmd.Flags().StringVar(&e.format, "format", "", "`FORMAT` of the result: text (the default), csv, markdown, xlsx or json")
	cmd.Flags().StringVarP(&e.path, "output", "o", "", "write to `FILE`, in the format that its name ends with")
	completeFlag(cmd, "format", oneOf(formats...))
	cmd.PreRunE = func(*cobra.Command, []string) error {
		_, err := p.formatOf(e)
		return err
	}
	return e
}

func (p *program) formatOf(e *exportFlags) (string, error) {
	format := strings.ToLower(e.format)
	format = cmp.Or(formatByExtension["."+format], format)
	if p.json && format != "" && format != formatJSON {
		return "", fmt.Errorf("--json and --format %s disagree: give only one of them", format)
	} else if p.json {
		format = formatJSON
	}
	format = cmp.Or(format, formatByExtension[strings.ToLower(filepath.Ext(e.path))])
	switch {
	case format == "" && e.path != "":
		return "", fmt.Errorf("the name %s does not tell the format: end it with .csv, .md, .xlsx, .json or .txt, or add --format", e.path)
	case format != "" && !slices.Contains(formats, format):
		return "", fmt.Errorf("no format %q%s", e.format, diag.Choices(format, formats))
	case format == render.XLSX && e.path == "" && isTerminal(p.stdout):
		return "", errors.New("a workbook needs a file: add --output NAME.xlsx")
	}
	return cmp.Or(format, formatText), nil
}

// export is [program.print] for a command with exportFlags. sheets gives the result for CSV, Markdown and XLSX.
func (p *program) export(e *exportFlags, result any, layout func(*render.Page), sheets func() []*render.Sheet) error {
	p.endProgress()
	format, err := p.formatOf(e)
	if err != nil {
		return err
	}
	var data []byte
	var omissions []app.Omission
	if fought, ok := result.(interface{ Omissions() []app.Omission }); ok {
		omissions = fought.Omissions()
	}
	switch format {
	case formatText:
		page := &render.Page{Colour: e.path == "" && hasColour(p.stdout)}
		layout(page)
		render.LeftOut(page, omissions)
		data = []byte(page.String())
	case formatJSON:
		data, err = indentedJSON(result)
	default:
		data, err = render.Export(format, sheets()...)
		aside := &render.Page{}
		render.LeftOut(aside, omissions)
		_, _ = fmt.Fprint(p.stderr, aside)
	}
	if err != nil {
		return err
	}
	if e.path == "" {
		_, err = p.stdout.Write(data)
	} else if err = p.writeFile(e.path, data); err == nil {
		p.warn("Wrote %s.", e.path)
	}
	return err
}

// noteInputs passes on a session that has just been opened, and warns of misspelt names in them.
func (p *program) noteInputs(session *app.Session, err error) (*app.Session, error) {
	if err != nil {
		return nil, err
	}
	if name := p.options.RulesetName(); p.options.Rules == "" && filepath.Dir(name) != "." {
		p.warn("Using --rules %s, which is beside the creatures.", name)
	}
	if !p.ownWarnings {
		for _, warning := range session.Misspellings() {
			p.warn("%s", render.WarningText(warning))
		}
	}
	return session, nil
}

// writeFile writes a result to a file, unless the command has read that file.
func (p *program) writeFile(path string, data []byte) error {
	if p.inputs.Include(path) {
		return fmt.Errorf("nothing was written, since %s is one of this command's own inputs: choose another name", path)
	}
	// What else goes to one of these streams must come before or after the result, not over it.
	for _, stream := range []io.Writer{p.stdout, p.stderr} {
		if file, ok := stream.(*os.File); ok && textfile.IsOpenAs(path, file) {
			_, err := file.Write(data)
			return err
		}
	}
	return textfile.Write(path, data)
}

func indentedJSON(result any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return out.Bytes(), err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
}

func hasColour(w io.Writer) bool {
	if !isTerminal(w) || os.Getenv("NO_COLOR") != "" {
		return false
	}
	lipgloss.EnableLegacyWindowsANSI(w.(*os.File))
	return true
}
