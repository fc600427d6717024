package cloud

import "github.com/purlin-iac/purlin/internal/google/emulator/tree"

// Body returns the stored fields of a resource, or nil if there is none or it cannot be read.
func (c *Cloud) Body(api, name string) (body tree.Object) {
	_ = c.transact(func(t *tx) error { // the call that follows reports a broken store
		if o := read[object](t, keyOf(api, t.canonical(name))); o != nil {
			body = o.Body
		}
		return nil
	})
	return body
}
