package drift

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/record"
	"github.com/purlin-iac/purlin/internal/kubernetes/shape"
	"github.com/purlin-iac/purlin/internal/value"
)

// digestOf names list elements by their keys, so that it holds when others come or go.
func digestOf(root shape.Shape, inputs value.Object, d difference) string {
	sum := sha256.New()
	at, input := root, inputs.Value()
	for _, step := range d.inputPath {
		input = input.At(value.Path{step})
		if key := shape.KeyOfItem(at, input); len(key) > 0 {
			sum.Write(key.Value().JSON())
		} else {
			fmt.Fprintf(sum, "%q", value.Path{step})
		}
		at = at.Child(step)
	}
	fmt.Fprintf(sum, " %s %s", d.input.JSON(), d.live.JSON())
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Baseline returns what b becomes once an apply of the inputs by manager has been answered with the compared object.
func (c Comparison) Baseline(b record.Baseline, inputs value.Object, manager string) record.Baseline {
	digests, secret, yielded := map[string]bool{}, false, false
	c.each(inputs, func(d difference) {
		if hold := c.hold(d.livePath); len(hold.Managers) > 0 && !hold.By(manager) {
			yielded = true
			return
		}
		digests[digestOf(c.shape, inputs, d)] = true
		secret = secret || d.secret || d.input.HasSecret() || d.live.HasSecret()
	})
	if yielded { // a field that is left to a patch was not written, so its baseline stands
		maps.Copy(digests, b.Digests())
		secret = secret || b.Exceptions.IsSecret()
	}
	joined := strings.Join(slices.Sorted(maps.Keys(digests)), " ")
	return record.Baseline{Known: true, Exceptions: value.String(joined).SecretIf(secret)}
}

// HasAdditions reports whether the object has more than the inputs inside a value that they own whole, or a list in another order.
func (c Comparison) HasAdditions(inputs value.Object) (found bool) {
	c.each(inputs, func(d difference) { found = found || d.isAddition() })
	return found
}

// WithAdditions returns the inputs with those additions that the baseline does not put down to the server.
func (c Comparison) WithAdditions(inputs value.Object, b record.Baseline) value.Object {
	expected := b.Digests()
	return c.rewrite(inputs, func(d difference) bool { return d.isAddition() && !expected[digestOf(c.shape, inputs, d)] })
}

func (d difference) isAddition() bool { return d.input.IsNull() || d.reordered }
