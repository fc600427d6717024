package inventory

import (
	"context"
	"errors"
	"slices"
	"strings"
)

// Ancestors returns the existing owners of an object, their owners, and so on. An owner that cannot
// be looked up is returned as its reference has it, together with the failure.
func (v *Inventory) Ancestors(ctx context.Context, object Object) (ancestors []Object, failure error) {
	seen := map[string]bool{object.UID: true}
	for pending := slices.Clone(object.Owners); len(pending) > 0; pending = pending[1:] {
		ref := pending[0]
		if seen[ref.UID] {
			continue
		}
		seen[ref.UID] = true
		owner, exists, err := v.find(ctx, ref)
		switch {
		case errors.Is(err, errNoKind): // the garbage collector leaves such an object alone
			ancestors = append(ancestors, Object{Ref: ref})
		case err != nil:
			ancestors, failure = append(ancestors, Object{Ref: ref}), err
		case exists:
			ancestors, pending = append(ancestors, owner), append(pending, owner.Owners...)
		}
	}
	return ancestors, failure
}

func (v *Inventory) find(ctx context.Context, ref Ref) (object Object, exists bool, err error) {
	kind, err := v.kindOf(ctx, ref)
	if err != nil {
		return Object{}, false, err
	}
	found, err := v.covering(ctx, kind, ref.Namespace)
	if err != nil {
		return Object{}, false, err
	}
	object, exists = found.byUID[ref.UID]
	return object, exists, nil
}

// ClaimKind is the kind of a PersistentVolumeClaim.
const ClaimKind = "PersistentVolumeClaim"

// ClaimsOf returns the claims that an object owns, directly or through what it owns. With a
// failure, there may be more.
func (v *Inventory) ClaimsOf(ctx context.Context, owner Ref) ([]Object, error) {
	byOwner, err := v.claims.get(owner.Namespace, func() (map[string][]Object, error) {
		claims, failure := v.List(ctx, Kind{"v1", ClaimKind, "persistentvolumeclaims", true}, owner.Namespace)
		byOwner := map[string][]Object{}
		for _, claim := range claims {
			if claim.Scratch() {
				continue
			}
			ancestors, err := v.Ancestors(ctx, claim)
			if err != nil {
				failure = err
			}
			for _, ancestor := range ancestors {
				byOwner[ancestor.UID] = append(byOwner[ancestor.UID], claim)
			}
		}
		return byOwner, failure
	})
	return slices.Clone(byOwner[owner.UID]), err
}

// Scratch reports whether the object is the claim of an ephemeral volume, which goes whenever its Pod does.
func (o Object) Scratch() bool {
	if o.Kind != ClaimKind || len(o.Owners) != 1 {
		return false
	}
	pod := o.Owners[0]
	return pod.APIVersion == "v1" && pod.Kind == "Pod" && strings.HasPrefix(o.Name, pod.Name+"-")
}
