package kubernetes

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/value"
)

// baseline is what the server made of our last write. Mostly it stores what it is sent, so a baseline
// holds only the exceptions, such as a default or a webhook's rewrite. Each is a digest of the place,
// the value sent and the value stored. Any other difference between the inputs and the object is drift.
type baseline struct {
	// known is unset until a write of ours has been answered: after an import, after a create
	// whose reply was lost, and in state that an earlier release wrote.
	known      bool
	exceptions value.Value // the digests, joined by spaces; secret if any is of a secret
}

func (b baseline) digests() map[string]bool {
	digests := map[string]bool{}
	for digest := range strings.FieldsSeq(b.exceptions.Text()) {
		digests[digest] = true
	}
	return digests
}

// digestOf names list elements by their keys, so that it holds when others come or go.
func digestOf(root shape, inputs value.Object, d difference) string {
	sum := sha256.New()
	at, input := root, inputs.Value()
	for _, step := range d.inputPath {
		input = input.At(value.Path{step})
		if key := keyOfItem(at, input); len(key) > 0 {
			sum.Write(key.Value().JSON())
		} else {
			fmt.Fprintf(sum, "%q", value.Path{step})
		}
		at = at.child(step)
	}
	fmt.Fprintf(sum, " %s %s", d.input.JSON(), d.live.JSON())
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// after returns the baseline once an apply of the inputs by manager has been answered.
func (b baseline) after(answer comparison, inputs value.Object, manager string) baseline {
	digests, secret, yielded := map[string]bool{}, false, false
	answer.each(inputs, func(d difference) {
		if hold := answer.hold(d.livePath); len(hold.Managers) > 0 && !hold.By(manager) {
			yielded = true
			return
		}
		digests[digestOf(answer.shape, inputs, d)] = true
		secret = secret || d.secret || d.input.HasSecret() || d.live.HasSecret()
	})
	if yielded { // a field that is left to a patch was not written, so its baseline stands
		maps.Copy(digests, b.digests())
		secret = secret || b.exceptions.IsSecret()
	}
	return baseline{known: true, exceptions: value.String(strings.Join(slices.Sorted(maps.Keys(digests)), " ")).SecretIf(secret)}
}

// inferred stands in for a baseline that is not known. It takes the differences of the stored outputs,
// but those may be from a later read, so it leaves out the ones that vouched does not accept.
func inferred(stored comparison, inputs value.Object, vouched func(difference) bool) map[string]bool {
	digests := map[string]bool{}
	stored.each(inputs, func(d difference) {
		if vouched(d) {
			digests[digestOf(stored.shape, inputs, d)] = true
		}
	})
	return digests
}
