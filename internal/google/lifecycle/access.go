package lifecycle

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/value"
)

// A BigQuery dataset has no IAM methods. It keeps its grants in a list called access, which this
// file shows as a policy. Entries that are no grants, such as authorized views, pass through.

// basicRoles gives the role that each short name in an access list stands for.
func basicRoles() map[string]string {
	return map[string]string{"OWNER": "roles/bigquery.dataOwner", "WRITER": "roles/bigquery.dataEditor", "READER": "roles/bigquery.dataViewer"}
}

// memberOf returns the IAM member of an entry, or "" if it has none.
func memberOf(entry value.Value) string {
	switch user := entry.Get("userByEmail").Text(); {
	case strings.HasSuffix(strings.ToLower(user), ".gserviceaccount.com"):
		return "serviceAccount:" + user
	case user != "":
		return "user:" + user
	case !entry.Get("groupByEmail").IsNull():
		return "group:" + entry.Get("groupByEmail").Text()
	case !entry.Get("domain").IsNull():
		return "domain:" + entry.Get("domain").Text()
	}
	return entry.Get("specialGroup").Text() + entry.Get("iamMember").Text()
}

// entryFor returns the entry of an access list that makes a grant.
func entryFor(g grant, member string) value.Value {
	entry := g.binding()
	switch kind, address, _ := strings.Cut(member, ":"); {
	case kind == "user", kind == "serviceAccount" && strings.HasSuffix(address, ".gserviceaccount.com"):
		entry["userByEmail"] = value.String(address)
	case kind == "group":
		entry["groupByEmail"] = value.String(address)
	case kind == "domain":
		entry["domain"] = value.String(address)
	case member == "allAuthenticatedUsers":
		entry["specialGroup"] = value.String(member)
	default:
		entry["iamMember"] = value.String(member)
	}
	return entry.Value()
}

func bindingFor(entry value.Value) value.Value {
	if role := basicRoles()[entry.Get("role").Text()]; role != "" {
		entry = entry.With(value.Keys("role"), value.String(role))
	}
	return scopeOf(entry).binding().With(value.Keys("members"), textList([]string{memberOf(entry)})).Value()
}

// AccessGrant returns the role and the member of an entry in a dataset's access list, as a DatasetIamMember has them.
func AccessGrant(entry value.Value) (role, member string) {
	return bindingFor(entry).Get("role").Text(), memberOf(entry)
}

// asPolicy returns a dataset's grants as a policy, which also holds the list that they came from.
func asPolicy(dataset value.Object) value.Object {
	var bindings []value.Value
	for _, entry := range dataset["access"].Items() {
		bindings = append(bindings, bindingFor(entry))
	}
	return value.Object{"bindings": grantsIn(bindings...).bindings(), "access": dataset["access"], "etag": dataset["etag"]}
}

func (k *apiType) accessRequest(method string, target resname.Name) transport.Request {
	req := k.request(method, target)
	req.Query.Set("accessPolicyVersion", strconv.Itoa(conditionsVersion))
	return req
}

// readAccess is readPolicy for an access list.
func (k *apiType) readAccess(ctx context.Context, target resname.Name) (value.Object, error) {
	dataset, err := k.fetchTwice(ctx, k.accessRequest(k.rest.Get, target))
	if dataset == nil {
		return nil, err
	}
	return asPolicy(dataset), nil
}

// accessWrite is policyWrite for an access list. The service refuses it if the dataset has changed since the read.
func (k *apiType) accessWrite(target resname.Name, read, next value.Object) transport.Request {
	before, after := grantsIn(read["bindings"].Items()...), grantsIn(next["bindings"].Items()...)
	removed, added := before.minus(after), after.minus(before)
	entries := slices.DeleteFunc(slices.Clone(read["access"].Items()), func(entry value.Value) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(grantsIn(bindingFor(entry)))), removed.has)
	})
	for _, g := range added.sorted() {
		entries = append(entries, entryFor(g, added[g]))
	}
	req := k.accessRequest(k.rest.Write, target)
	req.Query.Set("updateMode", "UPDATE_ACL")
	req.IfMatch = read["etag"].Text()
	req.Body = value.Object{"access": value.List(entries...)}.With(value.Keys("etag"), read["etag"]).Value()
	return req
}

// policyIn returns the policy that the reply to a write shows.
func (k *apiType) policyIn(reply value.Object) value.Object {
	if k.rest.AccessList {
		return asPolicy(reply)
	}
	return reply
}
