package store

import (
	"iter"
	"slices"
	"sort"
)

const maxRun = 256

// orderedSet is a sorted set of strings, held in short runs so that an insert
// moves little. No run is empty.
type orderedSet struct{ runs [][]string }

// find returns where s is or belongs. The set must not be empty.
func (o *orderedSet) find(s string) (run, at int, found bool) {
	run = sort.Search(len(o.runs)-1, func(i int) bool { return o.runs[i+1][0] > s })
	at, found = slices.BinarySearch(o.runs[run], s)
	return run, at, found
}

func (o *orderedSet) add(s string) {
	if len(o.runs) == 0 {
		o.runs = [][]string{{s}}
		return
	}
	run, at, found := o.find(s)
	if found {
		return
	}
	grown := slices.Insert(o.runs[run], at, s)
	o.runs[run] = grown
	if len(grown) > maxRun {
		o.runs[run] = grown[:maxRun/2]
		o.runs = slices.Insert(o.runs, run+1, slices.Clone(grown[maxRun/2:]))
	}
}

func (o *orderedSet) remove(s string) {
	if len(o.runs) == 0 {
		return
	}
	if run, at, found := o.find(s); found {
		o.runs[run] = slices.Delete(o.runs[run], at, at+1)
		if len(o.runs[run]) == 0 {
			o.runs = slices.Delete(o.runs, run, run+1)
		}
	}
}

// from yields the members that are not less than s.
func (o *orderedSet) from(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(o.runs) == 0 {
			return
		}
		for run, at, _ := o.find(s); run < len(o.runs); run, at = run+1, 0 {
			for _, member := range o.runs[run][at:] {
				if !yield(member) {
					return
				}
			}
		}
	}
}
