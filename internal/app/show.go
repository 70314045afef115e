package app

import (
	"slices"

	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/internal/yamltree"
)

// A ShowResult is a ruleset, or some of it, as text.
type ShowResult struct {
	YAML string `json:"yaml" doc:"With whatever it extends merged in."`
}

// Show returns the ruleset as it is once extends has been followed. With names, it has only those definitions or sections.
func (s *Session) Show(names []string) (*ShowResult, error) {
	tree := &yamltree.Node{Kind: yamltree.Map}
	found := map[string]bool{}
	var choices []string
	wanted := func(spellings ...string) (is bool) {
		for _, name := range names {
			if slices.ContainsFunc(spellings, func(s string) bool {
				return s == name || rules.LooseName(s) == rules.LooseName(name) && rules.LooseName(s) != ""
			}) {
				is, found[name] = true, true
			}
		}
		choices = append(choices, spellings...)
		return is || len(names) == 0
	}
	for _, section := range s.Rules.Tree.Without("extends").Entries {
		whole, kept := wanted(section.Key), *section.Value
		kept.Entries = nil
		for _, entry := range section.Value.Entries {
			spellings := []string{rules.FunctionName(entry.Key)}
			if name := entry.Value.Get("name"); name != nil {
				spellings = append(spellings, name.Text)
			}
			if (wanted(spellings...) || whole) && entry.Value.Kind != yamltree.Null {
				kept.Entries = append(kept.Entries, entry)
			}
		}
		if section.Value = &kept; len(kept.Entries) > 0 || whole && kept.Kind != yamltree.Map && kept.Kind != yamltree.Null {
			tree.Entries = append(tree.Entries, section)
		}
	}
	for _, name := range names {
		if !found[name] {
			return nil, diag.Span{}.Errorf("ruleset %s defines no %q%s", s.Rules.Name, name, diag.Suggest(name, choices))
		}
	}
	text, err := yamltree.Print(tree)
	return &ShowResult{text}, err
}
