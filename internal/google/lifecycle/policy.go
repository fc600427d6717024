package lifecycle

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/rest"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/value"
)

// conditionsVersion is the version of policy that shows and keeps conditions.
const conditionsVersion = 3

// scope is a role under a condition.
type scope struct{ role, title, description, expression string }

func scopeOf(binding value.Value) scope {
	c := binding.Get("condition")
	return scope{binding.Get("role").Text(), c.Get("title").Text(), c.Get("description").Text(), c.Get("expression").Text()}
}

func (s scope) conditional() bool { return s != scope{role: s.role} }

// binding returns the scope in wire form.
func (s scope) binding() value.Object {
	binding := value.Object{"role": value.String(s.role)}
	for name, text := range map[string]string{"title": s.title, "description": s.description, "expression": s.expression} {
		if text != "" {
			binding = binding.With(value.Keys("condition", name), value.String(text))
		}
	}
	return binding
}

// grant is one member's hold on a scope. The member is folded.
type grant struct {
	scope
	member string
}

func (g grant) String() string {
	if g.conditional() {
		return g.member + " (" + g.role + " if " + strconv.Quote(cmp.Or(g.title, g.expression)) + ")"
	}
	return g.member + " (" + g.role + ")"
}

// fold gives a member one spelling. Addresses have no case, but other identifiers do.
func fold(member string) string {
	kind, address, _ := strings.Cut(member, ":")
	if slices.Contains([]string{"user", "group", "serviceAccount", "domain"}, kind) && !strings.Contains(address, "[") {
		return kind + ":" + strings.ToLower(address)
	}
	return member
}

// formerly returns who a member was, and whether it stands for one that was deleted.
func formerly(member string) (string, bool) {
	rest, deleted := strings.CutPrefix(member, "deleted:")
	if deleted {
		rest, _, _ = strings.Cut(rest, "?uid=")
	}
	return fold(rest), deleted
}

// grants is a set of grants, each with its member as it was written.
type grants map[grant]string

// grantsIn returns the grants of a list of bindings. A deleted member holds none.
func grantsIn(bindings ...value.Value) grants {
	found := grants{}
	for _, binding := range bindings {
		for _, member := range texts(binding.Get("members")) {
			if folded, deleted := formerly(member); !deleted && member != "" {
				found[grant{scopeOf(binding), folded}] = member
			}
		}
	}
	return found
}

func (gs grants) has(g grant) bool { return gs[g] != "" }

func (gs grants) where(keep func(grant) bool) grants {
	out := grants{}
	for g, member := range gs {
		if keep(g) {
			out[g] = member
		}
	}
	return out
}

func (gs grants) minus(other grants) grants {
	return gs.where(func(g grant) bool { return !other.has(g) })
}

func (gs grants) sorted() []grant {
	return slices.SortedFunc(maps.Keys(gs), func(a, b grant) int {
		return slices.Compare([]string{a.role, a.title, a.expression, a.description, a.member},
			[]string{b.role, b.title, b.expression, b.description, b.member})
	})
}

func (gs grants) String() string {
	var words []string
	for _, g := range gs.sorted() {
		words = append(words, g.String())
	}
	return strings.Join(words, ", ")
}

// bindings returns the grants in wire form.
func (gs grants) bindings() value.Value { return edited(value.Value{}, gs, nil) }

// edited returns bindings with some grants added and others removed, and all else
// as it was. The deleted namesake of an edited member goes too: while it stays,
// Google gives the grant to it.
func edited(bindings value.Value, add, remove grants) value.Value {
	pending := map[scope][]string{}
	for _, g := range add.sorted() {
		pending[g.scope] = append(pending[g.scope], add[g])
	}
	var out []value.Value
	keep := func(binding value.Value, members []string) {
		s := scopeOf(binding)
		members = append(members, pending[s]...)
		if len(members) > 0 {
			out = append(out, binding.With(value.Keys("members"), textList(members)))
		}
		delete(pending, s)
	}
	for _, binding := range bindings.Items() {
		s := scopeOf(binding)
		keep(binding, slices.DeleteFunc(texts(binding.Get("members")), func(member string) bool {
			folded, _ := formerly(member)
			return remove.has(grant{s, folded}) || add.has(grant{s, folded})
		}))
	}
	for _, g := range add.sorted() {
		keep(g.binding().Value(), nil)
	}
	return value.List(out...)
}

// canonical returns audit configs in the one form of all that mean the same.
func canonical(v value.Value) value.Value {
	switch v.Kind() {
	case value.KindObject:
		out := value.Object{}
		for name, field := range v.Fields() {
			if !field.IsZero() {
				out[name] = canonical(field)
			}
		}
		return out.Value()
	case value.KindList, value.KindNull:
		items := make([]value.Value, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = canonical(item)
		}
		slices.SortFunc(items, func(a, b value.Value) int { return slices.Compare(a.JSON(), b.JSON()) })
		return value.List(items...)
	case value.KindString:
		return value.String(fold(v.Text()))
	}
	return v
}

func sameAudit(a, b value.Value) bool { return value.Equal(canonical(a), canonical(b)) }

// policyRequest returns the call that reads a policy with its conditions.
func (k *apiType) policyRequest(target resname.Name) transport.Request {
	m, req := k.api.Methods[k.rest.Get], k.request(k.rest.Get, target)
	version := cmp.Or(k.rules().PolicyVersion, conditionsVersion)
	for _, param := range m.Query {
		if strings.HasSuffix(strings.ToLower(param.Name), "requestedpolicyversion") {
			req.Query.Set(param.Name, strconv.Itoa(version))
		}
	}
	if request := k.api.Objects[m.Request]; request != nil {
		req.Body = value.Object{}.Value()
		if request.Fields.Find("options") != nil {
			req.Body = req.Body.With(value.Keys("options", "requestedPolicyVersion"), value.Int(int64(version)))
		}
	}
	return req
}

// readPolicy returns the policy of a target with its conditions, or nil if the target is gone.
func (k *apiType) readPolicy(ctx context.Context, target resname.Name) (value.Object, error) {
	if k.rest.AccessList {
		return k.readAccess(ctx, target)
	}
	req := k.policyRequest(target)
	policy, err := k.fetchTwice(logged(ctx), req)
	if policy != nil || err != nil {
		return policy, err
	}
	// Only the loss of its target takes a policy away. Not every target can be read, so a failure is no evidence.
	req = transport.Request{Verb: http.MethodGet, URL: k.url(resname.Join(target.Segments)), APIVersion: req.APIVersion, Host: req.Host}
	live, err := k.host.Client().Retry(httplog.Show(ctx, httplog.Nothing), req, k.host.Retrying(nil))
	switch {
	case err == nil && !k.host.ShowsDeleted(k.api, live):
		return nil, rest.Contradicted("the policy of "+resname.Join(target.Segments), "the resource itself can be read")
	case err != nil && !transport.Refused(err):
		return nil, rest.Advise(err)
	}
	return nil, nil
}

// logged lets the debug log show a policy, in which Check allows no secret.
func logged(ctx context.Context) context.Context {
	return httplog.Show(ctx, httplog.Request|httplog.Reply)
}

// policyWrite returns the call that puts next in the place of the policy that was read.
func (k *apiType) policyWrite(target resname.Name, read, next value.Object) transport.Request {
	if k.rest.AccessList {
		return k.accessWrite(target, read, next)
	}
	conditional := func(binding value.Value) bool { return scopeOf(binding).conditional() }
	if slices.ContainsFunc(slices.Concat(read["bindings"].Items(), next["bindings"].Items()), conditional) {
		next = next.With(value.Keys("version"), value.Int(conditionsVersion))
	}
	req := k.request(k.rest.Write, target)
	req.Body = next.Value()
	if request := k.api.Objects[k.api.Methods[k.rest.Write].Request]; request != nil && request.Fields.Find("policy") != nil {
		body := value.Object{"policy": next.Value()}
		if request.Fields.Find("updateMask") != nil && !sameAudit(read["auditConfigs"], next["auditConfigs"]) {
			body["updateMask"] = value.String("bindings,etag,auditConfigs")
		}
		req.Body = body.Value()
	}
	return req
}
