package bestiary

import (
	"strings"

	"github.com/steelyard/steelyard/internal/diag"
)

// readShops marks the keepers in a CircleMUD shop file. After a shop's seven messages come its temper, its flags and its keeper.
func (w *world) readShops(s *scanner) {
	const messages = 7
	for read := 0; !s.done(); {
		switch line := s.line(); {
		case isShopHeader(line):
			read = 0
		case strings.HasSuffix(line.Text(), "~"):
			if read++; read == messages {
				s.line()
				flags, keeper := s.line(), s.line()
				bits, _ := flagBits(flags.Text(), 'a', 'A')
				w.markKeeper(keeper, bits)
			}
		}
	}
}

func isShopHeader(line diag.Span) bool {
	return strings.HasPrefix(line.Text(), "#") && strings.HasSuffix(line.Text(), "~")
}

// readAreaShops marks the keepers in an area's #SHOPS, each of which starts a line.
func (w *world) readAreaShops(s *scanner) {
	for !endsRecord(s.peekLine()) {
		words := within(s.line())
		if keeper := words.token(); keeper.Text() != "0" {
			w.markKeeper(keeper, 0)
		}
	}
}

func (w *world) markKeeper(at diag.Span, flags int64) {
	if vnum, ok := leadingInteger(at.Text()); ok && vnum >= 0 {
		w.mark(vnum, at, numberField(shopkeeperField, 1, at), numberField("shop_flags", flags, at))
	}
}

// mark notes fields for a mob that is named at some place. Mobs are read before what names them.
func (w *world) mark(vnum int64, at diag.Span, fields ...Field) {
	if w.marks[vnum] = append(w.marks[vnum], fields...); !w.hasMob(vnum) {
		w.report(problem(Dangling, at, "this names mob %d, which does not exist", vnum))
	}
}
