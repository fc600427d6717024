package compose

import "slices"

// shortestText keeps a very short text from being found in unrelated ones.
const shortestText = 6

// dictionary finds many texts inside others, in a time that does not grow with their number.
type dictionary[T any] struct {
	entries map[string]T
	// lengths holds, longest first, those of the texts that start alike.
	lengths map[string][]int
}

func newDictionary[T any]() *dictionary[T] {
	return &dictionary[T]{entries: map[string]T{}, lengths: map[string][]int{}}
}

func (d *dictionary[T]) put(text string, entry T) {
	if len(text) < shortestText {
		return
	}
	d.entries[text] = entry
	start := text[:shortestText]
	if i, found := slices.BinarySearchFunc(d.lengths[start], len(text), func(a, b int) int { return b - a }); !found {
		d.lengths[start] = slices.Insert(d.lengths[start], i, len(text))
	}
}

// longest returns the length of the longest text that starts the given one and that accept takes, or 0.
func (d *dictionary[T]) longest(text string, accept func(length int, entry T) bool) int {
	if len(text) < shortestText {
		return 0
	}
	for _, n := range d.lengths[text[:shortestText]] {
		if n > len(text) {
			continue
		}
		if entry, ok := d.entries[text[:n]]; ok && accept(n, entry) {
			return n
		}
	}
	return 0
}

// occursIn reports whether any of the texts is a part of the given one.
func (d *dictionary[T]) occursIn(text string) bool {
	for i := 0; i < len(text) && len(d.entries) > 0; i++ {
		if d.longest(text[i:], func(int, T) bool { return true }) > 0 {
			return true
		}
	}
	return false
}
