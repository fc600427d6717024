package manifest

import (
	"hash/maphash"
	"reflect"

	"github.com/purlin-iac/purlin/internal/value"
)

var seed = maphash.MakeSeed()

// pool keeps one copy of equal lists and objects, by their hashes. Most of a large CRD is a few types, over and over.
type pool map[uint64]value.Value

// share returns v or an earlier value like it. The children of v must have been shared already.
func (p pool) share(v value.Value) value.Value {
	var hash uint64
	for i, item := range v.Items() {
		hash += hashChild(i, "", item)
	}
	for key, field := range v.Fields() {
		hash += hashChild(0, key, field)
	}
	if earlier, known := p[hash]; known && value.Identical(earlier, v) {
		return earlier
	}
	p[hash] = v
	return v
}

// hashChild knows a list or an object by its address.
func hashChild(index int, key string, child value.Value) uint64 {
	type summary struct {
		index         int
		key, text     string
		items, fields uintptr
	}
	items, fields := reflect.ValueOf(child.Items()).Pointer(), reflect.ValueOf(child.Fields()).Pointer()
	return maphash.Comparable(seed, summary{index, key, child.Text(), items, fields})
}
