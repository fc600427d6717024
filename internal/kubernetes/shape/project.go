package shape

import (
	"slices"

	"github.com/purlin-iac/purlin/internal/value"
)

// Project returns the live values on the paths that like sets, or like's own where
// they mean the same.
func Project(s Shape, like, live value.Value) value.Value {
	switch {
	case s.Same(like, live) || live.IsNull() && like.IsZero():
		return like
	case like.Kind() == value.KindObject && live.Kind() == value.KindObject:
		fields := value.Object{}
		for key, field := range like.Fields() {
			if found := Project(s.Child(value.Key(key)), field, live.Get(key)); !found.IsNull() {
				fields[key] = found
			}
		}
		return fields.Value().SecretIf(like.IsSecret())
	case like.Kind() == value.KindList && Pairable(s, like, live):
		var items []value.Value
		for i, item := range like.Items() {
			step := Counterpart(s, like, i, live)
			if len(s.ListKeys) > 0 {
				step = LastWithKey(s, step, live)
			}
			if found := Project(s.Child(value.Index(i)), item, live.At(value.Path{step})); !found.IsNull() {
				items = append(items, found)
			}
		}
		return value.List(items...).SecretIf(like.IsSecret())
	}
	return s.Writable(live).SecretLike(like)
}

// Unstored returns the paths at which something was sent and the reply has nothing.
// The server leaves out zero values, and admission may rewrite the others.
func Unstored(s Shape, sent, reply value.Value) []value.Path {
	return unstored(make(value.Path, 0, 8), s, sent, reply)
}

func unstored(at value.Path, s Shape, sent, reply value.Value) []value.Path {
	var paths []value.Path
	switch {
	case sent.Kind() == value.KindObject && !sent.IsSecret():
		for key, field := range sent.Fields() {
			paths = append(paths, unstored(append(at, value.Key(key)), s.Child(value.Key(key)), field, reply.Get(key))...)
		}
	case reply.IsNull() && !sent.IsZero():
		paths = append(paths, slices.Clone(at))
	case !sent.IsSecret() && len(sent.Items()) == len(reply.Items()):
		for i, item := range sent.Items() {
			step := Counterpart(s, sent, i, reply)
			paths = append(paths, unstored(append(at, value.Index(i)), s.Child(step), item, reply.At(value.Path{step}))...)
		}
	}
	return paths
}
