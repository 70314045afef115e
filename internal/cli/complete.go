package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/rules"
	"github.com/steelyard/steelyard/rulesets"
)

// completeFlag sets how a flag's value is completed.
func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, complete)) // it fails only for a flag that does not exist
}

// oneOf completes fixed words.
func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

// fromRuleset completes names that the ruleset defines. A word may be several, joined by commas.
func (p *program) fromRuleset(names func(*rules.Ruleset) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		return p.completions(typed, ",", names), cobra.ShellCompDirectiveNoFileComp
	}
}

// completions returns the words that finish what is typed after the last of some marks.
func (p *program) completions(typed, marks string, names func(*rules.Ruleset) []string) []string {
	session, err := app.Open(app.Options{Rules: p.options.Rules, Encoding: p.options.Encoding})
	if err != nil {
		return nil
	}
	cut := strings.LastIndexAny(typed, marks) + 1
	var words []string
	for _, name := range names(session.Rules) {
		// Names match without their spaces, which saves quoting them.
		name = strings.ReplaceAll(diag.Printable(name), " ", "")
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(typed[cut:])) {
			words = append(words, typed[:cut]+name)
		}
	}
	return words
}

// completeParams completes NAME=, as for --set.
func (p *program) completeParams(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	words := p.completions(typed, "", func(r *rules.Ruleset) []string { return r.Params.Names() })
	for i := range words {
		words[i] += "="
	}
	return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// completeCreature completes a creature, and after a + its traits.
func (p *program) completeCreature(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return p.specs(typed, func(r *rules.Ruleset) []string { return r.Creatures.Names() })
}

// completeFight completes the words of A… vs B… then C….
func (p *program) completeFight(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	return p.specs(typed, func(r *rules.Ruleset) []string {
		names := slices.Concat(r.Creatures.Names(), r.Groups.Names())
		switch {
		case len(args) == 0:
			return names
		case !slices.Contains(args, "vs"):
			return append(names, "vs")
		case args[len(args)-1] == "vs" || args[len(args)-1] == "then":
			return append(names, r.Runs.Names()...)
		}
		return append(names, "then")
	})
}

func (p *program) specs(typed string, names func(*rules.Ruleset) []string) ([]string, cobra.ShellCompDirective) {
	if strings.Contains(typed, "+") {
		names = func(r *rules.Ruleset) []string { return r.Traits.Names() }
	}
	words := p.completions(typed, "+", names)
	if slices.Equal(words, []string{"vs"}) || slices.Equal(words, []string{"then"}) {
		return words, cobra.ShellCompDirectiveNoFileComp
	}
	return words, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace // an @ or a + may follow
}

// completeRuleset completes a built-in's name, or failing that a path.
func completeRuleset(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	names := slices.DeleteFunc(rulesets.Names(), func(name string) bool { return !strings.HasPrefix(name, typed) })
	return names, cobra.ShellCompDirectiveDefault
}

func (p *program) completeCommonFlags(root *cobra.Command) {
	completeFlag(root, "rules", completeRuleset)
	completeFlag(root, "mode", p.fromRuleset(func(r *rules.Ruleset) []string { return r.Modes.Names() }))
	completeFlag(root, "set", p.completeParams)
	completeFlag(root, "encoding", oneOf("utf-8", "utf-16le", "windows-1252", "windows-1251", "shift_jis", "gbk", "euc-kr"))
	completeFlag(root, "seed", cobra.NoFileCompletions)
}

// firstArgument completes only a command's first argument.
func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}
