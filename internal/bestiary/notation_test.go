package bestiary

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// firstOf reads a column, and returns the field of its first cell.
func firstOf(t *testing.T, header string, cells ...string) (*Bestiary, *Field) {
	text := "name," + header + "\n"
	for i, cell := range cells {
		text += fmt.Sprintf("beast %d,\"%s\"\n", i, cell)
	}
	b := read(t, saved(t, "b.csv", text), Options{})
	return b, &b.Records[0].Fields[1]
}

// A case is a header, cells of which the first is tested, and its value or, after a !, part of the refusal.
func TestNotations(t *testing.T) {
	for line := range strings.Lines(`damage | 1d4/1d4/1d6 | 2d4+1d6
damage | 1D4+1 / 1d4+1 / 2d6 | 2d4+2+2d6
damage | 1-4/1-4/2-8 | 2d4+2d4
damage | 1–3/1–3/2–5 | 2d3+1d4+1
damage | 1/1/1d4 | 2+1d4
damage | 1d4/1 | 1d4+1
damage | 1/1/2 | 1d4/1d4 | 2+2
damage | 1/2 | 1d4/1d4 | 1+2
damage | 2-8 | 1d4/1d4 | 2d4
damage | 2 × 1d4 / 1d8 | 2d4+1d8
damage | 2×1d6 | 2d6
damage | 1d6 (x2) | 2d6
damage | 1-6 (×2)/2-12 | 2d6+2d6
damage | 1d8 claw, 2d6 bite | 1d8+2d6
damage | 2 × claw (1d3), 1 × bite (1d6) | 2d3+1d6
damage | 2 claws +6 melee (1d6+4) and bite +1 melee (1d8+2 plus 1d6 fire) | 2d6+8+1d8+2+1d6
damage | +1 longsword +7/+2 (1d8+4/19-20/×3) | 1d8+4+1d8+4
damage | 1d8+3/19-20 | 1d8+3
damage | 1d8/x3 | 1d8
damage | 1d8 (19-20/x2) | 1d8
damage | 1d6x2 | !may be 2 attacks
damage | 1d6×2 | !may be 2 attacks
damage | 1d6 or 1d8 | !says more
damage | 1d6 + poison | !says more
damage | 1d4/1d4/1d6 or 2d8 | !says more
damage | sword +4 (1d8) or bow +2 (1d6) | !says more
damage | 1d6/2 | 1d4/1d4 | !two attacks or a division
damage | 1d6+2/2 | !two attacks or a division
damage | 1-4+1 | 1d4+1
damage | 2-8 fire | 1d7+1
damage | 2-8*2 | !says more
damage | 10/200/3 | !misread as arithmetic
damage | 10*5-3 | 10*5-3
damage | 1d6/2 | 1d6/2
damage | (1d6+2)/2 | (1d6+2)/2
damage | 3d6! | 3d6!
damage | 2d6ro<=2 | 2d6ro<=2
damage | d% | d%
damage | 4dF+2 | 4dF+2
damage | 4D6KH3 | 4d6kh3
damage | 2d6!+3 slashing plus 1d6 fire | 2d6!+3+1d6
damage | 1d6!/1d6!/1d4 | 1d6!+1d6!+1d4
damage | 2 x 2d6kh1 | 2d6kh1+2d6kh1
damage | claw +4 (1d6ro<=2+2) | 1d6ro<=2+2
damage | 12 (4d6dl1) | 4d6dl1
damage | 4d6kh3 (12) | 4d6kh3
damage | 5d10cs>=8 | 5d10cs>=8
damage | 5d10>=8 | !write 5d10cs>=8
damage | 5d10! > 7 | !would compare the sum
damage | 2d6r1 | !r1 after 2d6 is not known
damage | 3d6k2/1d4 | !is not known
damage | 1d6!! | !at most one
damage | 4d6!kh3 | !cannot be kept
damage | randint(2, 5) | 3 | 4 | randint(2, 5)
damage | 2-8 | 1d7+1
damage | 76 - 90 | 1d15+75
damage | 2~8 | 1d7+1
damage | 2 to 8 | 1d7+1
hp | 1,200-1,500 | 1d301+1199
hp | 8-2 | !looks like a range
hp | 45/45 | !two values
hp | 4d8+4 (22 hp) | 4d8+4
hp | 1/4 d8 (1 hp) | 1
gold | 3d6×10 | (3d6)*10
gold | 1,200 gp | 1200
to hit | 6/1 | !two values
to hit | +11/+6/+1 | !several attacks
ac | 7 [12] | 7
ac | 16 (+4 size, +2 Dex), touch 16, flat-footed 14 | 16
ac | 22 (m) | 22
ac | 13/17 | !two values
crit | 19-20/x2 | !threat range
crit | 19-20 | !threat range
x | 18-20/×4 | !threat range
x | 19-20 | 18-20 | !threat range
x | x3 | !threat range
attacks | 2 claws, 1 bite | 3
attacks | 2 claws/1 bite | 3
#AT | 2 claws/1 bite | 3
attacks | 3/2 | 3/2
attacks | 1 bite or 1 breath | 1 | !must be a number
hd | 4+1 | 4
hd | 1-1 | 1
hd | 6** | 6
hd | 1/2* (1d4 hit points) | 1/2
cr | 4-Jan | !date
cr | Jan-04 | !date
cr | 04.Jan | !date
cr | 4/jan | !date
cr | 1月4日 | !date
cr | 1/4/2024 | !date
cr | 01/04 | !date
damage | 01-04 | !date
damage | 1/4/24 | 1d4/1d4 | !date
cr | 45295 | 2 | !number of a date
damage | 45295 | 1-6 | !number of a date
xp | 45295 | 50 | 45295
hp | 45295 | 1d6 | 9000 | 45295`) {
		parts := strings.Split(strings.TrimSpace(line), " | ")
		_, field := firstOf(t, parts[0], parts[1:len(parts)-1]...)
		want, refused := strings.CutPrefix(parts[len(parts)-1], "!")
		if refused && (field.Err == nil || !strings.Contains(field.Err.Error(), want) || !strings.Contains(field.Err.Error(), "b.csv:2:9")) ||
			!refused && (field.Word || field.Text != want) {
			t.Errorf("%s: got %q, %v", strings.TrimSpace(line), field.Text, field.Err)
		}
	}
}

func TestRewritingKeepsANotationOrRefuses(t *testing.T) {
	for _, c := range [][3]string{
		{"2-8", "1d6+4", `"5-10"`}, {"4d8+4 (22 hp)", "2d8", `"2d8 (9 hp)"`}, {"1d4/1d4", "3d6", "change it by hand"}, {"7 [12]", "5", "change it by hand"},
	} {
		b, _ := firstOf(t, "x", c[0])
		files, err := b.Rewrite([]Change{{b.Records[0], "x", c[1]}})
		if got := fmt.Sprintf("%s %v", files, err); !strings.Contains(got, c[2]) {
			t.Errorf("%s: got %s", c[0], got)
		}
	}
}

func TestAWorkbooksDateIsNoNumberInAnyFormat(t *testing.T) {
	for format, isDate := range map[string]bool{"m/d": true, "m-d": true, "d.m": true, `0 "dmg"`: false, "#,##0": false, "[Red]0.0": false} {
		b := read(t, saved(t, "b.xlsx", sampleWorkbook(t, func(book *excelize.File) {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
			must(t, err)
			must(t, book.SetCellValue("Beasts", "D3", 45295))
			must(t, book.SetCellValue("Beasts", "D5", 2000))
			must(t, book.SetCellStyle("Beasts", "D3", "D3", style))
		})), Options{})
		if field := b.Records[0].Field("hit_points"); (field.Err != nil) != isDate {
			t.Errorf("%s: got %q, %v", format, field.Text, field.Err)
		}
	}
}
