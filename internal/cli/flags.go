package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/steelyard/steelyard/internal/app"
	"github.com/steelyard/steelyard/internal/diag"
	"github.com/steelyard/steelyard/internal/formula"
	"github.com/steelyard/steelyard/internal/odds"
	"github.com/steelyard/steelyard/internal/rules"
)

// parseNumber reads a flag's value. The error has no place, since pflag names the flag and quotes the value.
func parseNumber(text string) (float64, error) {
	value, err := rules.ParseNumber(diag.NewSource("", text))
	if err != nil {
		return 0, errors.New("write a number, such as 12, 0.5 or 85%")
	}
	return value, nil
}

// A marginValue is a flag that takes a number or a percentage above 0: 0.0025 or 0.25%.
type marginValue float64

func (v *marginValue) Type() string   { return "N" }
func (v *marginValue) String() string { return formula.Format(float64(*v)) }

func (v *marginValue) Set(text string) error {
	value, err := parseNumber(text)
	if err == nil && value == 0 {
		return errors.New("sampling never reaches a margin of 0: write one such as 0.25%, or use --method exact")
	}
	*v = marginValue(value)
	return err
}

// A seedValue is a flag that takes a seed.
type seedValue uint64

func (v *seedValue) Type() string   { return "N" }
func (v *seedValue) String() string { return fmt.Sprint(uint64(*v)) }

func (v *seedValue) Set(text string) error {
	value, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return errors.New("write a whole number, 0 or more, of up to 19 digits")
	}
	*v = seedValue(value)
	return nil
}

// An optionalValue is a flag that takes a number or a percentage, and stays nil unless it is given.
type optionalValue struct{ number **float64 }

func (v optionalValue) Type() string   { return "N" }
func (v optionalValue) String() string { return "" }

func (v optionalValue) Set(text string) error {
	value, err := parseNumber(text)
	*v.number = &value
	return err
}

// A countValue is a flag that takes a whole number from 1 up: 1000000, 1,000,000 or 1e6.
type countValue[T int | int64] struct{ count *T }

func (v countValue[T]) Type() string   { return "N" }
func (v countValue[T]) String() string { return fmt.Sprint(*v.count) }

var thousands = regexp.MustCompile(`[,_](\d{3})`)

func (v countValue[T]) Set(text string) error {
	value, err := parseNumber(thousands.ReplaceAllString(text, "$1"))
	if err != nil || value < 1 || value > 1e15 || value != float64(T(value)) {
		return errors.New("write a whole number, 1 or more")
	}
	*v.count = T(value)
	return nil
}

// A settingsValue is a flag that collects name=value.
type settingsValue map[string]float64

func (v *settingsValue) Type() string   { return "NAME=VALUE" }
func (v *settingsValue) String() string { return "" }

func (v *settingsValue) Set(text string) error {
	name, number, ok := strings.Cut(text, "=")
	if !ok || strings.Contains(number, "=") {
		return errors.New("write name=value, with one --set for each param")
	}
	value, err := parseNumber(number)
	if *v == nil {
		*v = settingsValue{}
	}
	(*v)[strings.TrimSpace(name)] = value
	return err
}

// levelFlag adds --level.
func levelFlag(cmd *cobra.Command, level **float64) {
	cmd.Flags().Var(optionalValue{level}, "level", "the level of creatures that are written without @")
}

// solvingFlags adds --method, --fights, --margin, --ties and --workers, and wires in --seed and the progress bar.
func (p *program) solvingFlags(cmd *cobra.Command, s *app.Solving) {
	s.Seed, s.Progress = &p.seed, p.progress()
	flags := cmd.Flags()
	flags.StringVar(&s.Method, "method", "", "`HOW` to solve: auto (the default), exact or sampled")
	flags.Var(countValue[int64]{&s.Fights}, "fights", "sample exactly this many fights")
	flags.Var((*marginValue)(&s.Margin), "margin", "sample until the chance to win is known this closely (default 0.25%)")
	flags.StringVar(&s.Ties, "ties", "", "`WHO` strikes first between equal initiatives: left or random")
	flags.Var(countValue[int]{&s.Workers}, "workers", "cores to sample on, which never changes the result (default all)")
	completeFlag(cmd, "method", oneOf(odds.Auto, odds.Exact, odds.Sampled))
	completeFlag(cmd, "ties", oneOf(rules.TiesLeft, rules.TiesRandom))
}

// playFlag adds --play.
func playFlag(cmd *cobra.Command, s *app.Solving) {
	cmd.Flags().StringVar(&s.Play, "play", "", "`HOW` the left side chooses: list (the default), random or best")
	completeFlag(cmd, "play", oneOf(rules.Plays...))
}

// arguments requires from least to most arguments (-1 for any number), and shows an example otherwise.
func arguments(least, most int, what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) >= least && (most < 0 || len(args) <= most) {
			return nil
		}
		example, _, _ := strings.Cut(strings.TrimSpace(cmd.Example), "\n")
		return diag.Note(fmt.Errorf("%s takes %s", cmd.Name(), what), "for example: %s", example)
	}
}

func flagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		err = fmt.Errorf("%w%s", err, diag.Suggest("--"+unknown.GetSpecifiedName(), names))
	}
	return diag.Note(err, "%s --help lists the flags", cmd.CommandPath())
}
