package cloud

import (
	"net/http"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/rules"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

// resolver follows the references from one resource to others.
type resolver struct {
	tx   *tx
	api  *route.API
	kind *route.Kind
}

// resolveReferences checks that what a resource names exists, respells each name as
// the service would, and notes what the resource now keeps in use.
func (rs *resolver) resolveReferences(o, before *object) error {
	o.Refs = nil
	ruled := map[string]bool{}
	for _, path := range tree.Keys(rs.kind.Rules.References) {
		for _, slot := range tree.Present(o.Body, path) {
			ruled[slot.Path] = true
			if err := rs.resolve(o, before, slot, rs.kind.Rules.References[path]); err != nil {
				return err
			}
		}
	}
	for _, slot := range rs.otherLinks(o) {
		if !ruled[slot.Path] {
			loose := strings.Contains(slot.Path, "source") // a copy outlives what it was made from
			if err := rs.resolve(o, before, slot, rules.Reference{Loose: loose}); err != nil {
				return err
			}
		}
	}
	return nil
}

// otherLinks finds the writable fields that hold a link to something emulated.
func (rs *resolver) otherLinks(o *object) (links []tree.Slot) {
	if !rs.api.Rules.LinksRefer {
		return nil
	}
	skip := []string{"description", "metadata", "value", "zone", "region", "selfLink", "selfLinkWithId"}
	for _, f := range rs.api.Codec.Fields(rs.kind.Object) {
		if isOutput(&f) || f.Type.Kind == schema.Map {
			skip = append(skip, f.Name)
		}
	}
	for _, slot := range tree.Strings(o.Body, func(field string) bool { return slices.Contains(skip, field) }) {
		if kind := rs.api.KindOf(rs.referent(o, tree.Text(slot.Value))); kind != nil && kind.Emulated && kind.Word != "projects" {
			links = append(links, slot)
		}
	}
	return links
}

// referent returns the resource name in a link, a full name or a partial one.
func (rs *resolver) referent(o *object, link string) string {
	link = strings.TrimPrefix(link, wire.LinkMark)
	if rest, ours := strings.CutPrefix(link, rs.tx.origin+"/"); ours && rs.tx.origin != "" {
		link = "https://" + rest // gcloud makes its links from the endpoint
	}
	atGoogle := strings.HasPrefix(link, "https://") && strings.HasSuffix(after(link, "https:/"), ".googleapis.com")
	if at := strings.Index(link, "/projects/"); at == 0 || at > 0 && atGoogle {
		link = link[at+1:]
	}
	if first, _, found := strings.Cut(link, "/"); found && slices.Contains([]string{"global", "zones", "regions"}, first) {
		link = "projects/" + o.Project + "/" + link
	}
	return rs.tx.canonical(link)
}

// fullName returns the name of what a field refers to, even by a bare id.
func (rs *resolver) fullName(o *object, link string, ref rules.Reference) string {
	name := rs.referent(o, link)
	if ref.Short != "" && !strings.Contains(name, "/") {
		name = rs.tx.scope(o).text(ref.Short) + "/" + name
	}
	if viewed := after(name, "imageFamilyViews"); viewed != "" { // a family as one zone sees it
		name = "projects/" + projectOf(name) + "/global/images/family/" + viewed
	}
	return name
}

func (rs *resolver) resolve(o, before *object, slot tree.Slot, ref rules.Reference) error {
	field, sent := "resource."+slot.Path, strings.Replace(tree.Text(slot.Value), wire.LinkMark, rs.api.Codec.LinkBase, 1)
	name := rs.fullName(o, tree.Text(slot.Value), ref)
	family := strings.Contains(name, "/family/")
	kind := rs.api.KindOf(strings.Replace(name, "/family/", "/", 1))
	if kind == nil || ref.To != "" && !slices.Contains(strings.Split(ref.To, "|"), kind.Word) {
		return wire.Invalid(field, sent, "The URL is malformed.")
	}
	if ref.Local && !isLocal(name, o) {
		return wire.Invalid(field, sent, "It must be in the same project and location as the resource that names it.")
	}
	if !ref.Keep {
		slot.Set(wire.LinkMark + name)
	}
	other := rs.tx.lookup(rs.api, kind, name)
	if family {
		other = rs.tx.newestOfFamily(rs.api, kind, name)
	}
	if other != nil && ref.Becomes != "" {
		slot.Set(rs.tx.scope(other).expandText(ref.Becomes))
	}
	switch {
	case other == nil && before != nil && ref.Loose && mentions(before, slot.Value):
		return nil // it was there when it was named
	case other == nil:
		return wire.NotFound(name)
	case other.key() == o.key() || ref.Loose:
		return nil
	case other.Phase == creating || other.Phase == deleting:
		return notReady(rs.api, name)
	}
	o.Refs = append(o.Refs, other.key())
	if ref.Sole {
		return rs.checkSole(o, other, field)
	}
	return nil
}

func isLocal(name string, o *object) bool {
	scope := scopeOf(name)
	return projectOf(name) == o.Project && (scope == scopeOf(o.Name) || scope == "regions/"+regionOf(o.Name))
}

func mentions(o *object, v any) bool {
	all := tree.Strings(o.Body, func(string) bool { return false })
	return slices.ContainsFunc(all, func(s tree.Slot) bool { return s.Value == v })
}

func (rs *resolver) checkSole(o, other *object, field string) error {
	for key := range rs.tx.store.Referrers(other.key()) {
		if key != o.key() && rs.tx.store.Get(key).Group == keyOf(o.API, o.Word) {
			return wire.Invalid(field, other.Name, "It is already the target of '"+nameOf(key)+"'.")
		}
	}
	return nil
}

// checkUnused refuses to delete a resource while another refers to it, or to something
// that the service made for it, such as the instance group of a manager.
func (t *tx) checkUnused(o *object) error {
	for key := range t.store.Referrers(o.key()) {
		if key == o.Owner { // it goes with its owner, as a boot disk does
			continue
		}
		user := read[object](t, key)
		if user.Owner != o.key() {
			return wire.Errorf(http.StatusBadRequest, "The %s resource '%s' is already being used by '%s'",
				strings.ToLower(wire.UpperSnake(o.Type)), o.Name, user.Name).With("FAILED_PRECONDITION", "resourceInUseByAnotherResource")
		}
		if err := t.checkUnused(user); err != nil {
			return err
		}
	}
	return nil
}
