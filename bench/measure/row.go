package measure

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Series holds one figure for each run, in the order of the runs.
type Series []float64

// Median returns the middle figure of a series that is not empty.
func (s Series) Median() float64 {
	sorted := slices.Sorted(slices.Values(s))
	return (sorted[len(s)/2] + sorted[(len(s)-1)/2]) / 2
}

// Row compares Purlin with a peer. In both series, less is better.
type Row struct {
	Name, Peer   string
	Unit         string // such as "s" or "MB"
	Ours, Theirs Series
	// Lead words the ratio as theirs to ours ("15x less"), to be at least the
	// targets. Otherwise it is ours to theirs, to be at most the targets.
	Lead bool
	// Must and Aim are the targets. Zero is none.
	Must, Aim float64
}

// Ratios pairs the runs in order, so that a slow spell of the machine weighs on
// both sides. If one series is shorter, each of its runs serves several of the other's.
func (r Row) Ratios() Series {
	ratios := make(Series, max(len(r.Ours), len(r.Theirs)))
	for i := range ratios {
		ours := r.Ours[i*len(r.Ours)/len(ratios)]
		theirs := r.Theirs[i*len(r.Theirs)/len(ratios)]
		ratios[i] = ours / theirs
		if r.Lead {
			ratios[i] = theirs / ours
		}
	}
	return ratios
}

// Missed reports whether the median ratio falls short of what it must reach.
func (r Row) Missed() bool { return r.Must != 0 && !r.reaches(r.Must) }

func (r Row) reaches(target float64) bool {
	if r.Lead {
		return r.Ratios().Median() >= target
	}
	return r.Ratios().Median() <= target
}

func (r Row) ratio(x float64) string {
	if r.Lead {
		return figure(x) + "x less"
	}
	return figure(x) + "x"
}

func (r Row) verdict(target float64) string {
	switch {
	case target == 0:
		return ""
	case r.reaches(target):
		return r.ratio(target) + ": met"
	}
	return r.ratio(target) + ": MISSED"
}

// figure rounds to three significant digits.
func figure(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64) // it parses what it wrote
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// Table lays rows out with their medians, the range of their ratios and their targets.
func Table(rows []Row) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tPurlin\tpeer\t\tratio\tspread\truns\tmust reach\taim for")
	for _, r := range rows {
		ratios := r.Ratios()
		fmt.Fprintf(table, "%s\t%s %s\t%s\t%s %s\t%s\t%s to %s\t%d\t%s\t%s\n", r.Name,
			figure(r.Ours.Median()), r.Unit, r.Peer, figure(r.Theirs.Median()), r.Unit,
			r.ratio(ratios.Median()), figure(slices.Min(ratios)), figure(slices.Max(ratios)), len(ratios),
			cmp.Or(r.verdict(r.Must), "-"), cmp.Or(r.verdict(r.Aim), "-"))
	}
	_ = table.Flush() // a Builder takes any write
	return text.String()
}
