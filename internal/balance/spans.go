package balance

import (
	"strings"

	"github.com/steelyard/steelyard/internal/formula"
)

// Spans names some rising values of a key, with runs of whole steps as ranges: "levels 3, 7..12".
func Spans(noun string, values []float64) string {
	var parts []string
	for i := 0; i < len(values); i++ {
		first := i
		for i+1 < len(values) && values[i+1] == values[i]+1 {
			i++
		}
		if parts = append(parts, formula.Format(values[first])); i > first {
			parts[len(parts)-1] += ".." + formula.Format(values[i])
		}
	}
	const most = 12
	if len(parts) > most {
		parts = append(parts[:most-2], "…", parts[len(parts)-1])
	}
	if len(values) > 1 && noun == "level" {
		noun += "s"
	}
	return noun + " " + strings.Join(parts, ", ")
}
