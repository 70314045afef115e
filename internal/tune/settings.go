package tune

import (
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/textfile"
)

// Rewrites returns a ruleset's files with values for params written in, just as a search would write
// them: in the file's own spelling, and in the last of modes that sets the param, if any does.
func Rewrites(r *rules.Ruleset, modes []string, settings []rules.Setting) ([]rules.Rewrite, error) {
	if _, err := r.With(modes, settings); err != nil {
		return nil, err
	}
	s := &search{Request: Request{Rules: r, Modes: modes}}
	var edits []textfile.Edit
	for _, setting := range settings {
		param, _ := r.Params.Get(setting.Name)
		for _, change := range paramDial(param, s.modeThatSets(param), setting.Value).changes(setting.Value) {
			edits = append(edits, textfile.Edit{Span: change.Span, Text: change.New})
		}
	}
	return r.Rewrite(edits)
}
