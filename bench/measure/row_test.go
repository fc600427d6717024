package measure

import (
	"slices"
	"strings"
	"testing"
)

func TestRows(t *testing.T) {
	for name, tc := range map[string]struct {
		row    Row
		ratios Series
		missed bool
		shown  string
	}{
		"within its limit": {
			Row{Ours: Series{2, 6, 3}, Theirs: Series{2, 3, 2}, Must: 1.5}, Series{1, 2, 1.5}, false, "1.5x 1 to 2 3 1.5x: met -",
		},
		"over its limit": {Row{Ours: Series{4}, Theirs: Series{2}, Must: 1.5}, Series{2}, true, "1.5x: MISSED"},
		"short of its aim": {
			Row{Ours: Series{1}, Theirs: Series{20}, Lead: true, Must: 15, Aim: 40}, Series{20}, false, "15x less: met 40x less: MISSED",
		},
		"too small a lead": {Row{Ours: Series{2}, Theirs: Series{20}, Lead: true, Must: 15}, Series{10}, true, "15x less: MISSED"},
		"a rarer peer":     {Row{Ours: Series{1, 2, 3, 4}, Theirs: Series{1, 2}}, Series{1, 2, 1.5, 2}, false, "1.75x 1 to 2 4 - -"},
	} {
		table := strings.Join(strings.Fields(Table([]Row{tc.row})), " ")
		if !slices.Equal(tc.row.Ratios(), tc.ratios) || tc.row.Missed() != tc.missed || !strings.Contains(table, tc.shown) {
			t.Errorf("%s: ratios %v, missed %v, table %q", name, tc.row.Ratios(), tc.row.Missed(), table)
		}
	}
}
