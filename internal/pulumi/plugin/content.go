package plugin

import (
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/pulumi/googlenative"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// emptyHash is the SHA-256 of no bytes.
const emptyHash = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"

// isElided reports whether the engine has sent an asset's hash in its place, as it
// does for state and for a Diff.
func isElided(v value.Value) bool {
	for _, key := range []string{"text", "path", "uri", "assets"} {
		if !v.Get(key).IsZero() {
			return false
		}
	}
	return property.IsContent(v) && !v.Get("hash").IsZero() && v.Get("hash").Text() != emptyHash
}

// withoutElided leaves out content that is not at hand, which the provider then leaves alone.
func withoutElided(inputs value.Object) value.Object {
	if isElided(inputs[googlenative.SourceKey]) {
		return inputs.With(value.Keys(googlenative.SourceKey), value.Value{})
	}
	return inputs
}

// withoutContent takes a hashed source out of what is desired, and compares it by that hash.
func (r *request) withoutContent(want desired) (desired, []provider.Change) {
	path := value.Keys(googlenative.SourceKey)
	before := googlenative.Written(r.stored).At(path)
	after := want.given.At(path)
	if !property.IsContent(after) || after.Get("hash").IsZero() {
		return want, nil
	}
	for name := range want.goal.Inputs {
		if r.spell(value.Keys(name)).Top() == path.Top() {
			want.goal.Inputs = want.goal.Inputs.With(value.Keys(name), value.Value{})
		}
	}
	if value.Equal(before.Get("hash"), after.Get("hash")) {
		return want, nil
	}
	return want, []provider.Change{{Change: value.Change{Path: path, Old: before, New: after}}}
}

// withoutStaleSource drops from written inputs a source that someone has since overwritten.
func withoutStaleSource(written value.Object, old, live *provider.Object) value.Object {
	if property.IsContent(written[googlenative.SourceKey]) && !value.Equal(old.Outputs["crc32c"], live.Outputs["crc32c"]) {
		return written.With(value.Keys(googlenative.SourceKey), value.Value{})
	}
	return written
}
