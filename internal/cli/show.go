package cli

import (
	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/render"
)

func (p *program) showCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "show [NAME…]",
		Short: "Print the ruleset with what it extends merged in",
		Long: `Print the ruleset as YAML, with whatever it extends merged in: a built-in, or what a game's
project was translated into. With names, it prints only those definitions or sections, ready to
paste into a ruleset that extends this one, and to change there.`,
		Example: `  steelyard -r MyGame show skill10 enemy3
  steelyard -r tba show params
  steelyard -r MyGame show > translated.yaml`,
		ValidArgsFunction: p.completeCreature,
		RunE: func(_ *cobra.Command, args []string) error {
			session, err := p.open()
			if err != nil {
				return err
			}
			result, err := session.Show(args)
			if err != nil {
				return err
			}
			return p.print(result, func(page *render.Page) { page.Verbatim(render.Plain, result.YAML) })
		},
	}
}
