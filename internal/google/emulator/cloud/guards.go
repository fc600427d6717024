package cloud

import (
	"cmp"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// validator checks the bodies of one type. It needs neither the store nor the request.
type validator struct {
	api  *route.API
	kind *route.Kind
}

func (vd *validator) checkExclusive(sent tree.Object) error {
	isAbsent := func(path string) bool { return tree.Get(sent, path) == nil }
	// The sources do not say whether a zero counts, and Terraform sends zeros for what it leaves unset.
	isZero := func(path string) bool { return tree.Empty(nonZero(tree.Get(sent, path))) }
	return cmp.Or(atMostOne(vd.kind.Rules.Exclusive, isAbsent), atMostOne(vd.kind.Facts.Exclusive, isZero))
}

func atMostOne(groups [][]string, isUnset func(path string) bool) error {
	for _, group := range groups {
		if held := slices.DeleteFunc(slices.Clone(group), isUnset); len(held) > 1 {
			return wire.Errorf(http.StatusBadRequest, "Only one of these fields can be set: %s.", strings.Join(held, ", "))
		}
	}
	return nil
}

func (vd *validator) checkGrows(o, before *object) error {
	for _, path := range vd.kind.Rules.Grows {
		was, is := tree.Get(before.Body, path), tree.Get(o.Body, path)
		old, _ := netip.ParsePrefix(tree.Text(was))
		next, _ := netip.ParsePrefix(tree.Text(is))
		if toFloat(is) < toFloat(was) || old.IsValid() && (!next.Contains(old.Addr()) || next.Bits() > old.Bits()) {
			return wire.Invalid("resource."+path, is, "It can only grow from "+tree.Text(was)+".")
		}
	}
	return nil
}

// checkRequired wants the fields that the schema marks as required. It passes over
// numbers and booleans, whose zero a server cannot tell from absence.
func (vd *validator) checkRequired(object string, body tree.Object) (err error) {
	vd.api.Codec.Walk(object, body, func(parent tree.Object, f *schema.Field, path string) {
		if err != nil || !f.Flags.Has(schema.Required) || f.Flags.Has(schema.OutputOnly) {
			return
		}
		if slices.Contains(vd.kind.Facts.Optional, path) {
			return
		}
		v, kind := parent[f.Name], f.Type.Kind
		hasLength := slices.Contains([]schema.Kind{schema.String, schema.Bytes, schema.List, schema.Map}, kind)
		if kind == schema.Struct && v == nil || hasLength && tree.Empty(v) {
			err = wire.Missing("resource." + path)
		}
	})
	return err
}

func (vd *validator) checkImmutable(o, before *object) error {
	paths := slices.Clone(vd.kind.Rules.Immutable)
	vd.api.Codec.Walk(vd.kind.Object, before.Body, func(_ tree.Object, f *schema.Field, path string) {
		if f.Flags.Has(schema.Immutable) && !f.Flags.Has(schema.OutputOnly) && !strings.Contains(path, "*") {
			paths = append(paths, path)
		}
	})
	return checkUnchanged(paths, o, before)
}

func checkUnchanged(paths []string, o, before *object) error {
	for _, path := range paths {
		if !tree.Same(valuesAt(before.Body, path), valuesAt(o.Body, path)) {
			return wire.Errorf(http.StatusBadRequest, "Invalid value for field 'resource.%s'. The field is immutable and cannot be changed.", path)
		}
	}
	return nil
}

// valuesAt returns what is not zero at a path, by its place.
func valuesAt(body tree.Object, path string) tree.Object {
	values := tree.Object{}
	for _, slot := range tree.Slots(body, path) {
		values[slot.Path] = nonZero(slot.Value)
	}
	return values
}

func nonZero(v any) any {
	if v == false || tree.Text(v) == "0" {
		return nil
	}
	return v
}

// writable returns what a client may write of a body: no nulls unless they are kept
// for a merge patch, no output-only fields and no locks.
func (vd *validator) writable(body tree.Object, keepNulls bool) tree.Object {
	out := tree.Clone(body)
	if !keepNulls {
		out = tree.Object{}
		tree.Merge(out, body)
	}
	vd.api.Codec.Walk(vd.kind.Object, out, func(parent tree.Object, f *schema.Field, path string) {
		if vd.serverOwns(f, path) {
			delete(parent, f.Name)
		}
	})
	return out
}

func (vd *validator) serverOwns(f *schema.Field, path string) bool {
	owned := f.Flags.Has(schema.OutputOnly|schema.Lock) || path == "id" && f.Type.Format == "uint64"
	return owned && !slices.Contains(vd.kind.Rules.Writable, path)
}

func (vd *validator) checkUpdate(before *object, sent tree.Object, queryEtag string) error {
	for _, path := range vd.kind.Rules.MustRepeat {
		if tree.Empty(tree.Get(sent, path)) {
			return wire.Missing("resource." + path)
		}
	}
	if err := vd.checkExclusive(sent); err != nil {
		return err
	}
	rest := vd.kind.Resource.REST
	id := tree.Get(sent, rest.IDArg)
	renamed := !tree.Empty(id) && !tree.Same(id, tree.Get(before.Body, rest.IDArg))
	if rest.IDStyle == schema.IDInBody && renamed {
		return wire.Invalid("resource."+rest.IDArg, id, "It must match the resource that is updated.")
	}
	if err := vd.checkLock(before, "fingerprint", sent["fingerprint"], vd.kind.Rules.NeedsLock); err != nil {
		return err
	}
	return vd.checkLock(before, "etag", cmp.Or(tree.Text(sent["etag"]), queryEtag), false)
}

// checkLock compares a fingerprint or etag that the client sent with the resource's.
func (vd *validator) checkLock(o *object, path string, sent any, needed bool) error {
	current := tree.Text(tree.Get(o.Body, path))
	if f := vd.api.Codec.Fields(vd.kind.Object).Find(path); f != nil && !f.Flags.Has(schema.Lock) {
		return nil
	}
	if current == "" || tree.Empty(sent) && !needed || sameToken(tree.Text(sent), current) {
		return nil
	}
	return stale(vd.api, path)
}

func stale(api *route.API, field string) error {
	if api.Rules.Errors == wire.Reasons {
		return wire.Errorf(http.StatusPreconditionFailed, "The supplied %s is missing or does not match the current one.", field)
	}
	return wire.Errorf(http.StatusConflict, "The supplied %s does not match the current one: there were concurrent changes.", field).
		With("ABORTED", "aborted")
}
