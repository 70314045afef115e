package cli

import (
	"github.com/spf13/cobra"

	"github.com/steelyard/steelyard/internal/schema"
)

func (p *program) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema that editors complete and check rulesets by",
		Long: `Print the JSON Schema of the ruleset format. init writes it for you; use this after an upgrade,
or for a ruleset that init did not write, whose first line should then be:

  ` + schema.Link,
		Example: "  steelyard schema > " + schema.File,
		Args:    arguments(0, 0, "no arguments"),
		RunE: func(*cobra.Command, []string) error {
			_, err := p.stdout.Write(schema.JSON())
			return err
		},
	}
}
