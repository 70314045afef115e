package render

import (
	"math"
	"strconv"
	"strings"
)

// certain is how near 0 or 1 a chance must be to differ only by the roundoff of a sum.
const certain = 1e-14

// Percent writes a chance to one decimal place, or to more where that would read as 0% or 100%.
// Only what is impossible is 0%, and only what is certain is 100%.
func Percent(p float64) string {
	switch {
	case p == 0:
		return "0%"
	case math.Abs(p-1) <= certain:
		return "100%"
	case p < 0:
		return "-" + Percent(-p)
	case p < 0.00001:
		return "<0.001%"
	case p > 0.99999 && p < 1:
		return ">99.999%"
	}
	places := 1
	if gap := min(p, math.Abs(1-p)); gap < 0.0001 && p < 1 {
		places = 3
	} else if gap < 0.001 && p < 1 {
		places = 2
	}
	const nudge = 1e-10 // so that 1 in 16 is 6.3%, whichever side of it roundoff falls
	return strconv.FormatFloat(100*p+nudge, 'f', places, 64) + "%"
}

// Number writes a value for reading: whole numbers in full, others to about four significant
// digits, and thousands with commas.
func Number(x float64) string { return significant(x, 4) }

func significant(x float64, digits int) string {
	size := math.Abs(x)
	switch {
	case size == 0:
		return "0"
	case size >= 1e15 || size < 1e-4 || math.IsNaN(x):
		return strconv.FormatFloat(x, 'g', digits, 64)
	}
	return Decimals(x, max(0, digits-1-int(math.Floor(math.Log10(size)))))
}

// Decimals writes a value to at most some decimal places, with commas between thousands.
func Decimals(x float64, places int) string {
	text := Fixed(x, places)
	if places > 0 {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Fixed writes a value to exactly some decimal places, with commas between thousands.
func Fixed(x float64, places int) string {
	digits := strconv.FormatFloat(math.Abs(x), 'f', places, 64)
	whole, _, _ := strings.Cut(digits, ".")
	for at := len(whole) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	if x < 0 && strings.Trim(digits, "0.") != "" {
		return "-" + digits
	}
	return digits
}

// Range writes low..high, or one number if the two are equal.
func Range(low, high float64) string {
	if from, to := Number(low), Number(high); from != to {
		return from + ".." + to
	}
	return Number(low)
}

// Count writes a number and a noun, which takes an s unless the number is 1.
func Count(n float64, noun string) string {
	if Number(n) == "1" {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// List joins words as a sentence would: a, b and c.
func List(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}

// precise is [Number] with about seven significant digits, for a value that is itself the answer.
func precise(x float64) string { return significant(x, 7) }

// either picks between two wordings.
func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
