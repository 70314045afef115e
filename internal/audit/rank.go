package audit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/steelyard/steelyard/internal/bestiary"
	"github.com/steelyard/steelyard/internal/table"
)

// NoRank in place of a column's name puts all creatures on one curve.
const NoRank = "none"

// MaxRanks is how many ranks a chart may have.
const MaxRanks = 12

// PlainRank is the rank of a creature whose cell is empty, 0, no or false.
const PlainRank = "normal"

var (
	flagColumns = []string{"boss", "is_boss", "isboss", "elite", "is_elite"}
	// These may as well hold a species or a region, so they must name some rank too.
	doubtfulColumns = []string{"tier", "grade", "rarity", "classification", "role", "type", "category", "class", "kind", "difficulty", "special",
		"monster_type", "enemy_type", "monster_class", "enemy_class", "combat_role", "group_role"}
	rankWords = []string{"elite", "boss", "miniboss", "minion", "solo", "champion", "veteran", "trash", "mook", "rare"}
)

// RankColumn returns the column that sorts a sheet's creatures into ranks, such as normal and elite, or "".
func RankColumn(b *bestiary.Bestiary, levelField string) string {
	for _, column := range slices.Concat([]string{"rank", "monster_rank", "enemy_rank"}, flagColumns, doubtfulColumns) {
		if column == levelField || !slices.Contains(b.Columns, column) {
			continue
		}
		ranks := Ranks(b.Records, column)
		named := slices.ContainsFunc(ranks, func(rank string) bool { return slices.Contains(rankWords, rank) })
		if len(ranks) > 1 && len(ranks) <= MaxRanks && len(ranks) < len(b.Records) && (named || !slices.Contains(doubtfulColumns, column)) {
			return column
		}
	}
	return ""
}

// RankOf returns a record's rank as a name. A number is named by its column: rank_2, or for a flag, boss.
func RankOf(record *bestiary.Record, column string) string {
	field := record.Field(column)
	if field == nil {
		return PlainRank
	}
	switch name := table.ColumnName(norm.NFKC.String(field.Text)); {
	case slices.Contains([]string{"", "0", "no", "n"}, name):
		return PlainRank
	case slices.Contains(flagColumns, column) && slices.Contains([]string{"1", "yes", "y", "x"}, name):
		return strings.TrimPrefix(strings.TrimPrefix(column, "is"), "_")
	case !field.Word:
		return column + "_" + name
	default:
		return name
	}
}

// Ranks returns the ranks that records have, the commonest first.
func Ranks(records []*bestiary.Record, column string) []string {
	counts := map[string]int{}
	for _, record := range records {
		counts[RankOf(record, column)]++
	}
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], compareBools(b == PlainRank, a == PlainRank), cmp.Compare(a, b))
	})
}
